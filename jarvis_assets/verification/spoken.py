"""The numbers in a sentence of the files, as series."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from jarvis_assets.verification.assertions import Assertion
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.matching import Said
from jarvis_assets.verification.outlook import looks_ahead
from jarvis_assets.verification.periods import When
from jarvis_assets.verification.roles import Role
from jarvis_assets.verification.rounding import in_unit
from jarvis_assets.verification.series import Aspect, Entry, Series, Standing
from jarvis_assets.verification.subjects import Subject, listed_words
from jarvis_assets.verification.tokens import SIGNS, Kind
from jarvis_assets.verification.values import POINTS


def series_in(
    sentence: Sequence[Said], company: Company, heading: frozenset[str], glosses: frozenset[str]
) -> Iterator[Series]:
    """One for each subject. A sentence that supposes something gives none."""
    if not sentence or sentence[0].around & listed_words("modals"):
        return
    proof = sentence[0].proof
    is_dated = any(clause.has(Kind.PERIOD) for clause in sentence[0].sentence)
    is_ahead = looks_ahead(proof.quote)
    found: dict[tuple[Subject, Subject | None, bool], list[tuple[Said, Entry]]] = defaultdict(list)
    for said in sentence:
        guided = is_ahead and (not is_dated or any(company.is_future(each.whens[0]) for each in said.assertions))
        for each in said.assertions:
            dated = replace(each, whens=(company.next_year,)) if guided and not is_dated else each
            if entry := _entry(dated, company):
                found[each.subjects[0], each.whole, guided].append((said, replace(entry, assumed=not is_dated)))
    for (subject, whole, guided), entries in found.items():
        said, implied = entries[0][0], subject.implied or subject
        named = implied if subject.metrics else subject
        label = named.words - listed_words("forward") if guided else named.words
        of_what = whole.words if whole else frozenset()
        yield Series(
            name=" ".join(named.text.split()),
            label=label,
            entries=[entry for _, entry in entries],
            place=proof,
            key=(proof.quote, label),
            standing=Standing.PROSE,
            section=heading,
            whole=of_what,
            owner=frozenset() if subject.names_part else _segment_before(said, sentence),
            caption=(said.leading - said.rivals - of_what) | glosses | implied.words,
            family=proof.quote,
            signed_by=subject.plain,
            guided=guided,
        )


def _segment_before(said: Said, sentence: Sequence[Said]) -> frozenset[str]:
    """A sentence that has turned to a segment goes on about it."""
    subjects = [subject for each in sentence[: sentence.index(said)] for subject in each.context.subjects]
    named = next((subject for subject in reversed(subjects) if subject.names_part), None)
    return named.without_metric().words - listed_words("optional") if named else frozenset()


def _entry(assertion: Assertion, company: Company) -> Entry | None:
    number, when = assertion.number, assertion.whens[0].seen_from(company.now)
    is_simple = len(assertion.subjects) == len(assertion.whens) == 1 and not assertion.rival
    if not (is_simple and number and number.quantity and (span := company.span_of(when))):
        return None
    if number.hedge in (Kind.OVER, Kind.UNDER, Kind.NEARLY) or assertion.role == Role.COMPOUND:
        return None
    quantity = number.quantity
    unit = POINTS if quantity.unit == "basis_point" else quantity.unit
    amount, step = in_unit(quantity, unit) or (quantity.value, quantity.step)
    if number.hedge == Kind.ABOUT:
        step = 2 * max(step, Decimal(1).scaleb(int(amount.normalize().as_tuple().exponent)))
    entry = Entry(
        amount,
        company.dollar if number.is_bare_dollar else unit,
        step,
        replace(span, months=None) if when.day and not when.months else span,
        Aspect.SHARE if assertion.whole else Aspect.LEVEL,
        upper=number.upper.value if number.upper else None,
        parent=assertion.subjects[0].parent,
    )
    if assertion.role == Role.LEVEL:
        return entry
    judges = assertion.sign and assertion.sign.kind in (Kind.BETTER, Kind.WORSE, Kind.CHANGE)
    if assertion.whole or judges:
        return None
    falls = assertion.sign and SIGNS[assertion.sign.kind] < 0
    base: When = assertion.base.measured_from(when)
    return replace(entry, amount=-abs(amount) if falls else amount, aspect=Aspect.CHANGE, base=company.span_of(base))
