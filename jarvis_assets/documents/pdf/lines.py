"""A text layer line by line, in the order it was drawn. It looks at few characters, and so is quick."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from jarvis_assets.core.characters import as_seen
from jarvis_assets.core.text import HAN
from jarvis_assets.documents.paging import NARROW_SPACE, Part
from jarvis_assets.documents.pdf.layer import TextLayer

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_WORD = re.compile(r"(?<= )-(?=[^\s\d])|(?<=- )-(?=\d)|\S+")
_ENDS_IN_A_CELL = re.compile(r"(?:[\d)）%—–-]|百分点| \.|\d[pc¢*])$")
_MAY_BE_INSIDE_A_NUMBER = re.compile(r" (?:(?<=\s[–−-] )(?=\d)|(?<=\d )(?<![\d,.]\d{3} )(?=\d{3}(?!\d|,\d{3})))")
_WORD_SPACE = 0.4
"""Of the type size. Columns stand further apart."""
_LAST_DIGIT = re.compile(r"\d(?![\d,.])")
_ONE_CELL = re.compile(r"[\s$(（-]*\d{1,3}(?:,\d{3})*(?:\.\d\d)?[)）%\s]*")
_COLUMN_RUN = 5
"""This many lone numbers, one under another, show a table that was drawn column by column."""
_SAME_LINE_POINTS = 3
_LINE_STEP_POINTS = 2
"""A web page printed to fit may have only four points from one row to the next."""
_LEAP_POINTS = 60
"""More than a wrapped heading is tall."""
_AMOUNT = re.compile(r"\d[,.]\d+\)?$")
_STRAY_LINES = 4


class _Run(NamedTuple):
    start: int
    text: str

    @property
    def last(self) -> int:
        return self.start + len(self.text) - 1


def runs_of(layer: TextLayer) -> list[list[_Run]]:
    """The stretches of the layer's text that make up each line, in reading order."""
    text = _with_plain_spaces(layer.text)
    runs = [run for line in _LINE.finditer(text) for run in _unjoined(_Run(line.start(), line[0]), layer)]
    return _by_height(runs, layer) if _drawn_by_column(runs, layer) else [[run] for run in _top_down(runs, layer)]


def lines_of(layer: TextLayer) -> list[list[Part]]:
    parts = [[_part(run, layer) for run in line] for line in runs_of(layer)]
    text = _with_plain_spaces(layer.text)
    plain = text.count("\r") == text.count("\n") and as_seen(text) == text
    return parts if plain else [[_as_seen(*part) for part in line] for line in parts]


def _with_plain_spaces(text: str) -> str:
    return text.replace("\xa0", " ").replace(NARROW_SPACE, " ").replace("\t", " ")


def _at(layer: TextLayer, position: int) -> tuple[float, float]:
    """The right edge and the middle of a character."""
    _, top, right, bottom = layer.box(position)
    return right, (top + bottom) / 2


def _part(run: _Run, layer: TextLayer) -> Part:
    """Only its width tells the space in "– 876" or "1 234" from one between cells. It becomes a narrow space."""
    if not _ENDS_IN_A_CELL.search(run.text[-3:]):
        return run.text, {}
    text = _MAY_BE_INSIDE_A_NUMBER.sub(
        lambda space: NARROW_SPACE if _is_narrow(run.start + space.start(), layer) else " ", run.text
    )
    digits = _LAST_DIGIT.finditer(text)
    return text, {digit.end(): round(layer.box(run.start + digit.start())[2]) for digit in digits}


def _is_narrow(space: int, layer: TextLayer) -> bool:
    gap = layer.box(space + 1)[0] - layer.box(space - 1)[2]
    return -1 < gap < 6 and gap < _WORD_SPACE * layer.size(space + 1)


def _as_seen(written: str, edges: dict[int, int]) -> Part:
    def seen(text: str) -> str:
        return NARROW_SPACE.join(map(as_seen, text.split(NARROW_SPACE))).replace("\r", "")

    return seen(written), {len(seen(written[:end])): edge for end, edge in edges.items()}


def _unjoined(run: _Run, layer: TextLayer) -> list[_Run]:
    """PDFium runs lines together after a flat glyph such as a dash, and in some generators' files after any."""
    if " " not in run.text or -_LEAP_POINTS < _at(layer, run.last)[1] - _at(layer, run.start)[1] < _LINE_STEP_POINTS:
        return [run]
    cuts = [0]
    for before, word in pairwise(_WORD.finditer(run.text)):
        (left, top), (right, bottom) = _at(layer, run.start + before.end() - 1), _at(layer, run.start + word.start())
        if right < left and (bottom - top >= _LINE_STEP_POINTS or top - bottom > _LEAP_POINTS):
            cuts.append(word.start())
    return [_Run(run.start + start, run.text[start:end].rstrip()) for start, end in pairwise([*cuts, len(run.text)])]


def _top_down(runs: list[_Run], layer: TextLayer) -> list[_Run]:
    """A statement's title may be drawn after its rows, and its footer before them. Columns of text stay as they are."""
    if HAN.search(layer.text) or sum(bool(_AMOUNT.search(run.text[-8:])) for run in runs) < _COLUMN_RUN:
        return runs
    blocks: list[list[tuple[float, _Run]]] = []
    for run in runs:
        height = _at(layer, run.start)[1]
        if not blocks or abs(height - blocks[-1][-1][0]) > _LEAP_POINTS:
            blocks.append([])
        blocks[-1].append((height, run))
    blocks.sort(key=min)
    large = [block for block in blocks if len(block) > _STRAY_LINES]
    if any(min(lower)[0] < max(upper)[0] for upper, lower in pairwise(large)):
        return runs
    return [run for block in blocks for _, run in block]


def _drawn_by_column(runs: list[_Run], layer: TextLayer) -> bool:
    for lone, group in groupby(runs, key=lambda run: bool(_ONE_CELL.fullmatch(run.text))):
        column = list(group)
        if lone and len(column) >= _COLUMN_RUN:
            places = [_at(layer, run.last) for run in column]
            steps = sum(abs(x - below_x) < 8 and below_y > y + 5 for (x, y), (below_x, below_y) in pairwise(places))
            if steps >= max(_COLUMN_RUN - 1, len(column) * 0.8) and any("," in run.text for run in column):
                return True
    return False


def _by_height(runs: list[_Run], layer: TextLayer) -> list[list[_Run]]:
    places = {run: _at(layer, run.start) for run in runs}
    lines: list[list[_Run]] = []
    for run in sorted(runs, key=lambda run: places[run][1]):
        if lines and places[run][1] - places[lines[-1][0]][1] < _SAME_LINE_POINTS:
            lines[-1].append(run)
        else:
            lines.append([run])
    return [sorted(line, key=places.__getitem__) for line in lines]
