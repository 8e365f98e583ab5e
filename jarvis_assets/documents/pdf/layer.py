"""A page's text layer as a reader takes it: each line in the order it stands, once, and without watermarks."""

import ctypes
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import mode

import pypdfium2
import pypdfium2.raw as pdfium

from jarvis_assets.core.text import HAN
from jarvis_assets.documents.layout.geometry import Box
from jarvis_assets.documents.pdf.text import characters, placing

BLANK = "\r"
"""In place of a character that does not show. It keeps the index, and adds no space to its line."""
LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
# A row of amounts is one word, which spares a filing most of the looking.
_WORD = re.compile(r"(?:-?\d+[,.][\d,.]+%? )*\S+")
_PALE = range(165, 250)
"""Of 255. White is not pale: it is printed on dark cells."""
_POSTER_POINTS = 30
_WATERMARK_LETTERS = 4
_END_WORDS = 8
_SAME_PLACE_POINTS = 1.2

_Word = re.Match[str]
PaleText = set[tuple[str, int]]
"""The pale words of the pages so far, each with how far down it stands."""


def _is_slanted(angle: float) -> bool:
    return 15 < angle % 90 < 75


class TextLayer:
    def __init__(self, page: pypdfium2.PdfPage, pale_before: PaleText | None = None) -> None:
        self._rectangle, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._sides = memoryview(self._rectangle).cast("B").cast("f")
        self._boxes: dict[int, Box] = {}
        self._colour = [ctypes.c_uint() for _ in "rgba"]
        self._load(page)
        self.rotation = self._reading_rotation()
        if self.rotation != (as_filed := page.get_rotation()):
            # PDFium orders the text as the page is shown, which for sideways text is not as it is read.
            page.set_rotation(self.rotation)
            self._load(page)
            page.set_rotation(as_filed)
        self.indices: Sequence[int] = range(len(self.text))
        """PDFium's index of each character of `text`."""
        self.shown = placing(page, self.rotation)
        self.watermarked = False
        self._put_in_order(set() if pale_before is None else pale_before)

    def _load(self, page: pypdfium2.PdfPage) -> None:
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self.text = characters(self._text_page)

    def box(self, position: int) -> Box:
        if (box := self._boxes.get(index := self.indices[position])) is None:
            pdfium.FPDFText_GetLooseCharBox(self._handle, index, self._rectangle)
            left, top, right, bottom = self._sides.tolist()
            box = self._boxes[index] = self.shown(left, bottom, right, top)
            if box[3] - box[1] > _POSTER_POINTS and box[3] - box[1] > 3 * self.size(position):
                box = self._boxes[index] = self._square(position)
        return box

    def middle(self, position: int) -> tuple[float, float]:
        left, top, right, bottom = self.box(position)
        return (left + right) / 2, (top + bottom) / 2

    def _square(self, position: int) -> Box:
        """Around the ink. For a font that is written downwards, PDFium's loose box leaves the text's scale out."""
        left, bottom, right, top = self._text_page.get_charbox(self.indices[position])
        x, y, half = (left + right) / 2, (bottom + top) / 2, self.size(position) / 2
        return self.shown(x - half, y - half, x + half, y + half)

    def size(self, position: int) -> float:
        pdfium.FPDFText_GetMatrix(self._handle, index := self.indices[position], matrix := self._matrix)
        return abs(pdfium.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.a, matrix.b)

    def is_guessed(self, position: int) -> bool:
        """PDFium guesses spaces from gaps."""
        return bool(pdfium.FPDFText_IsGenerated(self._handle, self.indices[position]))

    def text_object(self, position: int) -> object:
        return pdfium.FPDFText_GetTextObject(self._handle, self.indices[position])

    def _angle(self, index: int) -> float:
        """Of the baseline, anticlockwise in degrees. Italics only shear, and leave it level."""
        pdfium.FPDFText_GetMatrix(self._handle, index, self._matrix)
        return math.degrees(math.atan2(self._matrix.b, self._matrix.a))

    def _is_pale(self, index: int) -> bool:
        red, green, blue, opacity = self._colour
        if not pdfium.FPDFText_GetFillColor(self._handle, index, red, green, blue, opacity):
            return False
        return 255 - (255 - min(red.value, green.value, blue.value)) * opacity.value // 255 in _PALE

    def _reading_rotation(self) -> int:
        """The turn that brings most of the text upright. A wide table is often set sideways on an upright page."""
        sample = (at for at in range(0, len(self.text), len(self.text) // 15 + 1) if not self.text[at].isspace())
        angles = [angle for angle in map(self._angle, sample) if not _is_slanted(angle)]
        return mode(round(angle / 90) % 4 * 90 for angle in angles or [0])

    def _put_in_order(self, pale_before: PaleText) -> None:
        lines = [(line, self._words(line)) for line in LINE.finditer(self.text)]
        unwanted = self._watermarks([word for _, words in lines for word in words], pale_before)
        self.watermarked = bool(unwanted)
        unwanted.update(self._overprinted([line for line, _ in lines]))
        indices: list[int] = []
        done = 0
        for line, words in lines if unwanted else (each for each in lines if len(each[1]) > 1):
            kept = [] if line in unwanted else [word for word in words if word not in unwanted] if unwanted else words
            if (kept := self._from_the_left(kept) if len(kept) > 1 else kept) != words:
                indices += [*range(done, line.start()), *self._spaced(kept, line)]
                done = line.end()
        if done:
            self.indices = [*indices, *range(done, len(self.text))]
            self.text = "".join(map(self.text.__getitem__, self.indices))

    def _words(self, line: _Word) -> list[_Word]:
        """Chinese takes its digits and quotation marks from a second font, which may be drawn out of turn."""
        return list(_WORD.finditer(self.text, *line.span())) if " " in line[0] and HAN.search(line[0]) else [line]

    def _watermarks(self, words: list[_Word], pale_before: PaleText) -> set[_Word]:
        """Slanted text, and pale text that is tiled, poster-sized, or where it stood on an earlier page."""
        # A watermark is drawn before the page's text or after it, so most pages need only a glance.
        ends = (word.start() for word in (*words[:_END_WORDS], *words[-_END_WORDS:]))
        if not any(self._is_pale(start) or _is_slanted(self._angle(start)) for start in ends):
            return set()
        pale = {
            word: (word[0], round(self.box(word.start())[1]))
            for word in words
            if self._is_pale(word.start()) and sum(map(str.isalpha, word[0])) >= _WATERMARK_LETTERS
        }
        copies = Counter(word[0] for word in pale)
        found = {
            word
            for word, place in pale.items()
            if copies[word[0]] > 2 or place in pale_before or self.size(word.start()) >= _POSTER_POINTS
        }
        pale_before.update(pale.values())
        return found | {word for word in words if _is_slanted(self._angle(word.start()))}

    def _overprinted(self, words: list[_Word]) -> Iterator[_Word]:
        """A font with no bold face is made bold by drawing the text again, a hair to one side."""
        copies = Counter(word[0] for word in words)
        corners: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for word in (word for word in words if copies[word[0]] > 1):
            corner = self.box(word.start())[:2]
            if any(math.dist(corner, other) < _SAME_PLACE_POINTS for other in corners[word[0]]):
                yield word
            else:
                corners[word[0]].append(corner)

    def _from_the_left(self, words: list[_Word]) -> list[_Word]:
        boxes = [self.box(word.start()) for word in words]
        if all(box[0] - before[0] > _SAME_PLACE_POINTS for before, box in pairwise(boxes)):
            return words
        # PDFium also runs separate lines together, and those keep their order.
        middles = [(top + bottom) / 2 for _, top, _, bottom in boxes]
        if max(middles) - min(middles) > max(bottom - top for _, top, _, bottom in boxes) / 2:
            return words
        again = set(self._overprinted(words))
        return sorted((word for word in words if word not in again), key=lambda word: self.box(word.start())[0])

    def _spaced(self, words: list[_Word], line: _Word) -> Iterator[int]:
        """The words' indices, with that of a space between those that stand apart."""
        for before, word in zip([None, *words], words, strict=False):
            if before and self.box(word.start())[0] - self.box(before.end() - 1)[2] > 0.15 * self.size(word.start()):
                yield (word if word.start() > line.start() else before).start() - 1
            yield from range(*word.span())
