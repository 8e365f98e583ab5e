"""A tender's findings beside its text, and what a person decides about them."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from starlette.responses import Response

from jarvis_assets.actions.correcting import correct_fact, withdraw_correction
from jarvis_assets.core.errors import InputError
from jarvis_assets.defs.tender.batches import review_document
from jarvis_assets.desk.history import history_shown
from jarvis_assets.desk.marking import Marker
from jarvis_assets.desk.pages.deciding import record_decision
from jarvis_assets.desk.pages.settings import recipients
from jarvis_assets.desk.states import require_done
from jarvis_assets.desk.visits import Visit, address_of, route
from jarvis_assets.store.catalog import open_warehouse
from jarvis_assets.store.tender.reviews import decisions_on, final_review
from jarvis_assets.tender.facts.corrections import correction_of
from jarvis_assets.tender.findings import Standing
from jarvis_assets.tender.library import Library, library_digest, load_library
from jarvis_assets.tender.reports.new_wording import passages_of
from jarvis_assets.tender.reports.scoring_tables import shown_tables
from jarvis_assets.tender.reports.summary import profile_rows
from jarvis_assets.tender.reports.wording import say_authority, say_where
from jarvis_assets.tender.review import Review
from jarvis_assets.tender.review_records import RuleStatus
from jarvis_assets.tender.wording import facts_file
from resources.cases.queue import CaseQueue
from resources.cases.register import Case, CaseRegister
from resources.cases.tender_intake import WORKFLOW
from resources.home.layout import Home
from resources.people.audience import sees


def start(visit: Visit, case: Case) -> None:
    # Files that are being made again would otherwise mark the case as done after this request.
    with visit.cases.alone(WORKFLOW, case.case_id):
        CaseQueue(visit.home, WORKFLOW).request(case)


def show(visit: Visit, case: Case) -> Response:
    # Each part of the page would open the warehouse for itself, which is half of what the page costs.
    with visit.warehouse.connect():
        return _page(visit, case)


def _page(visit: Visit, case: Case) -> Response:
    review = current_review(visit, case)
    tender = review.tender
    cited = [(each.point.claim_id, place.citation) for each in review.findings for place in each.places]
    cited += [(note.note_id, citation) for note in review.notes for citation in note.citations]
    marker = Marker([*cited, *((fact.fact_id, fact.citation) for fact in tender.facts if fact.citation)])
    return visit.page(
        "tender",
        **_findings(visit, case, review),
        later_drafts=[each for each in visit.visible_cases(WORKFLOW) if each.previous == case.case_id],
        recipients=recipients(visit),
        history=history_shown(visit, case),
        correction_of=lambda fact: correction_of(fact, review.decisions),
        documents=[(file, marker.passages(list(run))) for file, run in groupby(tender.chunks, lambda each: each.file)],
        profile=profile_rows(review),
        scoring=shown_tables(review),
        facts=sorted(tender.facts, key=lambda fact: list(facts_file().facts).index(fact.name)),
        fact_kinds=facts_file().facts,
        lots=sorted({clause.lot for clause in tender.clauses if clause.lot}),
        unevaluated=[result for result in review.rule_results if result.status == RuleStatus.NOT_EVALUABLE],
        second_look=review_document(visit.home, case.case_id).get("enhancement"),
    )


def decide(visit: Visit, case: Case, claim_id: str) -> Response:
    """Only records it. The files are made again when one is asked for."""
    decision = record_decision(visit, case, claim_id)
    if not visit.by_script:
        return visit.go(f"{address_of(case)}#claim-{decision.subject_id}")
    return visit.page("tender_update", **_findings(visit, case, current_review(visit, case)))


def correct(visit: Visit, case: Case) -> Response:
    require_done(visit, case)
    name, lot, value, note = (visit.typed(field) for field in ("name", "lot", "value", "note"))
    fact, was = (visit.warehouse, case.case_id, name, lot or None), visit.typed("was")
    if visit.typed("withdraw"):
        withdraw_correction(*fact, note, was, by=visit.actor, seen=visit.seen)
    else:
        correct_fact(*fact, value, note, was, by=visit.actor, seen=visit.seen, sure=bool(visit.typed("sure")))
    start(visit, case)
    return visit.go(f"{address_of(case)}#facts")


def warm_up(home: Home) -> None:
    """Reading the rules is most of what the first review page costs. That page also reports a faulty one."""
    with suppress(InputError):
        _library(home.root, library_digest(home.root))


def drop_cached_reviews() -> None:
    _stored.cache_clear()


def _findings(visit: Visit, case: Case, review: Review) -> dict[str, Any]:
    law = review.library.law
    earlier = visit.cases.find(WORKFLOW, case.previous or case.options.get("previous", ""))
    return {
        "case": case,
        "review": review,
        "earlier": earlier if earlier and earlier.case_id != case.case_id and sees(visit.person, earlier) else None,
        "standings": list(Standing),
        "counts": Counter(finding.standing for finding in review.findings),
        "where": lambda finding: say_where(finding, review),
        "wording_of": lambda finding: passages_of(finding, review),
        "law_of": lambda finding: [say_authority(law[name]) for name in finding.point.authorities if name in law],
    }


def current_review(visit: Visit, case: Case) -> Review:
    """Only decisions can change between two runs."""
    with visit.warehouse.connect():
        decisions = decisions_on(visit.warehouse, visit.cases, case)
        released = visit.warehouse.query(
            "select max(released_at)::text as at from tender.report_files where case_id = ?", [case.case_id]
        )
    stored = _stored(visit.home, case.case_id, released[0]["at"], library_digest(visit.home.root))
    return replace(stored, decisions=decisions)


@lru_cache(maxsize=8)
def _stored(home: Home, case_id: str, released_at: str, digest: str) -> Review:
    cases = CaseRegister(home)
    return final_review(open_warehouse(home), cases, cases.get(case_id, WORKFLOW), _library(home.root, digest))


@lru_cache(maxsize=1)
def _library(folder: Path, digest: str) -> Library:
    return load_library(folder)


ROUTES = [
    route("/cases/{case_id}/findings/{claim_id}", decide, "POST", workflow=WORKFLOW),
    route("/cases/{case_id}/facts", correct, "POST", workflow=WORKFLOW),
]
