"""A fictional report that uses every kind of block."""

from decimal import Decimal

from jarvis_assets.reporting.blocks import Block, BlockKind, Chart, Report, Series, Tone


def report_of(*blocks, title="示例报告", language="zh"):
    return Report(case_id="case", kind="report", title=title, language=language, conclusion="", blocks=blocks)


def series(name, *values):
    return Series(name=name, values=tuple(None if value is None else Decimal(str(value)) for value in values))


def specimen(language="zh"):
    years = ("2021", "2022", "2023", "2024")
    bars = (series("营业收入", 1210.5, 1380.2, None, 1604.8), series("Net income", 88.1, -41.7, 102.3, 130.6))
    rates = series("AUD/CNY", *(4.5 + (day * 7 % 19 - 9) / 100 for day in range(60)))
    days = tuple(f"2025-{day // 28 + 1:02}-{day % 28 + 1:02}" for day in range(60))
    moves = ("1 day", "7 days", "Cash flow from operating activities", "归属于母公司股东的净利润")
    charts = (
        Chart(style="bar", labels=years, series=bars, unit="亿元"),
        Chart(style="change", labels=moves, series=(series("涨跌", -0.87, 2.63, -3.11, 0.4),), unit="%"),
        Chart(style="line", labels=days, series=(rates,), levels=(Decimal("4.45"),), marked=(3, 19)),
    )
    english = "Revenue rose 12.5% to 1,604.8 million (unaudited), and the company’s margin held at 8.1%. "
    rows = [(f"第{row}项", "2024-12-31", f"{row * 1234.5:,.2f}", "说明文字，" * (row % 9)) for row in range(1, 41)]
    return report_of(
        Block(kind=BlockKind.CALLOUT, label="结论", text="虚构公司的增长得到两个来源的支持。", tone=Tone.GOOD),
        Block(kind=BlockKind.FIELDS, rows=(("对象", "虚构公司"), ("符号", "★▲☑☒☐□≥㎡² 臺灣 £ € − • ①"))),
        Block(kind=BlockKind.HEADING, label="一、", text="发现 Findings"),
        Block(kind=BlockKind.HEADING, label="1", text="收入增长", level=2, tone=Tone.ALERT),
        Block(kind=BlockKind.PARAGRAPH, label="Evidence", text=english * 4, source_ids=("web", "filing")),
        Block(
            kind=BlockKind.QUOTE, label="第5页", text="本年度“营业收入”为1,604.8亿元。\n另见附注。", highlight=(3, 9)
        ),
        Block(kind=BlockKind.BULLET, text="第一点，" * 30, source_ids=("filing",)),
        Block(kind=BlockKind.BULLET, label="其次", text="第二点。"),
        *(Block(kind=BlockKind.CHART, text=f"图：{chart.style}", chart=chart) for chart in charts),
        Block(kind=BlockKind.TABLE, text="明细", rows=(("项目", "日期", "金额（元）", "说明"), *rows)),
        Block(kind=BlockKind.NOTE, text="本报告内容均为虚构。"),
        Block(kind=BlockKind.REFERENCE, text="虚构公司年度报告", source_ids=("filing",)),
        Block(kind=BlockKind.REFERENCE, text="Example News", url="https://example.com/a?b=1&c=2", source_ids=("web",)),
        language=language,
    )
