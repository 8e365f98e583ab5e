"""Recomputes what an assertion states, and compares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from jarvis_assets.core.quantities import PERCENT, Quantity
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.verification.assertions import Assertion
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.evidence import Evidence
from jarvis_assets.verification.figures import combine, is_one_period
from jarvis_assets.verification.moves import fit_move
from jarvis_assets.verification.periods import When, period_label
from jarvis_assets.verification.records import Finding
from jarvis_assets.verification.roles import RATE_UNITS, Role
from jarvis_assets.verification.rounding import Fit, fit, in_unit, is_other_currency
from jarvis_assets.verification.subjects import listed_words
from jarvis_assets.verification.tokens import MOVES, SIGNS, Kind, stems
from jarvis_assets.verification.values import TIMES, Operation, Value, compound_growth, growth, share, subtract
from jarvis_assets.verification.wording import Wording


@dataclass(frozen=True)
class Comparison:
    verdict: Finding
    value: Value
    """The reading that decided; for an outdated statement, the one that holds now."""


def compare(assertion: Assertion, company: Company, evidence: Evidence, language: str) -> Comparison | None:
    """None if the files hold nothing to compare with. Any fair reading supports; only all of them contradict."""
    fits = [
        (value, outcome)
        for value in _readings(assertion, company, evidence, language)
        if (outcome := _fit(assertion, value)) is not None
        if not value.guessed or (outcome == Fit.AGREES and is_telling(assertion))
    ]
    current = [(value, outcome) for value, outcome in fits if not value.superseded]
    if not current:
        return None
    value, best = max(current, key=lambda pair: (pair[1], pair[0].firm))
    if best == Fit.AGREES:
        return Comparison(Finding.SUPPORTED, value)
    if first := next((old for old, outcome in fits if outcome == Fit.AGREES), None):
        return Comparison(Finding.OUTDATED, next((new for new, _ in current if new.series == first.series), value))
    return Comparison(Finding.CONTRADICTED if best == Fit.DIFFERS and value.firm else Finding.UNVERIFIABLE, value)


def is_telling(assertion: Assertion, digits: int = 3) -> bool:
    """Whether its number has so many digits that it would hardly agree with anything by chance."""
    quantity = assertion.number.quantity if assertion.number and assertion.number.hedge in (None, Kind.ABOUT) else None
    if not quantity:
        return False
    written = str(int(abs(quantity.value) / quantity.step))
    has_decimals = quantity.step < 10**quantity.power
    return len(written if has_decimals else written.rstrip("0")) >= digits


def _readings(assertion: Assertion, company: Company, evidence: Evidence, language: str) -> list[Value]:
    def at(whens: Sequence[When]) -> list[Value]:
        values = evidence.values(company, assertion.subjects, whens, language)
        if not assertion.whole:
            return values
        wholes = evidence.values(company, [assertion.whole], whens, language)
        return [value for value in combine(share, values, wholes) if is_one_period(value)]

    whens = [when.seen_from(company.now) for when in assertion.whens]
    currents = at(whens)
    if assertion.role == Role.LEVEL or not currents:
        return currents
    if assertion.rival:
        pairs = [(a, b) for a in currents for b in evidence.values(company, [assertion.rival], whens, language)]
    else:
        pairs = _pairs(currents, at([assertion.base.measured_from(whens[0])]))
    return [
        replace(value, ends=(current.amount, base.amount))
        for current, base in pairs
        for operation in _operations(assertion, current)
        if (value := operation(current, base))
    ]


def _pairs(currents: Sequence[Value], bases: Sequence[Value]) -> list[tuple[Value, Value]]:
    return [
        (current, base)
        for current in currents
        for base in bases
        if current.series == base.series and current.span and base.span
        if current.span.months == base.span.months and current.span.end > base.span.end
    ]


def _operations(assertion: Assertion, current: Value) -> Iterator[Operation]:
    if assertion.role == Role.COMPOUND:
        yield compound_growth
        return
    if assertion.sign and assertion.sign.kind in MOVES:
        yield subtract if assertion.sign.kind in (Kind.TURNED_POSITIVE, Kind.TURNED_NEGATIVE) else growth
        return
    unit = assertion.number.quantity.unit if assertion.number and assertion.number.quantity else None
    # "The margin rose 2%" is commonly said of two points.
    if unit not in (PERCENT, TIMES) or (unit == PERCENT and current.unit == PERCENT):
        yield subtract
    if unit in (PERCENT, TIMES):
        yield growth


def _direction(assertion: Assertion) -> int:
    if not assertion.sign:
        return 0
    subject = assertion.subjects[0]
    less_is_better = subject.negative or bool(set(stems(subject.text)) & listed_words("burdens"))
    judges = assertion.sign.kind in (Kind.BETTER, Kind.WORSE)
    return SIGNS[assertion.sign.kind] * (-1 if judges and less_is_better else 1)


def _fit(assertion: Assertion, value: Value) -> Fit | None:
    """None where the number and the value measure different things."""
    direction, number = _direction(assertion), assertion.number
    if assertion.sign and assertion.sign.kind in MOVES:
        return fit_move(assertion.sign.kind, assertion.sign.hedge, *value.ends) if value.ends else None
    if not number or not (quantity := number.quantity):
        return Fit.AGREES if value.amount * direction > 0 else Fit.DIFFERS
    if number.text.startswith("$") and value.unit in ("HKD", "AUD"):
        quantity = replace(quantity, unit=value.unit)
    if is_other_currency(quantity, value.unit):
        # A converted amount cannot be checked, but the same digits in another currency are wrong.
        return Fit.DIFFERS if fit(abs(quantity.value), quantity.step, None, abs(value.amount)) == Fit.AGREES else None
    if not (written := in_unit(quantity, value.unit)):
        return None
    amount, step = written
    if direction < 0:
        amount = -abs(amount)
    elif assertion.subjects[0].negative and assertion.role == Role.LEVEL and not assertion.whole:
        amount = abs(amount)  # "A loss of -5" is a loss of 5.
    outcome = fit(amount, step, number.hedge, value.amount, value.error)
    if outcome == Fit.AGREES and value.amount * amount < 0:
        return Fit.DIFFERS
    # "A change of 5%" may give the size alone, and a difference between two items always does.
    if outcome == Fit.DIFFERS and assertion.sign and not direction and fit(amount, step, None, -value.amount):
        return Fit.AGREES if assertion.rival and fit(amount, step, None, -value.amount) == Fit.AGREES else Fit.UNCLEAR
    return outcome or _fit_without_scale(quantity, amount, value)


def _fit_without_scale(quantity: Quantity, amount: Decimal, value: Value) -> Fit:
    """Where the statement or the table gives no unit, agreeing digits are no contradiction."""
    if quantity.unit is None and value.unit is None and not quantity.power and value.printed == amount:
        return Fit.AGREES  # A count, in a table of amounts in thousands.
    quotes_digits = not quantity.power and (quantity.unit is None or value.printed is not None)
    is_open = quantity.unit not in RATE_UNITS and (quotes_digits or value.unit_unknown)
    return Fit.UNCLEAR if is_open and _same_digits(amount, quantity.step, value) else Fit.DIFFERS


def _same_digits(amount: Decimal, step: Decimal, value: Value) -> bool:
    return any(fit(amount, step, None, value.amount.scaleb(power)) == Fit.AGREES for power in range(-9, 10) if power)


def other_period(assertion: Assertion, company: Company, evidence: Evidence, language: str) -> Comparison | None:
    """The period for which the assertion would hold."""
    spans = [span for metric in assertion.subjects[0].metrics for span in evidence.figures.spans(company, metric)]
    whens = [When(span.end.year, span.end.month, span.end.day, span.months or None) for span in spans]
    whens = whens or [When(years_back=back).seen_from(company.now) for back in (1, 2)]
    found = (compare(replace(assertion, whens=(when,)), company, evidence, language) for when in reversed(whens))
    return next((each for each in found if each and each.verdict == Finding.SUPPORTED), None)


def likely_slip(assertion: Assertion, value: Value, company: Company, evidence: Evidence, say: Wording) -> str:
    """How a contradicted number probably came about, or nothing."""
    if not assertion.number or not (quantity := assertion.number.quantity):
        return "" if assertion.sign and assertion.sign.kind in MOVES else say("other_direction")
    if assertion.number.hedge in (Kind.OVER, Kind.UNDER):
        return ""
    amount = abs(quantity.value)
    if fit(amount, quantity.step, None, abs(value.amount)) == Fit.AGREES:
        return say("other_unit" if is_other_currency(quantity, value.unit) else "other_direction")
    if not is_telling(assertion) or assertion.role != Role.LEVEL:
        return ""
    if _same_digits(quantity.value, quantity.step, value):
        return say("other_unit")
    if (found := other_period(assertion, company, evidence, say.language)) and found.value.span:
        return say("other_period", period=period_label(found.value.span))
    when = assertion.whens[0].seen_from(company.now)
    for metric, named in catalogue().metrics.items():
        others = evidence.figures.values(company, metric, when, say.language)
        if any(_fit(assertion, other) == Fit.AGREES for other in others):
            return say("other_metric", metric=named.title(say.language))
    return ""
