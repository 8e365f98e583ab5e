"""One value for each metric and period, from the many tables of a filing that print it.

The statements come first. Any other table is believed only as far as it agrees with what is already known, which
keeps out segments, subsidiaries, pro forma figures and percentages that carry the same captions.
"""

from datetime import date

from jarvis_assets.documents.tables.headed import Scope
from jarvis_assets.financials.checks import agree, checked, doubt_about
from jarvis_assets.financials.classifying import Reading, Standing
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.financials.records import Doubt, Figure, Unit
from jarvis_assets.financials.statements import own_power
from jarvis_assets.financials.wording import worded

Key = tuple[Scope, str, int | None, date]
MOST_PAGES_NAMED = 3


def key_of(figure: Figure) -> Key:
    return figure.scope, figure.metric, figure.months, figure.period_end


def reconcile(readings: list[Reading], tagged: list[Figure]) -> tuple[list[Figure], list[Doubt], list[Reading]]:
    """The figures, the doubts, and the readings that were believed. The filer's own tags outrank all tables."""
    known = {key_of(figure): figure for figure in tagged}
    believed: list[Reading] = []
    disputes: dict[Key, Figure] = {}
    unread: list[Reading] = []
    for reading in sorted(readings, key=_order):
        if not reading.figures and reading.standing <= Standing.TITLED and not reading.of_parent:
            unread += [] if any(other.statement == reading.statement for other in believed) else [reading]
        elif _is_believable(reading, known, believed) and not any(_belied(reading, other, known) for other in unread):
            if reading.standing is Standing.OTHER:
                reading.figures = _without_new_lines(reading.figures, known, believed)
            believed.append(reading)
            _take(reading, known, disputes)
        elif reading.standing >= Standing.SUMMARY:
            # A bank's ratios stand in tables of their own, the first of which is the group's.
            ratios = [figure for figure in reading.figures if figure.unit is Unit.PERCENT]
            if all(agree(figure, known[key_of(figure)]) for figure in ratios if key_of(figure) in known):
                known = {key_of(figure): figure for figure in ratios} | known
    figures, doubts = checked(known.values())
    settled = []
    for figure in figures:
        kept, doubt = _settle(figure, disputes[key_of(figure)]) if key_of(figure) in disputes else (figure, None)
        settled += [kept] if kept else []
        doubts += [doubt] if doubt else []
    return settled, doubts, believed


def _order(reading: Reading) -> tuple[bool, int, int]:
    """Untitled statements go finest first: management's discussion repeats them in rounder numbers."""
    finest = min((figure.step for figure in reading.figures if figure.unit is Unit.MONEY), default=0)
    fineness = int(finest) * 1000 - len(reading.figures) if reading.standing is Standing.RECOGNIZED else 0
    return not reading.primary, reading.standing, fineness


def _belied(reading: Reading, unread: Reading, known: dict[Key, Figure]) -> bool:
    """A statement whose columns could not be dated still shows which numbers are the group's."""
    if reading.of_parent or reading.primary or sum(key_of(figure) in known for figure in reading.figures) > 1:
        return False
    printed = [
        {abs(cell.number) for cell in reading.cells(metric).values()}
        & {abs(cell.number) for cell in unread.rows[metric].row.amounts}
        for metric in reading.rows.keys() & unread.rows.keys()
    ]
    return unread.primary and not all(printed)


def _is_believable(reading: Reading, known: dict[Key, Figure], believed: list[Reading]) -> bool:
    verdicts = [agree(figure, known[key]) for figure in reading.figures if (key := key_of(figure)) in known]
    agreed, disputed = verdicts.count(True), verdicts.count(False)
    if reading.standing is Standing.SUMMARY:
        amounts = [reading.rows[figure.metric] for figure in reading.figures if figure.unit is Unit.MONEY]
        scaled = reading.table.power is not None or all(own_power(named) is not None for named in amounts)
        return agreed >= disputed and (scaled or agreed > 0)
    if reading.standing is Standing.OTHER:
        return not disputed and (
            agreed >= 2
            or (not believed and len(reading.rows) >= 4 and reading.table.power is not None and reading.page == 1)
        )
    if verdicts:
        return agreed > 3 * disputed
    # A second statement of a kind is the rest of the first only if it stands beside it.
    scopes = {figure.scope for figure in reading.figures}
    same = [
        other
        for other in believed
        if other.statement == reading.statement and scopes & {f.scope for f in other.figures}
    ]
    return bool(reading.figures) and (not same or any(abs(other.page - reading.page) <= 2 for other in same))


def _without_new_lines(figures: list[Figure], known: dict[Key, Figure], believed: list[Reading]) -> list[Figure]:
    """A line that the statement lacks is, in a table with no title, a measure of management's own."""
    read = {reading.statement for reading in believed if reading.primary}
    printed = {figure.metric for figure in known.values()}
    return [
        each for each in figures if each.metric in printed or catalogue().metrics[each.metric].statement not in read
    ]


def _take(reading: Reading, known: dict[Key, Figure], disputes: dict[Key, Figure]) -> None:
    for figure in reading.figures:
        key = key_of(figure)
        if key not in known:
            known[key] = figure
        elif agree(figure, known[key]):
            known[key] = _confirmed(known[key], figure)
        elif reading.standing is Standing.SUMMARY and key not in disputes and not _is_confirmed_elsewhere(known[key]):
            disputes[key] = figure


def _is_confirmed_elsewhere(figure: Figure) -> bool:
    return any(check.startswith("page ") for check in figure.checks)


def _confirmed(figure: Figure, other: Figure) -> Figure:
    pages = [check for check in figure.checks if check.startswith("page ")]
    again = [f"page {other.page} agrees"] if other.page != figure.page and len(pages) < MOST_PAGES_NAMED else []
    return figure.model_copy(
        update={
            "checks": tuple(dict.fromkeys((*figure.checks, *again, *other.checks))),
            "restated": figure.restated or bool(other.earlier),
            "earlier": figure.earlier or other.earlier,
        }
    )


def _settle(figure: Figure, summary: Figure) -> tuple[Figure | None, Doubt | None]:
    """The statement against the table of key figures."""
    if summary.restated and (summary.checks or not figure.checks):
        return summary.model_copy(update={"earlier": summary.earlier or (figure.as_earlier(),)}), None
    details = {
        "page": figure.page,
        "value": f"{figure.value:,f}",
        "other_page": summary.page,
        "other_value": f"{summary.value:,f}",
    }
    if figure.checks:
        return figure, doubt_about(figure, worded("summary_differs", check=figure.checks[0], **details))
    if summary.checks:
        return summary, None
    return None, doubt_about(figure, worded("tables_disagree", **details))
