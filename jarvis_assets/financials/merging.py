"""Several filings as one history for each company, as it was known on a day."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import TypeVar

from jarvis_assets.core.text import plain
from jarvis_assets.documents.tables.folding import folded
from jarvis_assets.financials.checks import agree, doubt_about
from jarvis_assets.financials.fiscal import near
from jarvis_assets.financials.records import Doubt, Figure, Filing, Financials, Printed
from jarvis_assets.financials.wording import worded

Item = TypeVar("Item", bound=Printed)
DEADLINE_DAYS = {12: 120, 6: 92}
QUARTERLY_DEADLINE_DAYS = 45
"""The longest that the exchanges allow for a report, taken as the date of one that bears none."""
_LISTED = ("segments", "one_offs", "lines", "measures", "guidance")
_LEGAL_FORM = re.compile(
    r"(?i)^the |\b(?:inc|corp|corporation|company|co|ltd|limited|plc|llc|incorporated)\b|(?:股份)?有限(?:责任)?公司"
)


def company_key(name: str) -> str:
    return plain(_LEGAL_FORM.sub("", folded(name))) or name


def known_by(filing: Filing) -> date | None:
    """The day it was signed or, failing that, the last on which it could lawfully have come out."""
    if filing.filed or not filing.period_end:
        return filing.filed
    return filing.period_end + timedelta(days=DEADLINE_DAYS.get(filing.months or 0, QUARTERLY_DEADLINE_DAYS))


def merge(parts: Iterable[Financials], as_of: date | None = None) -> Financials:
    """Each part is one file's. A later filing's value replaces an earlier one's, which is kept beside it."""
    unique = {part.filings[0].digest: part for part in parts}.values()
    ordered = sorted(unique, key=lambda part: known_by(part.filings[0]) or date.min)
    late = [doubt for part in ordered if as_of and (doubt := _too_late(part.filings[0], as_of))]
    current = [part for part in ordered if not (as_of and _too_late(part.filings[0], as_of))]
    names = {company_key(part.filings[0].company): part.filings[0].company for part in current}
    current = [renamed(part, names[company_key(part.filings[0].company)]) for part in current]
    figures, conflicts = _latest([(figure, part.filings[0]) for part in current for figure in part.figures])
    parents, _ = _latest([(figure, part.filings[0]) for part in current for figure in part.parent_figures])
    return Financials(
        filings=tuple(part.filings[0] for part in current),
        figures=tuple(figures),
        parent_figures=tuple(parents),
        **{kind: _from_last_file([getattr(part, kind) for part in current]) for kind in _LISTED},
        doubts=(*late, *(doubt for part in current for doubt in part.doubts), *conflicts),
    )


def renamed(part: Financials, company: str) -> Financials:
    if part.filings[0].company == company:
        return part
    kinds = ("filings", "figures", "parent_figures", *_LISTED)
    return part.model_copy(
        update={
            kind: tuple(item.model_copy(update={"company": company}) for item in getattr(part, kind)) for kind in kinds
        }
    )


def _too_late(filing: Filing, as_of: date) -> Doubt | None:
    if (known_by(filing) or as_of) <= as_of:
        return None
    reason = worded(
        "filed_later" if filing.filed else "undated", filed=filing.filed, period_end=filing.period_end, as_of=as_of
    )
    return Doubt(file=filing.file, reason=reason)


def _latest(found: Sequence[tuple[Figure, Filing]]) -> tuple[list[Figure], list[Doubt]]:
    series: dict[tuple[str, str, int | None], list[tuple[Figure, Filing]]] = defaultdict(list)
    for figure, filing in found:
        series[figure.company, figure.metric, figure.months].append((figure, filing))
    figures, doubts = [], []
    for history in series.values():
        for versions in _by_period(history):
            versions.sort(key=_when)
            (before, earlier_filing), (last, filing) = versions[-2:] if len(versions) > 1 else versions * 2
            undated = not (before.filed and last.filed) and earlier_filing.period_end == filing.period_end
            if (
                before.file != last.file
                and (undated or before.filed == last.filed is not None)
                and not agree(before, last)
            ):
                values = {"value": f"{before.value:,f}", "other_value": f"{last.value:,f}"}
                doubts.append(
                    doubt_about(last, worded("files_disagree", file=before.file, other_file=last.file, **values))
                )
            else:
                figures.append(_with_history([figure for figure, _ in versions]))
    figures.sort(key=lambda each: (each.company, each.metric, -each.period_end.toordinal(), -(each.months or 0)))
    return figures, doubts


def _when(version: tuple[Figure, Filing]) -> date:
    return version[0].filed or known_by(version[1]) or date.min


def _by_period(history: list[tuple[Figure, Filing]]) -> list[list[tuple[Figure, Filing]]]:
    """A year that one file dates exactly and another only by its name is one period."""
    groups: list[list[tuple[Figure, Filing]]] = []
    for version in sorted(history, key=lambda version: version[0].period_end):
        if groups and near(groups[-1][0][0].period_end, version[0].period_end):
            groups[-1].append(version)
        else:
            groups.append([version])
    return groups


def _with_history(versions: list[Figure]) -> Figure:
    current = versions[0]
    for figure in versions[1:]:
        if figure.currency != current.currency and figure.currency and current.currency:
            current = figure
        elif not agree(figure, current):
            history = {old.value: old for old in (*figure.earlier, *current.earlier, current.as_earlier())}
            history.pop(figure.value, None)
            current = figure.model_copy(update={"restated": True, "earlier": tuple(history.values())})
        elif figure.step <= current.step and (figure.page or not current.page):
            current = figure.model_copy(
                update={"restated": figure.restated or current.restated, "earlier": figure.earlier or current.earlier}
            )
    return current


def _from_last_file(files: Sequence[Sequence[Item]]) -> tuple[Item, ...]:
    """Segments are redrawn over the years, so each period is taken whole from the last filing that has it."""
    last = {(item.company, item.months, item.period_end): index for index, items in enumerate(files) for item in items}
    return tuple(
        item
        for index, items in enumerate(files)
        for item in items
        if last[item.company, item.months, item.period_end] == index
    )
