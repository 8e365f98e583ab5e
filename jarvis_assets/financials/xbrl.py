"""Figures that the filer tagged: inline XBRL in an HTML filing, and the SEC's company facts."""

import json
from collections import Counter, defaultdict
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.ids import digest_of
from jarvis_assets.documents.document import Document, Page, Tag
from jarvis_assets.financials.checks import checked
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.financials.records import Doubt, Figure, Filing, Financials, Unit
from jarvis_assets.financials.wording import worded
from resources.wording.messages import Message, about

TAXONOMIES = ("us-gaap", "ifrs-full")
# A proxy statement repeats net income in its pay table, now and then on the wrong scale.
_PROXY_FORMS = ("DEF", "PRE")

Period = tuple[str, date | None, date]


@cache
def _metrics_by_tag() -> dict[str, list[tuple[str, int]]]:
    tags = defaultdict(list)
    for name, metric in catalogue().metrics.items():
        for rank, tag in enumerate(metric.tags):
            tags[tag].append((name, rank))
    return dict(tags)


def _currency(unit: str, metric: str) -> str | None:
    """None if the unit is not the metric's kind."""
    currency, _, per = unit.partition("/")
    fits = bool(per) == (catalogue().metrics[metric].unit is Unit.PER_SHARE)
    return currency if fits and len(currency) == 3 and currency.isupper() else None


def _step(value: Decimal, unit: Unit) -> Decimal:
    """Company facts drop the precision, but statements are printed in units, thousands or millions."""
    if unit is Unit.PER_SHARE:
        return min(Decimal("0.01"), Decimal(1).scaleb(int(value.as_tuple().exponent)))
    return Decimal(next(step for step in (10**6, 10**5, 1000, 1) if step == 1 or (value and value % step == 0)))


def inline_figures(document: Document, filing: Filing) -> list[Figure]:
    candidates: dict[Period, list[tuple[tuple[int, Decimal, int], Figure]]] = defaultdict(list)
    usable = [
        (page, offset, tag)
        for page, offset, tag in document.tagged()
        if not tag.members and tag.concept.partition(":")[0] in TAXONOMIES
    ]
    # A statement is the page with the most tagged lines; a note repeats a few of them.
    weight = Counter(number for number, _ in {(page.number, tag.concept) for page, _, tag in usable})
    for page, offset, tag in usable:
        for metric, rank in _metrics_by_tag().get(tag.concept.partition(":")[2], ()):
            if figure := _inline_figure(tag, metric, page, offset, filing):
                order = (rank, figure.step, -weight[page.number])
                candidates[metric, figure.period_start, figure.period_end].append((order, figure))
    currency = _main_currency([figure for found in candidates.values() for _, figure in found])
    chosen = [[pair for pair in found if pair[1].currency == currency] for found in candidates.values()]
    return [min(found, key=lambda pair: pair[0])[1] for found in chosen if found]


def _inline_figure(tagged: Tag, metric: str, page: Page, offset: int, filing: Filing) -> Figure | None:
    currency, unit = _currency(tagged.unit, metric), catalogue().metrics[metric].unit
    try:
        start, end = date.fromisoformat(tagged.start) if tagged.start else None, date.fromisoformat(tagged.end)
    except ValueError:
        return None
    if not currency or catalogue().metrics[metric].instant != (start is None):
        return None
    return Figure(
        **filing.at(page, offset, offset + len(page.text[offset:].partition("\n")[0])),
        metric=metric,
        period_start=start,
        period_end=end,
        value=Decimal(tagged.value),
        unit=unit,
        currency=currency,
        step=_step(Decimal(tagged.value), unit),
        filed=filing.filed,
        checks=(f"tagged {tagged.concept}",),
    )


def _main_currency(figures: list[Figure]) -> str | None:
    """A foreign filer adds a convenience translation of its latest year into dollars."""
    counts = Counter(figure.currency for figure in figures)
    return counts.most_common(1)[0][0] if counts else None


def company_facts(content: bytes, name: str, as_of: date | None = None) -> Financials:
    """For each period the value filed last by `as_of`, with those it replaced.

    Periods come from each fact's own dates: `fy`, `fp` and `frame` describe the filing or the calendar.
    """
    try:
        document = json.loads(content, parse_float=Decimal)
        company = str(document.get("entityName") or name)
        reported = _reported(document["facts"], company, name, as_of)
    except (ValueError, RecursionError) as error:
        raise InputError(about(name, Message("file.bad_facts", why=str(error).splitlines()[0]))) from error
    except (KeyError, TypeError, AttributeError, ArithmeticError) as error:
        raise InputError(about(name, Message("file.not_facts"))) from error
    currency = _main_currency([figure for found in reported.values() for _, figure in found])
    histories = [[pair for pair in found if pair[1].currency == currency] for found in reported.values()]
    latest = _with_sole_owner([_latest(history) for history in histories if history])
    figures, doubts = checked(latest)
    last = max(figures, key=lambda figure: (figure.filed, figure.period_end, figure.months or 0), default=None)
    filing = Filing(file=name, digest=digest_of(content), company=company)
    if last is None:
        reason = worded("nothing_known", as_of=as_of) if as_of else worded("no_figures")
        return Financials(filings=(filing,), doubts=(Doubt(file=name, reason=reason),))
    filing = filing.model_copy(update={"period_end": last.period_end, "months": last.months, "filed": last.filed})
    return Financials(filings=(filing,), figures=tuple(figures), doubts=tuple(doubts))


def _reported(facts: Any, company: str, name: str, as_of: date | None) -> dict[Period, list[tuple[int, Figure]]]:
    reported: dict[Period, list[tuple[int, Figure]]] = defaultdict(list)
    concepts = [(tag, concept) for taxonomy in TAXONOMIES for tag, concept in facts.get(taxonomy, {}).items()]
    for tag, concept in concepts:
        for metric, rank in _metrics_by_tag().get(tag, ()):
            for unit, rows in concept["units"].items():
                for row in rows if _currency(unit, metric) else ():
                    figure = _fact(row, tag, metric, unit, company, name)
                    known = as_of is None or (figure.filed or as_of) <= as_of
                    fits = catalogue().metrics[metric].instant == (figure.period_start is None)
                    if known and fits and not str(row.get("form")).startswith(_PROXY_FORMS):
                        reported[metric, figure.period_start, figure.period_end].append((rank, figure))
    return reported


def _fact(row: dict[str, Any], tag: str, metric: str, unit: str, company: str, name: str) -> Figure:
    value, kind = Decimal(row["val"]), catalogue().metrics[metric].unit
    return Figure(
        company=company,
        metric=metric,
        period_start=date.fromisoformat(row["start"]) if row.get("start") else None,
        period_end=date.fromisoformat(row["end"]),
        value=value,
        unit=kind,
        currency=_currency(unit, metric),
        step=_step(value, kind),
        file=name,
        line=f"{tag} = {value:f} {unit}, {row.get('form')} {row.get('accn')} filed {row['filed']}",
        filed=date.fromisoformat(row["filed"]),
    )


def _latest(history: list[tuple[int, Figure]]) -> Figure:
    """Filers change tags over the years, so each filing speaks through the most preferred tag that it used."""
    by_filing: dict[date | None, tuple[int, Figure]] = {}
    for rank, figure in sorted(history, key=lambda pair: (pair[1].filed, pair[0])):
        by_filing.setdefault(figure.filed, (rank, figure))
    versions: list[Figure] = []
    for _, figure in by_filing.values():
        rounded = (
            versions and figure.step > versions[-1].step and abs(figure.value - versions[-1].value) <= figure.step / 2
        )
        if not versions or (figure.value != versions[-1].value and not rounded):
            versions.append(figure)
    *earlier, current = versions
    return current.model_copy(update={"restated": bool(earlier), "earlier": tuple(map(Figure.as_earlier, earlier))})


def _with_sole_owner(figures: list[Figure]) -> list[Figure]:
    """A company with no minority may tag only the whole profit, which is then its owners'."""
    metrics = {figure.metric for figure in figures}
    periods = {(figure.period_start, figure.period_end) for figure in figures if figure.metric == "net_income"}
    if metrics & {"minority_profit", "minority_interests"}:
        return figures
    wholes = (each for each in figures if each.metric == "net_profit")
    lone = (each for each in wholes if (each.period_start, each.period_end) not in periods)
    return figures + [figure.model_copy(update={"metric": "net_income"}) for figure in lone]
