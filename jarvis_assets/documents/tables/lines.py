"""A document's lines as rows. A grid gives its cells; any other line is cut at its bars, or before its numbers."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from jarvis_assets.core.records import CELL_SEPARATOR
from jarvis_assets.core.text import HAN
from jarvis_assets.documents.blocks import Amount, Cell, Row
from jarvis_assets.documents.document import SHEET_FORMATS, Document
from jarvis_assets.documents.paging import NARROW_SPACE, filled
from jarvis_assets.documents.tables.amounts import FILLER, JOINT, amount_of, runs_in
from jarvis_assets.documents.tables.folding import folded

_Run = TypeVar("_Run", bound=Sequence[object])
_BORDER = re.compile(r"\||(?<=\S) {2,}(?=[(-]?\d[\d\s,.()%-]{0,60}\|)")
_FOOTNOTE_MARKS = re.compile(r"(?:(?: |(?<=\)))\(\d\d?\)){1,4}$")
_NUMBER = re.compile(r"(?<![\d,.])(?:\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)(?![,.]?\d)")
_DECIMAL_COMMA = re.compile(r"(?:\.\d{3}\.\d{3}|\d,\d\d?)(?![\d,])")
_DECIMAL_POINT = re.compile(r"(?:,\d{3},\d{3}|\d\.\d\d?)(?![\d.])")
_OTHER_MARK = str.maketrans(",.", ".,")
_WRAPPED_NUMBER = re.compile(r"\d(?<![\d,.]\d)\d{0,2}(?:\n?,(?:\n?\d){3}){1,5}(?:\n?\.(?:\n?\d){2})?(?![\d,.])")
_WRAPPED_POINTS = re.compile(r"(?:增加|减少|上升|下降|提高|降低)\s?[\d.]{1,8}\s?个\s?百\s?分\s?点")
_WRAPPED_MINUS = re.compile(r"-\n(?<!\S-\n)(?=\d[\d,\x01]{0,24}\.\x01?\d)")
_MAY_END_A_ROW = re.compile(r"[\d—–-](?:(?<=\d)(?:,\d{3}|.{0,9}$)|(?<!\d)\W*$)")
_TYPED_NUMBER = re.compile(r"(?P<number>-?\d+(?:[ ,.]\d+)*)(?P<minus>-?)")
_LEADERS = re.compile(r"\.(?: ?\.){3,}|…{2,}")
_BARE_YEAR = re.compile(r"(?:19[89]|20[0-4])\d")
_ENDS_IN_A_DAY = re.compile(r" \d\d?, *$")
_PAGE_NUMBER = re.compile(
    r"[-–\s]*(?:F-|第 ?)?(?!19\d\d|20\d\d)\d{1,4}(?: ?[/页] ?[共\d 页]*)?[-–\s]*|table of contents", re.I
)
LONGEST_ROW = 600
_LONGEST_CELL = 100
RUNNING_HEAD_PAGES = 6


def is_chinese(document: Document) -> bool:
    sample = "".join(page.text[:2000] for page in document.pages[:40])
    sample = sample[:: len(sample) // 10_000 + 1]
    return len(HAN.findall(sample)) > len(sample) / 25


def lines_of(document: Document, is_data: Callable[[str], bool] | None = None) -> Iterator[Row]:
    """In reading order, without page numbers and running heads.

    A sheet has no thousands separators, so 2020 may be an amount: `is_data` says by the caption whether it is.
    """
    is_sheet = document.format in SHEET_FORMATS
    rejoin = document.format == "pdf" and is_chinese(document)
    texts = [_rejoined(folded(page.text)) if rejoin else folded(page.text) for page in document.pages]
    if _writes_decimal_commas(texts):
        texts = [_NUMBER.sub(lambda number: number[0].translate(_OTHER_MARK), text) for text in texts]
    texts = [_LEADERS.sub(lambda dots: " " * len(dots[0]), text) for text in texts]
    heads = Counter(line for text in texts for line in text.split("\n", 3)[:3] if _may_be_running_head(line))
    for page, text in zip(document.pages, texts, strict=True):
        lines, start = text.split("\n"), 0
        for index, line in enumerate(lines):
            marginal = index < 6 or index >= len(lines) - 2
            furniture = marginal and (_PAGE_NUMBER.fullmatch(line) or heads[line] >= RUNNING_HEAD_PAGES)
            if line.strip(" |") and not furniture:
                row = Row(_in_grid(line, page.grid.get(start, ()), is_sheet), page, start, start + len(line))
                yield _read(row, line, is_data)
            start += len(line) + 1


def _writes_decimal_commas(texts: list[str]) -> bool:
    sample = "\n".join(texts[:: len(texts) // 25 + 1])[:200_000]
    commas = len(_DECIMAL_COMMA.findall(sample))
    return commas > 1 and commas > 2 * len(_DECIMAL_POINT.findall(sample))


def _may_be_running_head(line: str) -> bool:
    return bool(re.search(r"年度报告|年报|中期报告|季度报告|(?i:annual|interim) [Rr]eport", line))


def _rejoined(text: str) -> str:
    """The narrow cells of Chinese reports wrap anywhere, even inside a number or after its minus sign."""
    for wrapped in (_WRAPPED_NUMBER, _WRAPPED_POINTS, _WRAPPED_MINUS):
        text = wrapped.sub(lambda match: match[0].replace("\n", JOINT), text)
    return text


def row_of(line: str) -> Row:
    """Of a line on its own."""
    return _read(Row([]), folded(line))


def _in_grid(line: str, grid: Sequence[tuple[str, int | None]], is_sheet: bool) -> list[Cell]:
    """The grid's cells, spelled as the line is. A sheet's holds one number, wherever its spaces and its minus stand."""
    cells, start = [], 0
    for written, edge in grid:
        text = line[start : start + len(written)].strip()
        if is_sheet and start and (typed := _TYPED_NUMBER.fullmatch(text)):
            text = typed["minus"] + typed["number"].replace(" ", NARROW_SPACE)
        cells.append(Cell(text=text, edge=edge))
        start += len(written) + len(CELL_SEPARATOR)
    return cells


def _read(row: Row, line: str, is_data: Callable[[str], bool] | None = None) -> Row:
    row.text = line.strip(" |")
    if not row.cells and "|" in line:
        row.cells = filled(Cell(text=text) for text in _BORDER.split(line))
    cells = row.cells and _as_amounts(row.cells)
    row.cells = row.cells or [Cell(text=row.text)]
    if len(cells) < 2 and not (cells and isinstance(cells[0], Amount)):
        cells = _cut(row.cells[0].text if cells else line, row)
    runs = [tuple(run) for kind, run in groupby(cells, type) if kind is Amount] if cells else []
    # Words in a further cell are a remark only after several numbers.
    if runs and (len(run := _best(runs, isinstance(cells[-1], Amount))) > 1 or run[0] is cells[-1]):
        caption = CELL_SEPARATOR.join(cell.text for cell in cells[: cells.index(run[0])])
        amounts = tuple(cell for cell in run if isinstance(cell, Amount))
        if not _heads_columns(amounts) or (is_data and is_data(caption)):
            row.caption, row.amounts = _FOOTNOTE_MARKS.sub("", caption), amounts
    return row


def _best(runs: list[_Run], ends_the_row: bool) -> _Run:
    return runs[-1] if ends_the_row and len(runs[-1]) > 1 else max(reversed(runs), key=len)


def _as_amounts(cells: list[Cell]) -> list[Cell]:
    """With each cell that holds numbers and no words read as those numbers."""
    read: list[Cell] = []
    for cell in cells:
        runs = runs_in(cell.text) if len(cell.text) < _LONGEST_CELL else []
        if runs and runs[0][0].start() == 0 and FILLER.fullmatch(cell.text, runs[0][-1].end()):
            read += (amount_of(match, cell.edge) for match in runs[0])
        elif not (read and isinstance(read[-1], Amount) and FILLER.fullmatch(cell.text)):
            read.append(cell)
    return read


def _cut(text: str, row: Row) -> list[Cell]:
    """A line without borders as a caption and the numbers that end it. Nothing if it is prose."""
    if len(text) > LONGEST_ROW or not _MAY_END_A_ROW.search(text) or not (runs := runs_in(text)):
        return []
    run = _best(runs, not text[runs[-1][-1].end() :].strip())
    remark = text[run[-1].end() :].strip(" $")
    # Only a Chinese table ends its rows with a remark. Other words after numbers make the line prose.
    may_be_remark = len(run) > 1 and any("," in match[0] for match in run) and (len(remark) <= 4 or HAN.search(remark))
    if run[-1]["scale"] or (remark and not may_be_remark):
        return []
    amounts = [amount_of(match, row.page.edges.get(row.start + match.end("digits"))) for match in run]
    # The year of "Balance at June 30, 2024" looks like a cell.
    dated = len(run) > 1 and _BARE_YEAR.fullmatch(run[0][0]) and _ENDS_IN_A_DAY.search(text, 0, run[0].start())
    first = 1 if dated and not _heads_columns(amounts) else 0
    return [Cell(text=text[: run[first].start()].strip(" $")), *amounts[first:]]


def _heads_columns(run: Sequence[Amount]) -> bool:
    """Years, perhaps after a day of the month or with footnote marks; or no number at all."""
    numbers = [cell.text.rstrip("*¹²³†") for cell in run if not cell.nil]
    if not numbers:
        return len(run) < 2 or all(cell.value is None for cell in run)
    years = [number for number in numbers if _BARE_YEAR.fullmatch(number)]
    others = [number for number in numbers if number not in years]
    return bool(years) and all(re.fullmatch(r"[0-3]?\d|\(\d\)|20[0-4]\d[1-4]", number) for number in others)
