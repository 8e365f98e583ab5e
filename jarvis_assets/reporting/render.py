"""A report in each of its formats. Each writer is imported on first use, since their libraries are slow to load."""

from jarvis_assets.reporting.blocks import Report


def to_markdown(report: Report) -> str:
    from jarvis_assets.reporting.markdown import write_markdown

    return write_markdown(report)


def to_html(report: Report) -> str:
    """One self-contained page, which runs no script and fetches nothing."""
    from jarvis_assets.reporting.charts import chart_data_uri
    from jarvis_assets.reporting.templates import fill_template

    return fill_template("report.html", report=report, chart_data_uri=chart_data_uri)


def to_pdf(report: Report) -> bytes:
    from jarvis_assets.reporting.pdf import write_pdf

    return write_pdf(report)


def to_docx(report: Report) -> bytes:
    from jarvis_assets.reporting.word import write_word

    return write_word(report)
