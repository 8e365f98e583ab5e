"""Which period, scope and version each column of a table holds.

Headings wrap and merge too freely to be cut into cells. So the numbers say which columns hold amounts (the others are
note numbers, shares or changes), and the heading must name exactly that many periods, or none is read.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import permutations
from statistics import median
from typing import TypeVar

from jarvis_assets.documents.blocks import Amount
from jarvis_assets.documents.tables.headed import YEAR_END, Heading, Mark, Scope, Title
from jarvis_assets.financials.fiscal import SLACK_DAYS, FiscalCalendar, month_end, near
from jarvis_assets.financials.repeats import parts_of_totals, translations

Word = TypeVar("Word")
Cells = Sequence[Amount]
WIDEST = 24


@dataclass(frozen=True)
class Column:
    index: int
    end: date
    months: int | None
    """None if the heading gives only a day, and it closes no fiscal year."""
    scope: Scope | None = None
    restated: bool | None = None
    """True under 调整后 or "restated", False under 调整前, else None."""
    opening: bool = False
    """Dated 1 January: the year before's closing balance, after a change of accounting policy."""
    estimate: bool = False


@dataclass(frozen=True)
class Layout:
    width: int
    columns: tuple[Column, ...]
    growth: int | None = None
    """The column that prints the change from the second period to the first, in percent."""
    translated: bool = False
    """A further column repeats one of these in another currency."""


def layout_of(heading: Heading, rows: Sequence[Cells], calendar: FiscalCalendar, title: Title | None) -> Layout | None:
    widths = Counter(len(row) for row in rows if 1 < len(row) <= WIDEST)
    quarter = bool(title and title.quarter)
    for width, _ in sorted(widths.items(), key=lambda counted: (-counted[1], -counted[0]))[:3]:
        full = [row for row in rows if len(row) == width]
        # Before its amounts a row may have a note or a number of its caption, but not most rows a further amount.
        if sum(any(abs(cell.number) >= 100 for cell in row[:-width]) for row in rows) > max(2, len(full)):
            continue
        amounts, changes = _kinds(full, heading)
        growth = changes[-1] if changes and len(changes) <= 2 else None
        for repeats, translated in _repeats(full, amounts, title) if amounts and heading.kinds else ():
            for named in dict.fromkeys((tuple(amounts), tuple(index for index in amounts if index not in repeats))):
                for columns in _columns(heading, named, changes, calendar, quarter):
                    if actual := _actual(columns, repeats, calendar):
                        return Layout(width, actual, growth, translated)
    return None


def _repeats(rows: list[Cells], amounts: list[int], title: Title | None) -> Iterator[tuple[dict[int, int], bool]]:
    """The columns that may hold no period of their own, each with the one whose period it shares."""
    yield {}, False
    if 2 < len(amounts) <= (8 if title else 6) and (found := translations(rows[:16], amounts)):
        yield found, True
    if len(amounts) > 2 and title and (found := parts_of_totals(rows, amounts)):
        yield found, False


def _actual(columns: list[Column], repeats: dict[int, int], calendar: FiscalCalendar) -> tuple[Column, ...]:
    """Without repeats and estimates. Empty if two columns claim one period, or one a period still to come."""
    ends = {column.index: column.end for column in columns}
    kept = tuple(column for column in columns if column.index not in repeats and not column.estimate)
    fits = (
        all(ends[index] == ends[twin] for index, twin in repeats.items() if index in ends)
        and len({replace(column, index=0) for column in kept}) == len(kept)
        and all(column.end <= calendar.period_end + timedelta(days=SLACK_DAYS) for column in kept)
    )
    return kept if fits else ()


def _kinds(rows: list[Cells], heading: Heading) -> tuple[list[int], list[int]]:
    """The indexes of the amounts and of the changes."""
    # A row of ratios among amounts says nothing about which columns are percentages.
    sample = ([row for row in rows if not (row[0].percent or row[0].nil)] or rows)[:40]
    sizes = [median([abs(cell.number) for cell in column]) for column in zip(*sample, strict=True)]
    amounts: list[int] = []
    changes: list[int] = []
    for index, column in enumerate(zip(*sample, strict=True)):
        filled = [cell for cell in column if not cell.nil]
        if index == 0 and "note" in heading.kinds and _holds_notes(column, max(sizes)):
            continue
        if "change" in heading.kinds and _is_change(index, amounts, sample):
            changes.append(index)
        elif not sample[0][0].percent and amounts and _is_share(filled, sizes[index], max(sizes), heading):
            continue
        else:
            amounts.append(index)
    return amounts, changes


def _holds_notes(column: Cells, largest: Decimal) -> bool:
    """Notes are also numbered (9) or 2.1, which only their size tells from amounts."""
    small = all(0 < abs(cell.number) < 100 for cell in column)
    return small and (all(cell.bare for cell in column) or (len(column) > 2 and largest > 300))


def _is_share(filled: list[Amount], size: Decimal, largest: Decimal, heading: Heading) -> bool:
    hinted = bool(heading.kinds & {"share", "change"})
    if not filled:
        return hinted
    slight = size <= 100 and (largest >= 2000 * max(size, Decimal(5)) or filled[0].value == 100)
    return filled[0].percent or sum(cell.percent for cell in filled) > len(filled) / 2 or (hinted and slight)


def _is_change(index: int, amounts: list[int], rows: list[Cells]) -> bool:
    for new, old in permutations(amounts, 2):
        testable = [row for row in rows if row[index].value and row[new].value and row[old].value]
        hits = sum(
            _differs_by(row[new], row[old], row[index]) or grew_by(row[new], row[old], row[index]) for row in testable
        )
        if hits > len(testable) / 2:
            return True
    return False


def _differs_by(new: Amount, old: Amount, change: Amount) -> bool:
    difference = abs(new.number - old.number)
    return abs(difference - abs(change.number)) <= max(new.step, change.step)


def grew_by(new: Amount, old: Amount, change: Amount) -> bool:
    """Whether a printed growth rate fits in size, within the rounding of all three. Signs follow no one custom."""
    if new.value is None or not old.value or change.value is None:
        return False
    growth = abs((new.value - old.value) / old.value) * 100
    rounding = (new.step + old.step * abs(new.value / old.value)) * 50 / abs(old.value)
    return abs(growth - abs(change.value)) <= change.step + rounding


def _columns(
    heading: Heading, amounts: Sequence[int], changes: list[int], calendar: FiscalCalendar, quarter: bool
) -> Iterator[list[Column]]:
    """The ways to read the heading, the plainest first."""
    count = len(amounts)
    if pairs := min(heading.versions.count(True), heading.versions.count(False)):
        ahead = sum(index < changes[0] for index in amounts) if changes else count
        readings = [_versioned(_periods(heading, count - pairs, calendar, quarter), heading.versions, pairs, ahead)]
    else:
        readings = [_periods(heading, count, calendar, quarter)]
        if count == 4 and len(set(heading.scopes)) == 2:
            readings.append(_scoped(heading, calendar, quarter))
    for columns in filter(None, readings):
        latest = max(column.end for column in columns)
        if any(heading.versions) and not pairs:
            columns = [replace(column, restated=True if column.end < latest else None) for column in columns]
        yield [replace(column, index=index) for column, index in zip(columns, amounts, strict=False)]


def _versioned(periods: list[Column], versions: list[bool], pairs: int, ahead_of_change: int) -> list[Column]:
    """The comparatives, from the nearest on, each stand twice: before and after restatement."""
    order = (not versions[-1], versions[-1])
    first = 0 if len(periods) == pairs else 2 if ahead_of_change == 2 else 1
    twice = [number for number, period in enumerate(periods) if period.end < periods[0].end]
    if len(twice) != pairs:
        twice = list(range(first, first + pairs))
    if len(periods) <= twice[-1]:
        return []
    return [
        replace(period, restated=version)
        for number, period in enumerate(periods)
        for version in (order if number in twice else (None,))
    ]


def _scoped(heading: Heading, calendar: FiscalCalendar, quarter: bool) -> list[Column]:
    """The group and the parent side by side, under each period or each over both periods."""
    scopes = heading.scopes[-4:]
    each_named = scopes.count(Scope.PARENT) == scopes.count(Scope.CONSOLIDATED) == 2
    periods = _periods(heading, 4, calendar, quarter)
    if not periods and each_named:
        periods = [period for period in _periods(heading, 2, calendar, quarter) for _ in range(2)]
    order = list(dict.fromkeys(reversed(heading.scopes)))[::-1]
    spread = order * 2 if periods and periods[0].end == periods[1].end else _spread(order, 4)
    return [replace(period, scope=scope) for period, scope in zip(periods, spread, strict=False)]


def _periods(heading: Heading, count: int, calendar: FiscalCalendar, quarter: bool) -> list[Column]:
    if count < 1:
        return []
    years = heading.years
    if len(heading.quarters) == count == 4 and len(years) < 4 and calendar.months == 12:
        year = calendar.period_end.year
        return [Column(0, month_end(year, mark.month), 3) for mark in heading.quarters]
    # Years beyond the columns' own must stand on earlier lines, as a title's do.
    if len(years) == count or (len(years) > count > 1 and years[-count - 1][1] < years[-count][1]):
        return _dated(heading, count, calendar)
    if len(heading.relatives) >= count > 1 and len(years) < 2:
        return _relative(heading.relatives[-count:], calendar, quarter) if len(heading.relatives) <= count + 1 else []
    return []


def _spread(words: Sequence[Word], count: int) -> list[Word]:
    """The last words, each over an equal number of neighbouring columns."""
    used = next((size for size in range(min(len(words), count), 0, -1) if count % size == 0), 0)
    return [word for word in words[-used:] for _ in range(count // used)] if used else []


def _dated(heading: Heading, count: int, calendar: FiscalCalendar) -> list[Column]:
    first = len(heading.years) - count
    own = [heading.own_marks.get(first + offset) for offset in range(count)]
    marks: Sequence[Mark | None] = own
    if not all(own):
        # A full date above the columns is the title's, or a signature's. It dates only an interim report's years.
        above = {line for _, line in heading.years[:first]}
        loose = [mark for mark, line in zip(heading.marks, heading.mark_lines, strict=True) if line not in above]
        if not loose and not heading.lengths and calendar.months != 12:
            loose = [mark for mark in heading.marks[-1:] if mark.month == calendar.period_end.month]
        marks = _spread(loose, count) if loose and (len(loose) >= count or not any(own)) else own
    lengths = list(dict.fromkeys(reversed(heading.lengths)))[::-1]
    if len(heading.lengths) == count:
        lengths = heading.lengths
    elif lengths and count % len(lengths):
        return []
    spans: Sequence[int | None] = _spread(lengths, count) or [None] * count
    columns = [
        _column(year, mark, months, calendar)
        for (year, _), mark, months in zip(heading.years[first:], marks, spans, strict=True)
    ]
    if not all(columns):
        return []
    return [replace(column, estimate=at in heading.estimates) for at, column in enumerate(columns, first) if column]


def _column(year: int, mark: Mark | None, months: int | None, calendar: FiscalCalendar) -> Column | None:
    if mark is None and months not in (None, 12):
        return Column(0, calendar.earlier(calendar.period_end, 12 * (calendar.period_end.year - year)), months)
    if mark is None or mark is YEAR_END:
        return Column(0, calendar.year_end(year), 12)
    if not 1 <= mark.month <= 12 or not 1 <= (1 if mark.day is None else mark.day) <= month_end(year, mark.month).day:
        return None
    end = date(year, mark.month, mark.day) if mark.day else month_end(year, mark.month)
    if (mark.month, mark.day) == (1, 1) and not calendar.counts_weeks:
        return Column(0, end - timedelta(days=1), None, opening=True)
    closes_a_year = any(near(end, calendar.year_end(name)) for name in (year - 1, year, year + 1))
    if not mark.day and not mark.months and closes_a_year:
        end = min((calendar.year_end(name) for name in (year - 1, year, year + 1)), key=lambda day: abs(day - end))
    return Column(0, end, mark.months or months or (12 if closes_a_year and calendar.months else None))


def _relative(words: list[str], calendar: FiscalCalendar, quarter: bool) -> list[Column]:
    """本期 and 上期, 期末 and 期初. Beside 年初至报告期末, 本报告期 is the quarter alone."""
    columns: list[Column] = []
    beside_total = any(word.startswith(("年初至", "年初到")) for word in words)
    for word in words:
        if word.startswith(("年初至", "年初到")):
            columns.append(Column(0, calendar.period_end, calendar.months))
        elif word.endswith("初") or (word[0] in "上去" and word.endswith("末")):
            end = calendar.earlier(calendar.period_end, calendar.months or 12)
            columns.append(Column(0, end, None, opening=word.endswith("初")))
        elif word[0] in "上去":
            months = columns[-1].months if columns else calendar.months
            columns.append(Column(0, calendar.earlier(calendar.period_end, 12), months))
        else:
            months = None if word.endswith("末") else 3 if quarter or beside_total else calendar.months
            columns.append(Column(0, calendar.period_end, months))
    return columns
