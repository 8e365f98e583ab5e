"""Recomputes what an assertion states, and compares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from jarvis_assets.core.quantities import PERCENT, Quantity
from jarvis_assets.financials.currencies import DOLLARS
from jarvis_assets.verification.assertions import Assertion
from jarvis_assets.verification.lookup import Lookup
from jarvis_assets.verification.moves import fit_move
from jarvis_assets.verification.periods import When
from jarvis_assets.verification.records import Finding
from jarvis_assets.verification.roles import RATE_UNITS, Role
from jarvis_assets.verification.rounding import Fit, fit, in_unit
from jarvis_assets.verification.subjects import listed_words
from jarvis_assets.verification.tokens import MOVES, SIGNS, Kind, stems
from jarvis_assets.verification.values import (
    POINTS,
    SOME_DOLLAR,
    TIMES,
    Operation,
    Value,
    are_other_currencies,
    compound_growth,
    growth,
    subtract,
)

_LARGEST_STRAY = 100
_FEW_READINGS = 4
"""Among so few, two digits would hardly agree by chance."""


@dataclass(frozen=True)
class Comparison:
    verdict: Finding
    value: Value
    """The reading that decided; for an outdated statement, the one that holds now."""


def compare(assertion: Assertion, lookup: Lookup, others: Sequence[Assertion] = ()) -> Comparison | None:
    """None if the files hold nothing to compare with. `others` are what its clause says of the same subject."""
    readings = _in_money(assertion, _readings(assertion, lookup), lookup.company.currency)
    found = _decide(assertion, readings, others)
    is_plain_change = assertion.role == Role.CHANGE and not (assertion.rival or assertion.whole)
    if (found and found.verdict == Finding.SUPPORTED) or not is_plain_change or len(assertion.subjects) > 1:
        return found
    when = assertion.whens[0].seen_from(lookup.company.now)
    printed = lookup.changes(assertion.subjects[0], when, assertion.base.measured_from(when))
    return found if found and found.verdict == Finding.OUTDATED else _decide(assertion, readings + printed, others)


def _in_money(assertion: Assertion, readings: Sequence[Value], reporting: str | None) -> list[Value]:
    """An amount printed without a sign is in the reporting currency. If that is unknown, it bears out no other."""
    number = assertion.number
    if not (number and number.quantity and (number.quantity.unit or "").isupper()):
        return list(readings)
    is_bare = number.is_bare_dollar or number.quantity.unit == "CNY"
    return [replace(value, unit=value.unit or reporting) for value in readings if value.unit or reporting or is_bare]


def _decide(assertion: Assertion, readings: Sequence[Value], others: Sequence[Assertion]) -> Comparison | None:
    """Any fair reading supports; only all of them contradict."""
    fitted = [(value, outcome) for value in readings if (outcome := fit_value(assertion, value)) is not None]
    fitted = _borne_out(assertion, fitted, others)
    digits = 2 if len({value.amount for value, _ in fitted}) <= _FEW_READINGS else 3
    fits: list[tuple[Value, Fit]] = []
    for value, outcome in fitted:
        is_named = any(_is_among(each, value.own) for each in (assertion, *others))
        if value.outranked:
            fits += [(value, Fit.UNCLEAR)] if outcome == Fit.AGREES else []
        elif is_named or (not value.firm and _is_among(assertion, value.beside)):
            # The statement's own numbers show which row it has in mind.
            fits.append((replace(value, firm=not any(proof.from_ocr for _, proof in value.inputs)), outcome))
        elif not value.guessed or (outcome == Fit.AGREES and is_telling(assertion, digits)):
            fits.append((value, outcome))
    current = [(value, outcome) for value, outcome in fits if not value.superseded]
    if not current:
        return None
    value, best = max(current, key=lambda pair: (pair[1], pair[0].firm))
    if best == Fit.AGREES:
        return Comparison(Finding.SUPPORTED, value)
    if first := next((old for old, outcome in fits if outcome == Fit.AGREES), None):
        return Comparison(Finding.OUTDATED, next((new for new, _ in current if new.series == first.series), value))
    return Comparison(Finding.CONTRADICTED if best == Fit.DIFFERS and value.firm else Finding.UNVERIFIABLE, value)


def _borne_out(
    assertion: Assertion, fitted: Sequence[tuple[Value, Fit]], others: Sequence[Assertion]
) -> list[tuple[Value, Fit]]:
    """A change must be that of the level stated beside it. A bare direction must hold in every row of that name."""
    levels = [each for each in others if each.role == Role.LEVEL and each.number and each.whens == assertion.whens]
    own = [
        (value, outcome)
        for value, outcome in fitted
        if not value.ends or all(fit_value(level, value.ends[0]) in (Fit.AGREES, Fit.UNCLEAR) for level in levels)
    ]
    # Where no row has that level, the level is what is wrong, and the change is judged on its own.
    if any(value.ends for value, _ in own) or any(value.ends and value.ends[0].amount < 0 for value, _ in fitted):
        fitted = own
    sure = {outcome for value, outcome in own if not (value.guessed or value.outranked or value.superseded)}
    is_split = not assertion.number and {Fit.AGREES, Fit.DIFFERS} <= sure
    return [(value, Fit.UNCLEAR if is_split else outcome) for value, outcome in fitted]


def _is_among(assertion: Assertion, sizes: frozenset[Decimal]) -> bool:
    quantity = assertion.number.quantity if assertion.number and is_telling(assertion) else None
    return quantity is not None and any(abs(abs(quantity.value) - size) <= quantity.step / 2 for size in sizes)


def is_telling(assertion: Assertion, digits: int = 3) -> bool:
    """Whether its number has so many digits that it would hardly agree with anything by chance."""
    quantity = assertion.number.quantity if assertion.number and assertion.number.hedge in (None, Kind.ABOUT) else None
    if not quantity:
        return False
    written = str(int(abs(quantity.value) / quantity.step))
    has_decimals = quantity.step < 10**quantity.power
    return len(written if has_decimals else written.rstrip("0")) >= digits


def _readings(assertion: Assertion, lookup: Lookup) -> list[Value]:
    def at(whens: Sequence[When]) -> list[Value]:
        if assertion.whole:
            return lookup.shares(assertion.subjects, assertion.whole, whens)
        return lookup.total(assertion.subjects, whens)

    whens = [when.seen_from(lookup.company.now) for when in assertion.whens]
    currents = at(whens)
    if assertion.role == Role.LEVEL or not currents:
        return currents
    if not assertion.number and currents[0].unit == PERCENT:  # "Gross margin rose" is not said of the amount.
        currents = [value for value in currents if value.unit == PERCENT]
    if assertion.rival:
        pairs = [(a, b) for a in currents for b in lookup.total([assertion.rival], whens)]
    else:
        pairs = _pairs(currents, at([assertion.base.measured_from(whens[0])]))
    return [
        replace(value, ends=(current, base))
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
        yield subtract if assertion.sign.kind in (Kind.TURNED, Kind.TURNED_POSITIVE, Kind.TURNED_NEGATIVE) else growth
        return
    unit = assertion.number.quantity.unit if assertion.number and assertion.number.quantity else None
    # For a rate, the difference in points is kept so that "fell 2%" can be seen to mistake it.
    if unit not in (PERCENT, TIMES) or current.unit == unit:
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


def fit_value(assertion: Assertion, value: Value) -> Fit | None:
    """None where the number and the value measure different things."""
    direction, number = _direction(assertion), assertion.number
    if assertion.sign and assertion.sign.kind in MOVES:
        return value.ends and fit_move(assertion.sign.kind, assertion.sign.hedge, *(end.amount for end in value.ends))
    if not number or not (quantity := number.quantity):
        return Fit.AGREES if value.amount * direction > 0 else Fit.DIFFERS
    if number.is_bare_dollar and value.unit in (*DOLLARS, SOME_DOLLAR):
        quantity = replace(quantity, unit=value.unit)
    if value.unit == SOME_DOLLAR and quantity.unit in DOLLARS:
        return None
    if are_other_currencies(quantity.unit, value.unit):
        # A converted amount cannot be checked, but the same digits in another currency are wrong.
        return Fit.DIFFERS if is_same_size(quantity, value) else None
    if not (written := in_unit(quantity, value.unit)):
        return Fit.DIFFERS if takes_points_for_percent(quantity, value) else None
    if (
        not (quantity.unit or quantity.power)
        and abs(quantity.value) < _LARGEST_STRAY < abs(value.amount) / _LARGEST_STRAY
    ):
        return None  # A day, a rank or a count is no account of an amount.
    amount, step = written
    if number.upper or value.upper is not None:
        return _fit_range(assertion, number.upper, value, amount, step)
    if direction < 0:
        amount = -abs(amount)
    elif (assertion.subjects[0].negative or value.unsigned) and assertion.role == Role.LEVEL and not assertion.whole:
        amount = abs(amount)  # "A loss of -5" is a loss of 5.
    outcome = fit(amount, step, number.hedge, value.amount, value.error)
    if outcome == Fit.AGREES and value.amount * amount < 0:
        return Fit.DIFFERS
    # "A change of 5%" may give the size alone, and a difference between two items always does.
    if outcome == Fit.DIFFERS and assertion.sign and not direction and fit(amount, step, None, -value.amount):
        return Fit.AGREES if assertion.rival and fit(amount, step, None, -value.amount) == Fit.AGREES else Fit.UNCLEAR
    return outcome or _fit_without_scale(quantity, amount, value)


def is_same_size(quantity: Quantity, value: Value) -> bool:
    return fit(abs(quantity.value), quantity.step, None, abs(value.amount)) == Fit.AGREES


def takes_points_for_percent(quantity: Quantity, value: Value) -> bool:
    return (quantity.unit, value.unit) == (PERCENT, POINTS) and is_same_size(quantity, value)


def _fit_range(assertion: Assertion, upper: Quantity | None, value: Value, low: Decimal, step: Decimal) -> Fit:
    """Both ends must agree. A single number within a range, or a range around one, settles nothing."""
    if upper and value.upper is not None:
        if _direction(assertion) * value.amount < 0:
            return Fit.DIFFERS
        return min(fit(low, step, None, abs(value.amount)), fit(upper.value, upper.step, None, abs(value.upper)))
    ours, theirs = (low, upper.value if upper else low), (abs(value.amount), abs(value.upper or value.amount))
    return Fit.UNCLEAR if ours[0] - step <= theirs[1] and theirs[0] <= ours[1] + step else Fit.DIFFERS


def _fit_without_scale(quantity: Quantity, amount: Decimal, value: Value) -> Fit:
    """Where the statement or the table gives no unit, agreeing digits are no contradiction."""
    if quantity.unit is None and value.unit is None and not quantity.power and value.printed == amount:
        return Fit.AGREES  # A count, in a table of amounts in thousands.
    quotes_digits = not quantity.power and (quantity.unit is None or value.printed is not None)
    is_open = quantity.unit not in RATE_UNITS and (quotes_digits or value.unit_unknown)
    return Fit.UNCLEAR if is_open and same_digits(amount, quantity.step, value) else Fit.DIFFERS


def same_digits(amount: Decimal, step: Decimal, value: Value) -> bool:
    return any(fit(amount, step, None, value.amount.scaleb(power)) == Fit.AGREES for power in range(-9, 10) if power)
