"""What calamine leaves out of a workbook: number formats, what is hidden or struck out, and an XLS's drawings."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from lxml import etree

from jarvis_assets.documents import limits
from jarvis_assets.documents.sheets.number_formats import BUILT_IN, CHINESE_DATES, DATE
from jarvis_assets.documents.unseen import STRUCK_SIGN, as_struck

Address = tuple[int, int]
"""Row and column, from 0."""
Runs = Iterable[tuple[str, bool]]
"""The parts of a cell's text, and whether each is struck out."""


@dataclass
class SheetLook:
    formats: dict[Address, str] = field(default_factory=dict)
    printed: dict[Address, str] = field(default_factory=dict)
    """An ODS holds each number as it is printed, and not its format."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    struck: dict[Address, str] = field(default_factory=dict)
    """The cell's text with its signs, or nothing if all of it is struck out."""

    def hide_columns(self, start: int, end: int) -> None:
        self.hidden_columns.update(range(start, min(end, limits.COLUMNS)))

    def strike(self, at: Address, runs: Runs) -> None:
        parts = list(runs)
        if any(struck for _, struck in parts):
            self.struck[at] = "".join(as_struck(text) if struck else text for text, struck in parts)

    def with_strikes(self, at: Address, text: str) -> str:
        if (marked := self.struck.get(at)) is None:
            return text
        return marked if marked.replace(STRUCK_SIGN, "").split() == text.split() else as_struck(text)


@dataclass
class Shown:
    sheets: defaultdict[str | None, SheetLook] = field(default_factory=lambda: defaultdict(SheetLook))
    """By the sheet's name."""
    pictures: list[bytes | None] = field(default_factory=list)
    """None for a picture in a format that cannot be decoded."""
    text_in_shapes: bool = False
    embedded_objects: bool = False


def formats_by_style(formats: list[int], codes: dict[int, str]) -> dict[int, str]:
    codes = BUILT_IN | dict.fromkeys(CHINESE_DATES, DATE) | codes
    return {style: codes[number] for style, number in enumerate(formats) if number in codes}


def part_of(package: zipfile.ZipFile, name: str) -> etree._Element:
    return etree.fromstring(package.read(name), etree.XMLParser(resolve_entities=False))


def attribute(element: etree._Element, name: str) -> str | None:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), None)
