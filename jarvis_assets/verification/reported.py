"""The segments, operating measures and guidance that `jarvis figures` reads, as series."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from jarvis_assets.core.quantities import PERCENT
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.financials.records import Financials, Guidance, Printed, Segment, Unit
from jarvis_assets.retrieval.terms import has_han
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.lexicon import Lexicon
from jarvis_assets.verification.records import Proof
from jarvis_assets.verification.series import Aspect, Entry, Series, Standing
from jarvis_assets.verification.subjects import words_of
from jarvis_assets.verification.values import POINTS


def reported_series(financials: Financials, company: Company, lexicon: Lexicon) -> Iterator[Series]:
    def series(record: Printed, name: str, entries: list[Entry], family: object = None) -> Series:
        label = words_of(lexicon.label(name))
        place = Proof(file=record.file, page=record.page, quote=record.line, from_ocr=record.from_ocr)
        standing = Standing.STATEMENT if isinstance(record, Segment) else Standing.TABLE
        return Series(name, label, entries, place, (family, label), standing, family=family)

    for segment in (each for each in financials.segments if each.company == company.name):
        for metric, entries in _of_segment(segment, company).items():
            title = catalogue().named(metric).title("zh" if has_han(segment.name) else "en")
            yield series(segment, f"{segment.name}, {title}", entries, (segment.file, segment.breakdown, metric))
    for measure in (each for each in financials.measures if each.company == company.name):
        unit = measure.currency or (PERCENT if measure.unit == PERCENT else None)
        level = replace(_entry(measure, company, measure.value, unit), step=measure.step)
        yield series(measure, measure.name, [level, *_change(level, company, measure.growth_pct, PERCENT)])
    for guidance in (each for each in financials.guidance if each.company == company.name):
        yield replace(series(guidance, guidance.name, _of_guidance(guidance, company)), guided=True)


def _entry(record: Printed, company: Company, amount: Decimal, unit: str | None) -> Entry:
    step = Decimal(1).scaleb(int((amount if unit in (PERCENT, POINTS) else amount.normalize()).as_tuple().exponent))
    return Entry(amount, unit, step, company.span(record.period_end, record.months or 0))


def _change(level: Entry, company: Company, amount: Decimal | None, unit: str) -> list[Entry]:
    if amount is None:
        return []
    step = Decimal(1).scaleb(int(amount.as_tuple().exponent))
    return [Entry(amount, unit, step, level.span, Aspect.CHANGE, company.year_before(level.span))]


def _of_segment(segment: Segment, company: Company) -> dict[str, list[Entry]]:
    measures = (
        ("revenue", segment.revenue, segment.currency, segment.growth_pct, PERCENT),
        ("cost_of_revenue", segment.cost, segment.currency, None, PERCENT),
        ("operating_profit", segment.operating_profit, segment.currency, None, PERCENT),
        ("gross_margin", segment.gross_margin_pct, PERCENT, segment.margin_change_points, POINTS),
    )
    found = {}
    for metric, amount, unit, change, change_unit in measures:
        if amount is not None:
            level = _entry(segment, company, amount, unit)
            found[metric] = [level, *_change(level, company, change, change_unit)]
    return found


def _of_guidance(guidance: Guidance, company: Company) -> list[Entry]:
    """An open-ended target, such as "at least 5", is left to its sentence."""
    if guidance.low is None or guidance.high is None:
        return []
    unit = PERCENT if guidance.growth or guidance.unit == Unit.PERCENT else guidance.currency
    entry = _entry(guidance, company, guidance.low, unit)
    entry = replace(entry, upper=guidance.high if guidance.high != guidance.low else None)
    return [replace(entry, aspect=Aspect.CHANGE, base=company.year_before(entry.span)) if guidance.growth else entry]
