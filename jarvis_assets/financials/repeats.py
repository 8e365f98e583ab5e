"""Columns that hold no period of their own, known by their arithmetic: translations, and the parts of a total."""

from collections.abc import Sequence
from itertools import combinations
from math import log
from statistics import median

from jarvis_assets.documents.blocks import Amount

Rows = Sequence[Sequence[Amount]]
MOST_ROWS = 0.7
"""Counts of shares are not translated, and amounts per share are not added up."""


def translations(rows: Rows, amounts: list[int]) -> dict[int, int]:
    """Each column that is another at a fixed rate, with that other."""
    found: dict[int, int] = {}
    for left, right in reversed(list(combinations(amounts, 2))):
        # Basic and diluted earnings per share stand at one rate in any two years.
        if found and len(rows) < 4:
            break
        if left not in found and right not in found and _at_one_rate(rows, left, right):
            other = next(index for index in amounts if index not in (left, right))
            leads = (
                left == amounts[0] and right != amounts[-1] and _apart(rows, left, other) > _apart(rows, right, other)
            )
            found |= {left: right} if leads else {right: left}
    return found


def _at_one_rate(rows: Rows, left: int, right: int) -> bool:
    pairs = [(row[left], row[right]) for row in rows if row[left].value and row[right].value]
    pairs = [(one, other) for one, other in pairs if one.value != other.value and abs(other.number) > 20 * other.step]
    if len(pairs) < 2:
        return False
    base, converted = max(pairs, key=lambda pair: abs(pair[1].number) / pair[1].step)
    rate = converted.number / base.number
    fitting = sum(abs(one.number * rate - other.number) <= one.step * rate + other.step for one, other in pairs)
    return rate > 0 and fitting >= max(2, MOST_ROWS * len(pairs))


def _apart(rows: Rows, one: int, other: int) -> float:
    ratios = [log(abs(row[one].number / row[other].number)) for row in rows if row[one].value and row[other].value]
    return abs(median(ratios or [0]))


def parts_of_totals(rows: Rows, amounts: list[int]) -> dict[int, int]:
    """Each column that adds up with its neighbours to a later one, as underlying and exceptional do, with that one."""
    found: dict[int, int] = {}
    first = 0
    while first < len(amounts) - 2:
        totals = (at for at in range(first + 2, len(amounts)) if _add_up(rows, amounts[first:at], amounts[at]))
        last = next(totals, first)
        found |= dict.fromkeys(amounts[first:last], amounts[last])
        first = last + 1
    return found


def _add_up(rows: Rows, parts: list[int], total: int) -> bool:
    filled = [row for row in rows if row[total].value]
    fitting = sum(abs(sum(row[part].number for part in parts) - row[total].number) <= row[total].step for row in filled)
    return fitting >= max(2, MOST_ROWS * len(filled))
