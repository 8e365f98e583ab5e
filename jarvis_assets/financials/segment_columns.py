"""Segments as columns: a row of revenue whose cells add up to the company's, under a heading that names each."""

import re
from collections.abc import Iterator
from decimal import Decimal

from jarvis_assets.core.text import HAN
from jarvis_assets.documents.blocks import Row
from jarvis_assets.financials.captions import full_caption
from jarvis_assets.financials.dated import DatedTable
from jarvis_assets.financials.records import Figure

_REVENUE = re.compile(r"(?i)revenue|sales|turnover|收入|收益|营业额")
_TOTAL = re.compile(r"(?i)(?:total|group|consolidated|合计|总计|总额|综合)(?: group| total)?")
_NO_NAME = re.compile(r"\([^()]*\)|\S*[$£€]\S*|\S*'000|\b(?:19|20)\d\d\b ?年?|[千万]港?元|人民币\S*|^项 ?目|^Notes?\b")
_NEW_NAME = re.compile(r"(?<!\band)(?<![&,/])(?<!\bof)(?<!\bthe) (?=[A-Z])")
_HEADING_LINES = 14


def revenue_by_column(
    table: DatedTable, revenues: list[Figure], power: int
) -> Iterator[tuple[Row, Figure, dict[str, Decimal]]]:
    """Each such row, the revenue that it splits, and the parts by name."""
    for row in table.rows:
        if (
            len(row.amounts) > 2
            and _REVENUE.search(full_caption(row)[0])
            and not any(cell.percent for cell in row.amounts)
        ):
            *parts, total = row.amounts
            adds_up = abs(sum(part.number for part in parts) - total.number) <= total.step * len(parts) / 2
            whole = [
                each for each in revenues if abs(total.number.scaleb(power) - each.value) < total.step.scaleb(power)
            ]
            if adds_up and len(whole) == 1 and (names := _names(table, len(parts))):
                named = zip(names, parts, strict=True)
                yield row, whole[0], {name: part.scaled(power) for name, part in named if part.value}


def _names(table: DatedTable, count: int) -> list[str]:
    """The heading must fall into exactly as many names as there are parts, and a total."""
    lines = [" ".join(_NO_NAME.sub(" ", line.text).split()) for line in table.above[-_HEADING_LINES:]]
    last = max((at for at, line in enumerate(lines) if line and _TOTAL.fullmatch(line.split()[-1])), default=-1)
    for first in range(last, -1, -1):
        text = " ".join(lines[first : last + 1]).strip(" |")
        pieces = text.split("|") if "|" in text else text.split() if HAN.search(text) else _NEW_NAME.split(text)
        names = [name for piece in pieces if (name := " ".join(piece.split()))][:-1]
        # A line above may hold the first words of these names, or further names, so the heading must start here.
        before = lines[first - 1] if first else ""
        opens = not before or before.endswith((".", ":", "。")) or "|" in text or HAN.search(text)
        if len(names) >= count:
            plain = not any(re.search(r"(?i)\d|quarter|total|季度", name) for name in names)
            return names if len(set(names)) == len(names) == count and opens and plain else []
    return []
