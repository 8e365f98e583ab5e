"""review.json. Scripts rely on its names: add fields freely, and rename none."""

from collections.abc import Sequence
from typing import Any

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.records import Challenge, Record
from jarvis_assets.tender.decisions import Changes
from jarvis_assets.tender.facts.corrections import correction_of
from jarvis_assets.tender.findings import Finding, Place, Standing
from jarvis_assets.tender.letterhead import letterhead_of
from jarvis_assets.tender.profile_records import Fact
from jarvis_assets.tender.reports.checklists import high_risk_checklist, specialist_tables
from jarvis_assets.tender.reports.drafting_notes import notes_json, said_json
from jarvis_assets.tender.reports.marked_up import MarkedCopy
from jarvis_assets.tender.reports.new_wording import passages_of
from jarvis_assets.tender.reports.scoring_tables import scoring_json
from jarvis_assets.tender.reports.summary import counts_of, say_conclusion
from jarvis_assets.tender.reports.wording import authorities_of, say_where
from jarvis_assets.tender.review import Review

FORMAT_VERSION = 1
LONGEST_QUOTE = 400

Json = dict[str, Any]


def review_document(review: Review, copies: Sequence[MarkedCopy] = (), drafts: Sequence[MarkedCopy] = ()) -> Json:
    tender = review.tender
    against = grouped(review.challenges, lambda challenge: challenge.claim_id)

    def unread(material: bool) -> list[Json]:
        listed = ((file, gap) for file, gap in tender.gaps if gap.material == material)
        return [{"file": file, "locator": gap.locator, "reason": gap.reason} for file, gap in listed]

    def findings(selected: Sequence[Finding]) -> list[Json]:
        return [_finding(finding, review) for finding in selected]

    return {
        "format": FORMAT_VERSION,
        "case": review.case_id,
        "title": tender.profile.project_name or review.title,
        "buyer": letterhead_of(tender).buyer,
        "conclusion": review.conclusion.value,
        "summary": say_conclusion(review),
        "is_tender": tender.is_tender,
        "counts": counts_of(review),
        "profile": _dump(tender.profile, "source_id", "citations"),
        "sources": [_dump(source, "gaps", "url", "publisher", "tier", "published_at") for source in tender.sources],
        "unread": unread(material=True),
        "missing_parts": [part.value for part in review.missing_parts],
        "timed_out_rules": [result.rule_id for result in review.timed_out],
        "annexes_not_supplied": [
            {"name": annex.name, "file": annex.chunk.file, "locator": annex.chunk.locator, "quote": annex.quote}
            for annex in review.annexes_not_supplied
        ],
        "immaterial_gaps": unread(material=False),
        "findings": findings(review.reported),
        "awaiting": findings(review.standing(Standing.AWAITING)),
        "dismissed": findings(review.standing(Standing.DISMISSED)),
        **notes_json(review, _place),
        "changes": _changes(review.changes) if review.changes else None,
        "comparison": review.changes and _comparison(review.changes),
        "facts": [_fact(fact, review) for fact in tender.facts],
        "scoring": scoring_json(review),
        "not_understood": [_place(review.place(row.citation)) for row in tender.not_understood],
        "high_risk_checklist": [line._asdict() for line in high_risk_checklist(review)],
        "specialist_tables": {
            key: [line._asdict() for line in lines] for key, lines in specialist_tables(review).items()
        },
        "rules": [_dump(result) for result in review.rule_results],
        "trace": [_trace(finding, against[finding.point.claim_id], review) for finding in review.findings],
        "marked_up": [_copy(copy) for copy in copies],
        "next_draft": [_copy(draft) for draft in drafts],
        "manifest": _dump(review.manifest) if review.manifest else None,
    }


def _dump(record: Record, *left_out: str) -> Json:
    return record.model_dump(mode="json", exclude={"case_id", *left_out})


def _place(place: Place | None, *, whole: bool = False) -> Json:
    if place is None:
        return {"file": "", "locator": "", "page": None, "quote": ""}
    chunk, quote = place.chunk, place.citation.verbatim(place.chunk)
    return {
        "file": chunk.file,
        "locator": chunk.locator,
        "page": chunk.page,
        "quote": quote[: None if whole else LONGEST_QUOTE],
    }


def _finding(finding: Finding, review: Review) -> Json:
    point, authorities = finding.point, authorities_of(finding, review)
    missing = {"file": review.tender.profile.file, "locator": say_where(finding, review)}
    return {
        "id": point.claim_id,
        "number": review.numbers.get(point.claim_id),
        "rule_id": point.rule_id,
        "title": point.statement,
        "family": point.family,
        "category": point.category,
        "tier": "formal" if finding.standing == Standing.FORMAL else "review",
        "severity": point.severity.value,
        "lot": point.lot,
        **_place(finding.main),
        **({} if finding.main else missing),
        "other_places": [_place(place) | {"stance": place.citation.stance.value} for place in finding.other_places],
        "authorities": [authority.name for authority in authorities],
        "authority_ids": list(point.authorities),
        "reason": point.reason,
        "suggestion": point.suggestion,
        "replacement": point.replacement,
        "wording": [
            _place(each.place, whole=True) | {"replacement": each.new, "note": each.note}
            for each in passages_of(finding, review)
        ],
        "outcome": finding.verdict.outcome.value,
        "outcome_reason": finding.verdict.reason,
        "from_ocr": finding.from_ocr,
        **said_json(finding.said),
    }


def _fact(fact: Fact, review: Review) -> Json:
    place = review.place(fact.citation) if fact.citation else None
    made = correction_of(fact, review.decisions)
    correction = made and made.model_dump(mode="json", include={"was", "note", "decided_at", "decided_by"})
    return {"id": fact.fact_id, **_dump(fact, "fact_id", "citation"), **_place(place), "correction": correction}


def _comparison(changes: Changes) -> str:
    return "other_purchase" if not changes.same_purchase else "partial" if changes.partial else "whole"


def _changes(changes: Changes) -> Json:
    def brief(finding: Finding) -> Json:
        point = finding.point
        return {"id": point.claim_id, "rule_id": point.rule_id, "title": point.statement, **_place(finding.main)}

    return {
        "previous": changes.previous_case_id,
        "fixed": [brief(finding) for finding in changes.fixed],
        "remaining": [brief(new) | {"was": brief(old)} for new, old in changes.remaining],
        "new": [brief(finding) for finding in changes.new],
        "unconfirmed": [
            brief(each) | {"why": changes.doubts[each.point.claim_id].value} for each in changes.unconfirmed
        ],
    }


def _copy(copy: MarkedCopy) -> Json:
    unplaced = [
        {"locator": mark.chunk.locator, "quote": mark.chunk.text[mark.start : mark.end], "reason": copy.why_unplaced}
        for mark in copy.unplaced
    ]
    return {"file": copy.file, "copy": copy.name, "marked": copy.marks - len(unplaced), "not_marked": unplaced}


def _trace(finding: Finding, challenges: Sequence[Challenge], review: Review) -> Json:
    """From the source through the evidence, the rule's elements and the gate to the verdict."""
    point = finding.point
    return {
        "id": point.claim_id,
        "rule_id": point.rule_id,
        "title": point.statement,
        "standing": finding.standing.value,
        "evidence": [
            {
                "source_id": place.chunk.source_id,
                **_place(place),
                **_dump(place.citation),
                **_dump(review.tender.clause_by_id[place.chunk.chunk_id], "lot"),
            }
            for place in finding.places
        ],
        "searched": list(point.searched),
        "missing": list(point.missing),
        "bases": [_dump(basis) for basis in point.bases],
        "elements": [_dump(element) for element in point.elements],
        "gate": [_dump(challenge, "claim_id") for challenge in challenges],
        "verdict": _dump(finding.verdict, "claim_id"),
        **said_json(finding.said),
    }
