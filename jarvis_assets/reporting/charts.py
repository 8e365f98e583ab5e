"""Charts as PNG images, for Markdown, HTML, Word and chat messages."""

from base64 import b64encode
from functools import lru_cache
from io import BytesIO

from jarvis_assets.reporting.blocks import Chart

_WIDTH_POINTS = 470
_PIXELS_PER_POINT = 2.5


@lru_cache(maxsize=16)
def chart_png(chart: Chart, language: str) -> bytes:
    import pypdfium2
    from reportlab.graphics import renderPDF

    from jarvis_assets.reporting.drawing import draw_chart
    from jarvis_assets.reporting.typesetting import DRAWING

    with DRAWING:
        document = pypdfium2.PdfDocument(renderPDF.drawToString(draw_chart(chart, language, _WIDTH_POINTS)))
        image = document[0].render(scale=_PIXELS_PER_POINT).to_pil().convert("RGB")
        document.close()
    content = BytesIO()
    image.save(content, "PNG")
    return content.getvalue()


def chart_data_uri(chart: Chart, language: str) -> str:
    return f"data:image/png;base64,{b64encode(chart_png(chart, language)).decode('ascii')}"
