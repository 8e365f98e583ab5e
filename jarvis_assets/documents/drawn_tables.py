"""Tables in plain text whose borders are drawn with characters, as +---+ or ┌───┐."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from jarvis_assets.documents import limits
from jarvis_assets.documents.blocks import Cell, Paragraph, Row, Table
from jarvis_assets.documents.structure.markers import BULLETS, marker_of

_BAR = re.compile("[|│┃]")
_RULE = re.compile(r"(?=.*(?:\+[-=]{2}|[┌├└┏┣┗][─━]))[-=+|─-╋\s]+")


def drawn_tables(lines: Sequence[str]) -> Iterator[tuple[slice, Table]]:
    """Each with the lines that it takes up."""
    start = 0
    for bordered, group in groupby(map(str.strip, lines), lambda line: bool(_BAR.match(line) or _RULE.fullmatch(line))):
        run = list(group)
        if bordered and _RULE.fullmatch(run[0]) and any(map(_BAR.match, run)):
            bands = [
                list(band) for is_rule, band in groupby(run, lambda line: bool(_RULE.fullmatch(line))) if not is_rule
            ]
            # With rules only around the header, each line is a row.
            bands = [[line] for band in bands for line in band] if len(bands) <= 2 else bands
            yield slice(start, start + len(run)), Table([_row(band) for band in bands])
        start += len(run)


def _row(lines: list[str]) -> Row:
    columns: dict[int, list[str]] = {}
    for line in lines:
        for column, text in enumerate(_BAR.split(line.rstrip("|│┃"))[1:]):
            columns.setdefault(column, []).append(text)
    limits.require_within(len(columns), limits.COLUMNS, "too_many_columns")
    return Row([_cell(texts) for texts in columns.values()])


def _cell(lines: list[str]) -> Cell:
    """A paragraph ends at a line that has room left, if its sentence ends or an item follows."""
    texts = [""]
    for above, line in pairwise(["", *lines]):
        starts_item = marker_of(line.strip()) or line.strip().startswith(BULLETS)
        if above.endswith("  ") and (starts_item or above.rstrip().endswith(("。", "；", "："))):
            texts.append("")
        texts[-1] += line.strip()
    return Cell([Paragraph(text) for text in texts if text])
