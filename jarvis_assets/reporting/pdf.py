"""A report as A4 pages, with its font embedded, bookmarks, a running title and page numbers."""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, CondPageBreak, Flowable, Frame, KeepTogether, PageTemplate

from jarvis_assets.reporting import layout
from jarvis_assets.reporting.blocks import Block, BlockKind, Report
from jarvis_assets.reporting.layout import ACCENT, INK, MUTED, RULE, SHADE, TONE_INK, TONE_SHADE, printable
from jarvis_assets.reporting.pdf_table import Table
from jarvis_assets.reporting.typesetting import DRAWING, Span, Text, TextStyle, break_lines, colour, font, offsets_of

_MARGIN = 62
_WIDTH = A4[0] - 2 * _MARGIN
_TALLEST_HEADER = 200
_ROOM_AFTER_HEADING = 105
"""A heading or caption starts a new page unless this many points are left, enough for it and a few lines."""

_TITLE = TextStyle(size=19, spacing=1.5, align=0.5, after=14)
_HEADINGS = (
    TextStyle(size=13, spacing=1.9, before=15, after=7, underline=RULE),
    TextStyle(size=11, before=12, after=4),
    TextStyle(size=10, before=8, after=3),
)
_BODY = TextStyle()
_SMALL = TextStyle(size=8.5, spacing=1.55)
_CAPTION = TextStyle(size=9.5, before=6)
_CELL = TextStyle(size=8.8, spacing=1.5, after=0)
_QUOTE = TextStyle(size=9.5, spacing=1.6, padding=7, before=2, after=6, shade=SHADE, bar=RULE)


class _Heading(Text):
    level = 0


class _Pages(BaseDocTemplate):
    _outline_level = -1

    def afterFlowable(self, flowable: Flowable) -> None:
        if isinstance(flowable, _Heading):
            # An outline may not skip a level.
            self._outline_level = min(flowable.level, self._outline_level + 1)
            key, title = f"heading-{id(flowable)}", "".join(span.text for span in flowable.spans)
            self.canv.bookmarkHorizontalAbsolute(key, self.frame._y + flowable.height + 20)
            self.canv.addOutlineEntry(title, key, self._outline_level)


class _NumberedCanvas(Canvas):
    """Each page refers to its number as a form, which is drawn once the total is known."""

    def showPage(self) -> None:
        self.doForm(f"number-{self.getPageNumber()}")
        super().showPage()

    def save(self) -> None:
        pages = self.getPageNumber() - 1
        for page in range(1, pages + 1):
            self.beginForm(f"number-{page}")
            self.setFont(font().fontName, 8)
            self.setFillColor(colour(MUTED))
            self.drawCentredString(A4[0] / 2, 34, f"{page} / {pages}")
            self.endForm()
        super().save()


def write_pdf(report: Report) -> bytes:
    title = printable(report.title)
    story: list[Flowable] = [Text([Span(title, ACCENT, bold=True)], _TITLE)]
    follows_heading = False
    for block, marks in layout.numbered_blocks(report):
        leads = block.kind == BlockKind.HEADING or (block.kind == BlockKind.TABLE and block.text)
        if leads and not follows_heading:
            story.append(CondPageBreak(_ROOM_AFTER_HEADING + (35 if block.level == 1 else 0)))
        story += _flowables(block, marks, report.language)
        follows_heading = block.kind == BlockKind.HEADING

    content = BytesIO()
    one_line = " ".join(title.split())
    pages = _Pages(content, pagesize=A4, title=one_line, author="", creator="Jarvis", lang=report.language, invariant=1)
    frame = Frame(_MARGIN, 58, _WIDTH, A4[1] - 124, leftPadding=0, rightPadding=0, topPadding=0, bottomPadding=0)
    pages.addPageTemplates(PageTemplate(frames=[frame], onPage=_running_title))
    with DRAWING:
        pages.build(story, canvasmaker=_NumberedCanvas)
    return content.getvalue()


def _running_title(canvas: Canvas, pages: _Pages) -> None:
    if pages.page == 1:
        return
    _, end = next(break_lines(pages.title, offsets_of(pages.title, 8), _WIDTH), (0, 0))
    canvas.saveState()
    canvas.setFont(font().fontName, 8)
    canvas.setFillColor(colour(MUTED))
    canvas.drawString(_MARGIN, A4[1] - 44, pages.title[:end])
    canvas.setStrokeColor(colour(RULE))
    canvas.setLineWidth(0.5)
    canvas.line(_MARGIN, A4[1] - 50, _MARGIN + _WIDTH, A4[1] - 50)
    canvas.restoreState()


def _flowables(block: Block, marks: Sequence[int], language: str) -> list[Flowable]:
    match block.kind:
        case BlockKind.HEADING:
            level = layout.heading_level(block) - 1
            heading = _Heading(_spans(block, marks, TONE_INK[block.tone], bold=True), _HEADINGS[level])
            heading.level = level
            return [heading]
        case BlockKind.CALLOUT:
            shade, bar = TONE_SHADE[block.tone], TONE_INK[block.tone]
            return [
                Text(_spans(block, marks), TextStyle(size=10.5, padding=9, before=6, after=8, shade=shade, bar=bar))
            ]
        case BlockKind.BULLET:
            return [Text(_spans(block, marks), replace(_BODY, indent=13, marker="•", after=2.5))]
        case BlockKind.QUOTE:
            return [_quote(block, marks)]
        case BlockKind.NOTE:
            return [Text(_spans(block, marks, MUTED), _SMALL)]
        case BlockKind.REFERENCE:
            return [Text(_spans(block, ()), replace(_SMALL, indent=26, marker=layout.bracketed(marks), after=2))]
        case BlockKind.FIELDS | BlockKind.TABLE:
            grid = layout.grid_of(block)
            draw = _fields if block.kind == BlockKind.FIELDS else _table
            return [*_caption(block, marks), *([draw(grid)] if grid else [])]
        case BlockKind.CHART if block.chart:
            from jarvis_assets.reporting.drawing import draw_chart

            return [KeepTogether([*_caption(block, marks), draw_chart(block.chart, language, _WIDTH)])]
        case _:
            return [Text(_spans(block, marks), _BODY)]


def _spans(block: Block, marks: Sequence[int], ink: str = INK, bold: bool = False) -> list[Span]:
    label = [Span(f"{printable(block.label)}  ", TONE_INK[block.tone], bold=True)] if block.label else []
    return [*label, Span(printable(block.text), ink, bold), *_citing(block, marks)]


def _citing(block: Block, marks: Sequence[int]) -> list[Span]:
    link = layout.link_of(block)
    return [Span(layout.bracketed(marks), MUTED), *([Span(" "), Span(link, ACCENT, link=link)] if link else [])]


def _caption(block: Block, marks: Sequence[int]) -> list[Flowable]:
    return [Text(_spans(block, marks, bold=True), _CAPTION)] if block.text or block.label or marks else []


def _quote(block: Block, marks: Sequence[int]) -> Text:
    before, marked, after = layout.quote_parts(block)
    place = [Span(printable(block.label), MUTED), *_citing(block, marks)]
    opening = [*place, Span("\n")] if any(span.text for span in place) else []
    return Text([*opening, Span(before), Span(marked, highlighted=True), Span(after)], _QUOTE)


def _fields(grid: list[list[str]]) -> Flowable:
    names = min(max(offsets_of(row[0], _CELL.size)[-1] for row in grid) + 22, _WIDTH * 0.4)
    cells = [[Text([Span(name, MUTED)], _CELL), Text([Span(value)], _CELL)] for name, value in grid]
    return Table(None, cells, [names, _WIDTH - names])


def _table(grid: list[list[str]]) -> Flowable:
    size = _CELL.size if len(grid[0]) <= 7 else 7.5
    styles = [replace(_CELL, size=size, align=float(numeric)) for numeric in layout.numeric_columns(grid)]
    header = [Text([Span(cell, "FFFFFF", bold=True)], style) for cell, style in zip(grid[0], styles, strict=True)]
    body = [[Text([Span(cell)], style) for cell, style in zip(row, styles, strict=True)] for row in grid[1:]]
    widths = [share * _WIDTH for share in layout.column_shares(grid, int(_WIDTH / size * 1.85))]
    # A header that would leave little of each page for the rows is not repeated.
    if Table(header, [], widths).wrap(_WIDTH, 0)[1] > _TALLEST_HEADER:
        return Table(None, [[Text([Span(cell)], styles[0]) for cell in grid[0]], *body], widths)
    return Table(header, body, widths)
