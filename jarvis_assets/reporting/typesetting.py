"""Text for PDF pages: the embedded font, line breaking for mixed Chinese and English, and a flowable that draws it.

ReportLab's own Paragraph parses markup, cuts English words and numbers in two when it wraps Chinese, and has no bold
for a font of one weight.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from reportlab import rl_config
from reportlab.lib.colors import Color, HexColor
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from jarvis_assets.reporting.layout import HIGHLIGHT, INK

# ASCII85 makes every stream larger, and takes as long as setting the text.
rl_config.useA85 = 0

DRAWING = Lock()
"""Neither a ReportLab font nor PDFium may be used by two threads at once."""

_NEVER_FIRST = "，。、；：？！）》〉】〕」』”’％‰℃…›,.;:?!)]}% "
_NEVER_LAST = "（《〈【〔「『“‘¥￥$€£([{"
_WORD_PAIR = re.compile(r"[!-,.0-~\u00a1-\u024f−’][!-~\u00a1-\u024f]|-\d")
_LONGEST_WORD = 28


@cache
def font() -> TTFont:
    face = TTFont("MicroHei", Path(__file__).parent / "data" / "font" / "micro-hei.ttf")
    registerFont(face)
    return face


@cache
def colour(hexadecimal: str) -> Color:
    return HexColor(f"#{hexadecimal}")


def offsets_of(text: str, size: float) -> list[float]:
    """How far each character starts from the first, and lastly the width of the whole."""
    widths, default = font().face.charWidths, font().face.defaultWidth
    return list(accumulate((widths.get(ord(character), default) * size / 1000 for character in text), initial=0.0))


def break_lines(text: str, offsets: Sequence[float], width: float) -> Iterator[tuple[int, int]]:
    """The start and end of each line. Words and numbers stay whole, and no line starts with closing punctuation."""
    start = 0
    while start < len(text):
        end = max(start + 1, bisect_right(offsets, offsets[start] + width + 0.01) - 1)
        if (newline := text.find("\n", start, end + 1)) >= 0:
            end = newline + 1
        elif end < len(text) and text[end] == " ":
            end += 1
        elif end < len(text):
            earlier = range(end, max(start, end - _LONGEST_WORD), -1)
            end = next((at for at in earlier if _may_break(text, at)), end)
        yield start, end
        start = end


def _may_break(text: str, at: int) -> bool:
    return text[at] not in _NEVER_FIRST and text[at - 1] not in _NEVER_LAST and not _WORD_PAIR.match(text, at - 1)


class Span(NamedTuple):
    text: str
    ink: str = INK
    bold: bool = False
    highlighted: bool = False
    link: str | None = None


@dataclass(frozen=True)
class TextStyle:
    size: float = 10
    spacing: float = 1.65
    align: float = 0
    """0 is left, 0.5 centre and 1 right."""
    before: float = 0
    after: float = 4
    indent: float = 0
    padding: float = 0
    marker: str = ""
    """A bullet or number that hangs in the indent."""
    shade: str | None = None
    bar: str | None = None
    underline: str | None = None
    keep_with_next: bool = False


class Text(Flowable):
    """A paragraph, which splits across pages and inside table cells."""

    def __init__(self, spans: Sequence[Span], style: TextStyle) -> None:
        super().__init__()
        self.spans, self.text_style = spans, style
        self.spaceBefore, self.spaceAfter, self.keepWithNext = style.before, style.after, style.keep_with_next
        self._text = "".join(span.text for span in spans)
        self._offsets = offsets_of(self._text, style.size)
        self._leading = style.size * style.spacing
        self._lines: list[tuple[int, int]] = []
        self.width = -1.0

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        if width != self.width:
            self.width = width
            self._lines = list(break_lines(self._text, self._offsets, self._line_width))
        self.height = max(len(self._lines), 1) * self._leading + 2 * self.text_style.padding
        return self.width, self.height

    def split(self, width: float, height: float) -> list["Text"]:
        if self.wrap(width, height)[1] <= height:
            return [self]
        # No line is left alone at the foot or the head of a page.
        height = min(height, self.height - 2 * self._leading + 0.01)
        return list(self.cut(height)) if height >= 2 * (self._leading + self.text_style.padding) else []

    def cut(self, height: float) -> tuple["Text", "Text"]:
        """The lines that fit in this height at the width last wrapped to, and the rest."""
        fitting = int((height - 2 * self.text_style.padding) / self._leading)
        at = self._lines[fitting][0] if fitting < len(self._lines) else len(self._text)
        upper = Text([span for span, _ in self._between(0, at)], self.text_style)
        # Broken again, its last line could end elsewhere, now that nothing follows it.
        upper.width, upper._lines = self.width, self._lines[:fitting]
        rest = [span for span, _ in self._between(at, len(self._text))]
        return upper, Text(rest, replace(self.text_style, marker=""))

    def draw(self) -> None:
        style = self.text_style
        _box(self.canv, style.shade, 0, 0, self.width, self.height)
        _box(self.canv, style.bar, 0, 0, 2.5, self.height)
        _box(self.canv, style.underline, 0, 0, self.width, 0.7)
        self.draw_at(self.canv, 0, self.height)

    def draw_at(self, canvas: Canvas, left: float, top: float) -> None:
        style = self.text_style
        baseline = top - style.padding - self._leading / 2 - style.size * 0.34
        placed = [(Span(style.marker), left + 2, baseline, style.indent)] if style.marker else []
        for start, end in self._lines:
            slack = self._line_width - (self._offsets[end] - self._offsets[start])
            origin = left + style.indent + style.padding + slack * style.align - self._offsets[start]
            for span, at in self._between(start, end):
                width = self._offsets[at + len(span.text)] - self._offsets[at]
                placed.append((span, origin + self._offsets[at], baseline, width))
            baseline -= self._leading
        _write(canvas, placed, style.size)

    @property
    def _line_width(self) -> float:
        return self.width - self.text_style.indent - 2 * self.text_style.padding

    def _between(self, start: int, end: int) -> Iterator[tuple[Span, int]]:
        """The part of each span that lies in a range of the text, and where it starts."""
        at = 0
        for span in self.spans:
            if part := span.text[max(start - at, 0) : max(end - at, 0)]:
                yield span._replace(text=part), max(start, at)
            at += len(span.text)


def _write(canvas: Canvas, placed: Sequence[tuple[Span, float, float, float]], size: float) -> None:
    """Each span comes with its left edge, baseline and width."""
    pen, ink, bold = canvas.beginText(), None, False
    pen.setFont(font().fontName, size)
    for span, left, baseline, width in placed:
        if span.highlighted:
            _box(canvas, HIGHLIGHT, left, baseline - size * 0.27, width, size * 1.25)
        if span.link:
            canvas.linkURL(span.link, (left, baseline - 2, left + width, baseline + size), relative=1)
        if (span.ink, span.bold) != (ink, bold):
            ink, bold = span.ink, span.bold
            pen.setFillColor(colour(ink))
            # Bold is the outline stroked as well as filled.
            pen.setTextRenderMode(2 if bold else 0)
            if bold:
                canvas.setLineWidth(size * 0.024)
                pen.setStrokeColor(colour(ink))
        pen.setTextOrigin(left, baseline)
        pen.textLine(span.text.rstrip("\n"))
    pen.setTextRenderMode(0)
    canvas.drawText(pen)


def _box(canvas: Canvas, fill: str | None, left: float, bottom: float, width: float, height: float) -> None:
    if fill:
        canvas.setFillColor(colour(fill))
        canvas.rect(left, bottom, width, height, stroke=0, fill=1)
