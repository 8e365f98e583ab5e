"""A person's correction of a fact: checking what they typed, and putting it in the fact's place."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from jarvis_assets.core.dates import parse_date
from jarvis_assets.core.errors import InputError
from jarvis_assets.core.ids import content_id
from jarvis_assets.core.quantities import PERCENT, find_quantities
from jarvis_assets.core.records import Citation, Decision, Ruling
from jarvis_assets.core.text import fold_width
from jarvis_assets.tender.facts.readings import displayed
from jarvis_assets.tender.profile_records import Fact
from jarvis_assets.tender.wording import facts_file

LONGEST_TEXT = 200
# What a kind of fact may be measured in, the unit of a bare number, and an example for the message.
_MEASURES: dict[str, tuple[set[str], str | None, str]] = {
    "money": ({"CNY"}, "CNY", "an amount, such as 120万元"),
    "money_or_share": ({"CNY", PERCENT}, None, "an amount or a share, such as 2万元 or 5%"),
    "share": ({PERCENT}, PERCENT, "a share up to 100%, such as 30%"),
    "period": ({"day", "working_day", "month", "year"}, None, "a period, such as 30日, 10个工作日 or 2年"),
    "count": ({"person"}, "person", "a whole number, such as 5"),
}


@dataclass(frozen=True)
class Value:
    number: Decimal | None = None
    unit: str | None = None
    day: date | None = None
    word: str | None = None


def fact_key(name: str, lot: str | None) -> str:
    """What a correction carries over by: `budget`, or `budget@包1`."""
    return f"{name}@{lot}" if lot else name


def make_fact(case_id: str, name: str, lot: str | None, value: Value, citation: Citation | None) -> Fact:
    if value.number is not None:
        display = displayed(value.number, value.unit)
    else:
        choices = facts_file().facts[name].choices or {}
        display = value.day.isoformat() if value.day else choices.get(value.word or "", value.word or "")
    fact_id = content_id("tender", case_id, name, lot, display, value.word)
    return Fact(case_id=case_id, fact_id=fact_id, name=name, lot=lot, display=display, citation=citation, **vars(value))


def parse_correction(key: str, typed: str) -> Value:
    """The value that a person typed for the fact with this name or key. InputError says what would be accepted."""
    name, typed = key.partition("@")[0], fold_width(typed).strip()
    if (kind := facts_file().facts.get(name)) is None:
        raise InputError(f"{name[:60]!r} is not a fact; the facts are {', '.join(facts_file().facts)}")
    if kind.holds == "date":
        return Value(day=parse_date(typed))
    if kind.choices:
        spellings = {spelling: word for word, printed in kind.choices.items() for spelling in (word, printed)}
        if word := spellings.get({"是": "yes", "否": "no"}.get(typed, typed.lower())):
            return Value(word=word)
        raise InputError(f"{name} is one of {', '.join(spellings)}, not {typed[:60]!r}")
    if kind.holds == "text":
        if not 0 < len(typed) <= LONGEST_TEXT:
            raise InputError(f"{name} is text of 1 to {LONGEST_TEXT} characters")
        return Value(word=typed)
    return _measure(name, kind.holds, typed)


def corrected(facts: list[Fact], corrections: Sequence[Decision], case_id: str) -> list[Fact]:
    """The latest correction of a name and lot replaces every value read for it, and keeps the first one's place."""
    ordered = sorted(corrections, key=lambda decision: decision.decided_at)
    latest = {decision.subject_key: decision.value for decision in ordered if decision.ruling == Ruling.CORRECTED}
    for key, typed in latest.items():
        name, _, lot = key.partition("@")
        replaced = [fact for fact in facts if fact_key(fact.name, fact.lot) == key]
        citation = replaced[0].citation if replaced else None
        supplied = make_fact(case_id, name, lot or None, parse_correction(key, typed or ""), citation)
        facts = [*(fact for fact in facts if fact not in replaced), supplied.model_copy(update={"corrected": True})]
    return facts


def _measure(name: str, holds: str, typed: str) -> Value:
    units, bare, example = _MEASURES[holds]
    number_alone = typed.removesuffix("整").removesuffix("人").removesuffix("分")
    for found in find_quantities(number_alone):
        unit = found.unit or ("CNY" if found.power or (not found.value and "CNY" in units) else bare)
        whole = (found.start, found.end) == (0, len(number_alone))
        fits = (unit != PERCENT or found.value <= 100) and (unit != "person" or found.value == int(found.value))
        if whole and unit in units and 0 <= found.value < 10**15 and fits:
            return Value(found.value, unit)
    raise InputError(f"{name} is {example}, not {typed[:60]!r}")
