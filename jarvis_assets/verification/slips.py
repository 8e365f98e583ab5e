"""How a wrong number probably came about: another period, metric, unit or direction."""

from dataclasses import replace

from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.verification.assertions import Assertion
from jarvis_assets.verification.comparing import (
    Comparison,
    compare,
    fit_value,
    is_same_size,
    is_telling,
    same_digits,
    takes_points_for_percent,
)
from jarvis_assets.verification.lookup import Lookup
from jarvis_assets.verification.periods import When, period_label
from jarvis_assets.verification.records import Finding
from jarvis_assets.verification.roles import Role
from jarvis_assets.verification.rounding import Fit
from jarvis_assets.verification.tokens import MOVES, Kind
from jarvis_assets.verification.values import Value, are_other_currencies
from jarvis_assets.verification.wording import Wording


def other_period(assertion: Assertion, lookup: Lookup) -> Comparison | None:
    """The period for which the assertion would hold."""
    spans = [
        span
        for metric in assertion.subjects[0].metrics
        for span in lookup.evidence.figures.spans(lookup.company, metric)
    ]
    whens = [When(span.end.year, span.end.month, span.end.day, span.months or None) for span in spans]
    whens = whens or [When(years_back=back).seen_from(lookup.company.now) for back in (1, 2)]
    found = (compare(replace(assertion, whens=(when,)), lookup) for when in reversed(whens))
    return next((each for each in found if each and each.verdict == Finding.SUPPORTED), None)


def likely_slip(assertion: Assertion, value: Value, lookup: Lookup, say: Wording) -> str:
    """How a contradicted number probably came about, or nothing."""
    if not assertion.number or not (quantity := assertion.number.quantity):
        return "" if assertion.sign and assertion.sign.kind in MOVES else say("other_direction")
    if assertion.number.hedge in (Kind.OVER, Kind.UNDER):
        return ""
    if takes_points_for_percent(quantity, value):
        return say("points_as_percent")
    if is_same_size(quantity, value):
        return say("other_unit" if are_other_currencies(quantity.unit, value.unit) else "other_direction")
    if not is_telling(assertion) or assertion.role != Role.LEVEL:
        return ""
    if same_digits(quantity.value, quantity.step, value):
        return say("other_unit")
    if (found := other_period(assertion, lookup)) and found.value.span:
        return say("other_period", period=period_label(found.value.span))
    when = assertion.whens[0].seen_from(lookup.company.now)
    for metric, named in catalogue().metrics.items():
        others = lookup.evidence.figures.values(lookup.company, metric, when, say.language)
        if any(fit_value(assertion, other) == Fit.AGREES for other in others):
            return say("other_metric", metric=named.title(say.language))
    return ""
