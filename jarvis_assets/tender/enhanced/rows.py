"""A model's readings as requirements that code has verified, and what the rules make of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from jarvis_assets.core.sentences import Span
from jarvis_assets.tender.adjudication import challenge_points
from jarvis_assets.tender.enhanced.guards import Discarded
from jarvis_assets.tender.enhanced.replies import Reading
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import tidy
from jarvis_assets.tender.points import raise_review_points
from jarvis_assets.tender.requirements.phrases import Amount, Parse, points_of
from jarvis_assets.tender.requirements.records import TRAIT, UNKNOWN, Consequence, Ground, Origin, Requirement
from jarvis_assets.tender.review import Review
from jarvis_assets.tender.review_records import BINDING_ROLES, ReviewPoint
from jarvis_assets.tender.rule_files import Scope
from jarvis_assets.tender.sentences import Sentence

_BEYOND_THE_CLAUSE = (Scope.PROJECT, Scope.PROCEDURE, Scope.DOCUMENT)
_SHORTEST_WORDS = 2


def traits_by_attribute(library: Library) -> dict[str, list[str]]:
    """The attributes that some rule tests, each with the names of the `requires` that a reader could vouch for."""
    traits: dict[str, set[str]] = {}
    for when in (when for rule in library.rules.values() for when in rule.when):
        for name in when.attribute - {UNKNOWN}:
            traits.setdefault(name, set()).update(
                each.name for each in when.requires if each.scope not in _BEYOND_THE_CLAUSE
            )
    return {name: sorted(traits[name]) for name in library.attributes if name in traits}


def verified(reading: Reading, sentence: Sentence, traits: dict[str, list[str]], review: Review) -> Requirement:
    """Raises Discarded. The model only points at an amount: its value and unit are read by code."""
    attribute = review.library.attributes[reading.attribute] if reading.attribute in traits else None
    if attribute is None or sentence.clause.role not in (attribute.roles or BINDING_ROLES):
        raise Discarded("attribute")
    words = _span(reading.quote, sentence.text, "quote")
    place = reading.place and sentence.context[slice(*_span(reading.place, sentence.context, "place"))]
    parse = review.library.language(review.tender.profile.domains).parse(sentence.text)
    amount = _amount(reading.amount, parse) if reading.amount else None
    awards = parse.anywhere("score") if reading.consequence == Consequence.SCORE else []
    fields = reading.model_dump(include={"attribute", "party", "polarity", "comparator", "timing", "consequence"})
    stated = ["act", *(name for name in ("party", "timing", "consequence") if fields[name] not in ("unstated", "none"))]
    vouched = [trait for trait in traits[reading.attribute] if trait in reading.traits]
    return Requirement(
        **fields,
        case_id=review.case_id,
        citation=sentence.cite(*words),
        value=amount.value if amount else None,
        unit=amount.unit if amount else None,
        place=place or None,
        points=next(filter(None, map(points_of, awards)), None),
        lot=sentence.clause.lot,
        grounds=(
            *(Ground(field=field, origin=Origin.SENTENCE) for field in stated),
            *(Ground(field=TRAIT, origin=Origin.SENTENCE, words=trait) for trait in vouched),
        ),
        read_by="model",
    )


def _span(words: str, text: str, fault: str) -> Span:
    wanted = tidy(words).strip().rstrip("。;")
    if len(wanted) < _SHORTEST_WORDS or (start := text.find(wanted)) < 0:
        raise Discarded(fault)
    return start, start + len(wanted)


def _amount(words: str, parse: Parse) -> Amount | None:
    """None if code cannot read it, so that no rule compares a number that only a model saw."""
    start, end = _span(words, parse.text, "number")
    return next((each for each in parse.amounts if each.start < end and start < each.end), None)


def points_on(rows: Sequence[Requirement], review: Review) -> Iterator[ReviewPoint]:
    """Sentence by sentence, since a person decides on each. Points that the rules filter out are left out."""
    tender = review.tender
    rules = {
        name: rule.model_copy(update={"when": on_rows, "match": ()})
        for name, rule in review.library.rules.items()
        if (on_rows := tuple(when for when in rule.when if when.attribute))
    }
    library = replace(review.library, rules=rules)
    in_order = sorted(rows, key=lambda row: (row.citation.chunk_id, row.citation.start))
    for _, own in groupby(in_order, lambda row: tender.sentence_at(row.citation)):
        points, _ = raise_review_points(replace(tender, requirements=list(own)), library)
        filtered = {each.claim_id for each in challenge_points(points, tender, library) if each.fatal and each.stands}
        yield from (point for point in points if point.claim_id not in filtered)
