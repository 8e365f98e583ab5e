"""From what a model alleges to review points that rest on located quotes and on articles in force."""

from collections.abc import Iterator, Sequence

from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import Basis, Severity
from jarvis_assets.core.text import plain
from jarvis_assets.tender.enhanced.guards import Discarded, authorities_named, checked_prose, guarded, located
from jarvis_assets.tender.enhanced.inquiry import Inquiry, Request
from jarvis_assets.tender.enhanced.material import Passage
from jarvis_assets.tender.enhanced.policy import policy, say
from jarvis_assets.tender.enhanced.records import Addition
from jarvis_assets.tender.enhanced.replies import Allegation
from jarvis_assets.tender.findings import Place
from jarvis_assets.tender.reports.bases import legal, stored
from jarvis_assets.tender.reports.wording import say_fact
from jarvis_assets.tender.review import Review

_LONGEST_TITLE = 60


def addition_id(case_id: str, decision_key: str) -> str:
    return content_id("tender", case_id, decision_key)


def gather_additions(
    inquiry: Inquiry, requests: Sequence[Request], *, least_places: int = 1
) -> Iterator[tuple[Request, list[Allegation]]]:
    """Yields each request that was answered, with those of its allegations that passed the guards."""
    gathered, most = inquiry.gathered, policy().limits.findings_per_reply
    for request, answer in inquiry.answers(requests):
        passed = []
        gathered.discarded += ["too_many"] * len(answer.value.findings[most:])
        for allegation in answer.value.findings[:most]:
            with guarded(gathered.discarded):
                gathered.additions.append(vetted(allegation, request.passages, answer.model, inquiry, least_places))
                passed.append(allegation)
        yield request, passed


def vetted(
    allegation: Allegation, passages: Sequence[Passage], model: str, inquiry: Inquiry, least_places: int = 1
) -> Addition:
    """Raises Discarded. One invented quote or article spoils the whole allegation."""
    review, discarded = inquiry.review, inquiry.gathered.discarded
    citations = tuple(dict.fromkeys(located(quoted, passages) for quoted in allegation.quotes))
    if len(citations) < least_places:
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

    main = Place(chunks[0], citations[0])
    lot = review.tender.clause_by_id[main.chunk.chunk_id].lot
    rule_id = f"MODEL-{allegation.family.upper()}"
    # By the sentence, since a model that is asked again quotes a little more of it or a little less.
    key = f"{rule_id}:{content_id(lot, plain(main.quote.join(main.surroundings())))}"
    return Addition(
        case_id=review.case_id,
        claim_id=addition_id(review.case_id, key),
        statement=title,
        citations=citations,
        bases=bases,
        rule_id=rule_id,
        family=allegation.family,
        category=allegation.family,
        severity=Severity(allegation.severity),
        decision_key=key,
        authorities=tuple(authority.id for authority in authorities),
        reason=reason,
        suggestion=suggestion,
        doubts=doubts,
        lot=lot,
        task=inquiry.task,
        model=model,
        passages=tuple(chunk.text for chunk in chunks),
    )


def _facts_spoken_of(allegation: Allegation, review: Review) -> Iterator[Basis]:
    """A reason may weigh a clause against the budget or the term, if it names the fact."""
    said = f"{allegation.reason} {allegation.depends_on} {allegation.suggestion}"
    for label, value in dict.fromkeys(map(say_fact, review.tender.facts)):
        if label[:2] in said:
            yield stored(name=label, value=value)
