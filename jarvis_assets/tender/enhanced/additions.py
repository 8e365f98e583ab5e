"""From what a model alleges to review points that rest on located quotes and on articles in force."""

from collections.abc import Iterator, Sequence
from typing import Any

from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import Basis, Citation, Severity
from jarvis_assets.core.text import plain
from jarvis_assets.tender.enhanced.guards import Discarded, authorities_named, checked_prose, guarded, located
from jarvis_assets.tender.enhanced.inquiry import Inquiry
from jarvis_assets.tender.enhanced.material import Passage
from jarvis_assets.tender.enhanced.policy import say
from jarvis_assets.tender.enhanced.records import Addition
from jarvis_assets.tender.enhanced.replies import Allegation
from jarvis_assets.tender.findings import Place
from jarvis_assets.tender.reports.bases import legal, stored
from jarvis_assets.tender.reports.wording import say_fact
from jarvis_assets.tender.review import Review
from jarvis_assets.tender.review_records import Element, ReviewPoint

_LONGEST_TITLE = 60


def addition_id(case_id: str, decision_key: str) -> str:
    return content_id("tender", case_id, decision_key)


def addition_of(point: ReviewPoint, review: Review, task: str, model: str) -> Addition:
    """A rule's point on rows that a model read."""
    rule = Element(name=say("judged_by", rule=point.rule_id), met=True)
    own = _identity(point.family, point.citations, review) | {"elements": (*point.elements, rule), "replacement": None}
    return Addition.model_validate(dict(point) | own | {"task": task, "model": model})


def _identity(family: str, citations: Sequence[Citation], review: Review) -> dict[str, Any]:
    """By the sentence, since a model that is asked again quotes a little more of it or a little less."""
    chunks = [review.tender.chunk_by_id[citation.chunk_id] for citation in citations]
    main, lot = Place(chunks[0], citations[0]), review.tender.clause_by_id[chunks[0].chunk_id].lot
    rule_id = f"MODEL-{family.upper()}"
    key = f"{rule_id}:{content_id(lot, plain(main.in_context))}"
    return {
        "claim_id": addition_id(review.case_id, key),
        "rule_id": rule_id,
        "decision_key": key,
        "lot": lot,
        "passages": tuple(chunk.text for chunk in chunks),
    }


def vetted(allegation: Allegation, passages: Sequence[Passage], model: str, inquiry: Inquiry) -> Addition:
    """Raises Discarded. One invented quote or article spoils the whole allegation."""
    review, discarded = inquiry.review, inquiry.gathered.discarded
    citations = tuple(dict.fromkeys(located(quoted, passages) for quoted in allegation.quotes))
    if not citations:
        raise Discarded("quote")
    chunks = [review.tender.chunk_by_id[citation.chunk_id] for citation in citations]
    authorities = authorities_named(allegation.authorities, review)
    bases = (*map(legal, authorities), *_facts_spoken_of(allegation, review))
    evidence = [*(chunk.text for chunk in chunks), *(basis.text for basis in bases)]

    title = checked_prose(allegation.title, evidence, discarded).rstrip("。")
    if len(title) > _LONGEST_TITLE:
        raise Discarded("unreadable")
    reason = checked_prose(allegation.reason, evidence, discarded)
    suggestion = say("no_suggestion")
    doubts: tuple[str, ...] = ()
    with guarded(discarded):
        suggestion = checked_prose(allegation.suggestion, evidence, discarded, may_quote_anew=True)
    if allegation.depends_on:
        doubts = (say("depends_on_something"),)
        with guarded(discarded):
            doubts = (say("depends_on", fact=checked_prose(allegation.depends_on, evidence, discarded)),)

    return Addition(
        case_id=review.case_id,
        statement=title,
        citations=citations,
        bases=bases,
        family=allegation.family,
        category=allegation.family,
        severity=Severity(allegation.severity),
        authorities=tuple(authority.id for authority in authorities),
        reason=reason,
        suggestion=suggestion,
        doubts=doubts,
        task=inquiry.task,
        model=model,
        **_identity(allegation.family, citations, review),
    )


def _facts_spoken_of(allegation: Allegation, review: Review) -> Iterator[Basis]:
    """A reason may weigh a clause against the budget or the term, if it names the fact."""
    said = f"{allegation.reason} {allegation.depends_on} {allegation.suggestion}"
    for label, value in dict.fromkeys(map(say_fact, review.tender.facts)):
        if label[:2] in said:
            yield stored(name=label, value=value)
