"""The tasks that look for what the rules missed: through the whole tender, and again by topic."""

from collections.abc import Iterable, Sequence
from typing import Any

from jarvis_assets.tender.enhanced import material
from jarvis_assets.tender.enhanced.additions import gather_additions
from jarvis_assets.tender.enhanced.inquiry import Inquiry, Request
from jarvis_assets.tender.enhanced.material import Passage
from jarvis_assets.tender.enhanced.policy import policy, prompt
from jarvis_assets.tender.enhanced.replies import Allegations
from jarvis_assets.tender.findings import OPEN
from jarvis_assets.tender.review_records import Role, Section
from jarvis_assets.tender.rule_files import Family


def supplement_clauses(inquiry: Inquiry) -> None:
    """Every binding clause is shown once."""
    requests = [
        search(inquiry, "clause_supplement", batch) for batch in material.batches(inquiry.binding, inquiry.room)
    ]
    list(gather_additions(inquiry, requests))
    others = (passage for passage in inquiry.passages if not passage.binds and passage.clause.role != Role.NAVIGATION)
    inquiry.leave_unseen("not_binding", others)


def review_specialties(inquiry: Inquiry) -> None:
    list(gather_additions(inquiry, _by_topic(inquiry, inquiry.passages, inquiry.room // 2)))


def review_consistency(inquiry: Inquiry) -> None:
    """A conflict has two sides, and both must be quoted."""
    list(gather_additions(inquiry, _by_topic(inquiry, inquiry.passages, inquiry.room), least_places=2))


def look_last(inquiry: Inquiry) -> None:
    """At the clauses that decide who may win and have no finding yet, knowing all that has been found."""
    findings = inquiry.review.standing(*OPEN)
    quoted = {place.chunk.chunk_id for finding in findings for place in finding.direct_places}
    untouched = [passage for passage in inquiry.passages if passage.chunk.chunk_id not in quoted]
    found = material.fitting(dict.fromkeys(finding.point.statement for finding in findings), inquiry.room // 4)
    list(gather_additions(inquiry, _by_topic(inquiry, untouched, inquiry.room, found_elsewhere=found)))


def search(
    inquiry: Inquiry, name: str, passages: Sequence[Passage], families: Iterable[Family] = (), **more: Any
) -> Request:
    """Without `families`, the law is that which bears on the passages' sections."""
    by_section = policy().families
    sections = {passage.clause.section for passage in passages}
    families = families or {family for section in sections for family in by_section.get(section, Family)}
    question = prompt(name, "tests", "findings").question(
        Allegations,
        purchase=inquiry.purchase,
        law=inquiry.law(families),
        **more,
        passages=material.shown(passages),
        already_reported=inquiry.reported(passages),
    )
    return Request(question, passages)


def _by_topic(inquiry: Inquiry, passages: Sequence[Passage], room: int, **more: Any) -> list[Request]:
    requests = []
    for topic in (topic for topic in policy().topics.values() if topic.task == inquiry.task):
        fit = [each for each in passages if each.binds or (topic.with_forms and each.clause.section == Section.FORMS)]
        chosen, left_out = material.about_words(fit, topic.words.split(), room)
        inquiry.leave_unseen("no_room", left_out)
        if chosen:
            requests.append(search(inquiry, inquiry.task, chosen, topic.families, **more, focus=topic.focus.strip()))
    return requests
