"""Finds the tables in pages whose rows stand on one line each, with the title, unit and header above them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from jarvis_assets.core.text import fold_width
from jarvis_assets.retrieval.terms import has_han

_VALUE = re.compile(r"[$€£¥]?[(\-−+]?[$€£¥]?(?:\d[\d,]*(?:\.\d+)?|\.\d+)%?\)?%?|[$€£¥]?[—–-]{1,2}%?|-0-")
_FILLER = re.compile(r"[$€£¥%)|*/]|\)%|%\)|n/?[am]|n\.m\.|不适用|不適用|bps|pts?|个百分点|增加|减少", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_DAY = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d\d?\b,?", re.IGNORECASE)
_STATES_UNIT = re.compile(r"[单單]位 ?:|\b(?:in|\() ?(?:thousands|millions|billions)", re.IGNORECASE)
_NUMBERED = re.compile(r"\(?[\d一二三四五六七八九十]{1,3}[、)]|\d{1,2}\. ?[^\d\s]|note \d", re.IGNORECASE)
_HEAD_LINES = 12
_LINES_BETWEEN_ROWS = 5
_MARGIN_LINES = 3


@dataclass(frozen=True)
class Line:
    page: int
    """Position among the pages, from 0."""
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass
class Table:
    head: list[Line]
    """The title, the sentence that introduces the table, its unit and its header."""
    body: list[Line] = field(default_factory=list)
    """Rows, subheadings and wrapped labels. They may run over several pages."""


def split_row(text: str) -> tuple[str, list[str]]:
    """A line's label, and the values that end it. Prose and headers have no values."""
    folded = fold_width(text).replace("( ", "(").replace(" )", ")").replace(" %", "%")
    words = _DAY.sub(lambda day: day[0].replace(" ", "\0"), folded).replace("|", " | ").split()
    values: list[str] = []
    while words and (_FILLER.fullmatch(words[-1]) or _VALUE.fullmatch(words[-1])):
        values.append(words.pop())
    values.reverse()
    # A year or a note's number can end a label, and only a cell border tells it from a value.
    if words and "|" in values and words[-1] != "|":
        words, values = words + values[: values.index("|")], values[values.index("|") :]
    cells = _cells(values)
    while cells and words and words[-1][-1] in ",\0" and _YEAR.fullmatch(cells[0]):
        words.append(cells.pop(0))
    label = " ".join(word for word in words if word != "|").replace("\0", " ")
    if not any(_VALUE.fullmatch(cell) and not _YEAR.fullmatch(cell.rstrip(",")) for cell in cells):
        return folded.strip(), []
    if len(cells) == 1 and "|" not in folded and (len(label) > 70 or cells[0].endswith(",") or len(cells[0]) < 3):
        return folded.strip(), []
    return label, cells


def _cells(words: list[str]) -> list[str]:
    cells: list[str] = []
    for word in words:
        if word in ("%", ")", ")%", "%)") and cells:
            cells[-1] += word
        elif word not in ("|", "$", "€", "£", "¥", "bps", "pt", "pts", "个百分点", "增加", "减少"):
            cells.append(word)
    return cells


def is_prose(text: str) -> bool:
    text = text.strip()
    if "|" in text or _STATES_UNIT.search(fold_width(text)):
        return False
    return text.endswith("。") or (text.endswith((".", '."', ".”")) and len(text) > 45)


def is_title(text: str) -> bool:
    text = text.strip()
    if has_han(text):
        return len(text) < 45 and not re.search("[。,;]", text) and (len(text) < 25 or bool(_NUMBERED.match(text)))
    return len(text) < 90 and not text[:1].islower() and len(re.findall(r" [a-z]{4}", text)) < 4


def content_lines(pages: Sequence[str]) -> list[Line]:
    """The lines of all pages, without page numbers and running headers."""
    by_page = [
        [Line(number, found.start(), found[0]) for found in re.finditer(r"[^\r\n]+", page) if found[0].strip()]
        for number, page in enumerate(pages)
    ]
    margins = [{*lines[:_MARGIN_LINES], *lines[-_MARGIN_LINES:]} for lines in by_page]
    seen = Counter(shape for margin in margins for shape in {_shape(line.text) for line in margin})
    running = {shape for shape, count in seen.items() if count >= max(4, len(pages) // 3)} | {"0"}
    return [
        line
        for lines, margin in zip(by_page, margins, strict=True)
        for line in lines
        if not line.text.strip().isdigit() and not (line in margin and _shape(line.text) in running)
    ]


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", "".join(text.split()))


def find_tables(lines: Sequence[Line]) -> Iterator[Table]:
    table: Table | None = None
    waiting: list[Line] = []
    for line in lines:
        if not split_row(line.text)[1]:
            waiting.append(line)
            continue
        if table is None or _starts_anew(waiting, table):
            if table:
                yield table
            table = _begin(waiting)
        else:
            table.body += waiting
        table.body.append(line)
        waiting = []
    if table:
        yield table


def _starts_anew(between: Sequence[Line], table: Table) -> bool:
    """Whether the lines since the last row end the table. A header repeated on the next page does not."""
    repeated = {"".join(line.text.split()) for line in table.head}
    fresh = [line for line in between if "".join(line.text.split()) not in repeated]
    # Chinese statements print every standard row, with or without a value.
    blank_rows = all(has_han(line.text) and len(line.text) < 30 for line in fresh)
    if len(fresh) > _LINES_BETWEEN_ROWS * (5 if blank_rows else 1):
        return True
    return any(_is_header(line.text) or is_prose(line.text) for line in fresh) or (
        len(fresh) < len(between) and any(_NUMBERED.match(fold_width(line.text)) for line in fresh)
    )


def _is_header(text: str) -> bool:
    text = fold_width(text).strip()
    if _STATES_UNIT.search(text) or text.startswith(("项目", "項目")):
        return True
    if has_han(text):
        return bool(_YEAR.search(text)) or "适用" in text
    return bool(_YEAR.search(text)) and (len(text) < 70 or text.count("|") > 2 or len(_YEAR.findall(text)) > 2)


def _begin(before: Sequence[Line]) -> Table:
    """Subheadings and blank rows below the header belong to the body."""
    headers = [at for at, line in enumerate(before) if _is_header(line.text)]
    last = headers[-1] + 1 if headers else len(before)
    below = before[last:]
    if len(below) > _HEAD_LINES or any(is_prose(line.text) or not is_title(line.text) for line in below):
        last = len(before)
    # A header can go on under its years, in columns of its own.
    while last < len(before) and (before[last].text.strip("| ").count("|") or len(before[last].text.split()) > 3):
        last += 1
    return Table(_head(before[:last]), list(before[last:]))


def _head(before: Sequence[Line]) -> list[Line]:
    """Back to the title or the end of the last paragraph. A sentence right above the header introduces the table."""
    head: list[Line] = []
    for line in reversed(before[-_HEAD_LINES:]):
        if is_prose(line.text):
            if all("|" in below.text or _is_header(below.text) for below in head[:1]):
                head.insert(0, line)
            break
        head.insert(0, line)
        if has_han(line.text) and _NUMBERED.match(fold_width(line.text).strip()) and len(head) > 2:
            break
    return head
