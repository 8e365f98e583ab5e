"""The sentences of a filing that may hold an operating measure or guidance, and the words that tell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from jarvis_assets.core.datafiles import DataFile, load_shipped
from jarvis_assets.core.quantities import Quantity, find_quantities
from jarvis_assets.core.text import IDEOGRAPH
from jarvis_assets.documents.document import Page
from jarvis_assets.documents.tables.folding import folded
from jarvis_assets.financials.currencies import bare_dollar
from jarvis_assets.financials.metrics import DATA
from jarvis_assets.financials.records import Filing

LONGEST_SENTENCE = 450
_STOP = re.compile(r"[。•]|(?<![A-Z])\.\s(?=[A-Z•]|$)|:\n")
_HEADINGS = re.compile(r"(?:\A|.?\n)(?:(?:[ -~]{1,30}|[^\n，,]{1,24})\n(?![a-z]))*")
_CHINESE_GAP = re.compile(rf"(?<={IDEOGRAPH})\s+|\s+(?={IDEOGRAPH})")
_YEAR = re.compile(r"(?i)(?<![\d.,$])(?:20|FY ?(?:20)?)([0-4]\d)(?![\d%]|[.,]\d)")


class MeasureWords(DataFile):
    name: str
    at_date: bool = False
    money: bool = False
    counted: str = ""


class Operations(DataFile):
    units: frozenset[str]
    guidance_cues: tuple[str, ...]
    measure_cues: tuple[str, ...]
    forward: str
    own: str
    others: str
    not_guidance: str
    measures: dict[str, MeasureWords]
    guided: dict[str, str]


@cache
def operations() -> Operations:
    return load_shipped(DATA / "operations.toml", Operations)


@dataclass(frozen=True)
class Sentence:
    page: Page
    start: int
    end: int

    @cached_property
    def text(self) -> str:
        return _CHINESE_GAP.sub("", " ".join(folded(self.page.text[self.start : self.end]).split()))

    def printed(self, filing: Filing) -> dict[str, Any]:
        return filing.at(self.page, self.start, self.end)


def sentences_with(cues: Sequence[str], page: Page) -> Iterator[Sentence]:
    """`cues` are in lower case. Only the text around them is cut into sentences, which keeps a long filing quick."""
    end = 0
    text = folded(page.text).replace("İ", "I").lower()
    for at in sorted(found.start() for cue in cues if cue in text for found in re.finditer(cue, text)):
        if at >= end:
            reach = max(0, at - LONGEST_SENTENCE)
            start = max((stop.end() for stop in _STOP.finditer(page.text, reach, at + 2)), default=reach)
            stop = _STOP.search(page.text, at, at + LONGEST_SENTENCE)
            end = stop.start() if stop else min(len(text), at + LONGEST_SENTENCE)
            headings = _HEADINGS.match(page.text, max(start - 1, 0), end)
            yield Sentence(page, headings.end() if headings else start, end)


def says(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.I))


def years_in(text: str) -> list[int]:
    return [2000 + int(year) for year in _YEAR.findall(text)]


def quantities_in(text: str, filing: Filing) -> list[Quantity]:
    """With a bare $ as the filing means it."""
    return [
        replace(each, unit=bare_dollar(filing.currency)) if text[each.start] == "$" else each
        for each in find_quantities(text, operations().units)
    ]
