"""Records what a person decided about a claim. Making the case's files again brings its reports into line."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.records import Actor, Decision, Ruling
from jarvis_assets.store.decisions import latest_decisions
from jarvis_assets.store.history import append_event, computer_user
from jarvis_assets.store.tables import DECISIONS
from jarvis_assets.store.tender.reviews import corrections_for, decisions_on, latest_on_claims, stored_points
from jarvis_assets.store.tender.tables import TENDER
from jarvis_assets.store.traces import find_claim
from jarvis_assets.tender.decided import Chunks, places_cited
from jarvis_assets.tender.facts.corrections import fact_key
from jarvis_assets.tender.notes.decided import noted
from jarvis_assets.tender.notes.records import Note
from jarvis_assets.tender.review_records import ReviewPoint
from resources.cases.register import Case, CaseRegister
from resources.warehouse.store import Store
from resources.wording.messages import Message

LONGEST_NOTE = 2000


def decide_claim(
    store: Store,
    claim_id: str,
    ruling: Ruling,
    note: str = "",
    *,
    by: Actor | None = None,
    seen: datetime | None = None,
    kind: str | None = None,
) -> Decision:
    """With `seen`, when the person's page was made, a later word on the claim raises Overtaken."""
    by, note = by or computer_user(), checked_note(note)
    with store.connect():
        claim = find_claim(store, claim_id)
        claim_id = claim["claim_id"]
        last = latest_decisions(store, claim["case_id"]).get(claim_id)
        # The same form sent twice is one decision.
        if seen and last and last.decided_at > seen and (last.ruling, last.note, last.decided_by) == (ruling, note, by):
            return last
        subject: dict[str, Any] = {"case_id": claim["case_id"], "subject_id": claim_id, "subject_key": claim_id}
        if claim["workflow"] == TENDER.schema:
            points, chunks = stored_points(store, claim["case_id"])
            subjects: list[ReviewPoint | Note] = [*points, *store.read(TENDER.notes, claim["case_id"])]
            subject = _subject(next(each for each in subjects if _id_of(each) == claim_id), chunks)
        event = {
            "subject_id": claim_id,
            "subject": claim["statement"],
            "note": note,
            "seen": seen,
            "kind": kind or ruling,
        }
        return store_decision(store, by, event, workflow=claim["workflow"], ruling=ruling, **subject)


def store_decision(store: Store, by: Actor | None, event: Mapping[str, Any], **fields: Any) -> Decision:
    """With its event in the history, which gives it its note, its time and its maker."""
    with store.transaction():
        stored = append_event(store, fields["case_id"], actor=by, alters=True, **event)
        decision = Decision(note=stored.note, decided_at=stored.happened_at, decided_by=stored.actor, **fields)
        store.append(DECISIONS, [decision])
    return decision


def keep_note(
    store: Store,
    cases: CaseRegister,
    claim_id: str,
    note: str,
    *,
    by: Actor | None = None,
    seen: datetime | None = None,
) -> Decision:
    """The claim stays as it is, decided or not. Whoever rewords a decision's note takes the decision as theirs."""
    with store.connect():
        last = last_word_on(store, cases, claim_id)
        if last and last.note == checked_note(note):
            return last
        ruling = last.ruling if last else Ruling.UNDECIDED
        return decide_claim(store, claim_id, ruling, note, by=by, seen=seen, kind="noted")


def last_word_on(store: Store, cases: CaseRegister, claim_id: str) -> Decision | None:
    with store.connect():
        claim = find_claim(store, claim_id)
        if claim["workflow"] != TENDER.schema:
            return latest_decisions(store, claim["case_id"]).get(claim["claim_id"])
        return _last_words(store, cases, cases.get(claim["case_id"], TENDER.schema)).get(claim["claim_id"])


def checked_note(note: str) -> str:
    """A browser sends a line break as two characters."""
    note = note.replace("\r\n", "\n").strip()
    if len(note) > LONGEST_NOTE:
        raise InputError(Message("typed.long_note", length=len(note), most=LONGEST_NOTE))
    return note


def hand_down(store: Store, cases: CaseRegister, earlier: Case, later_drafts: list[Case]) -> None:
    """Before a draft is erased, the later ones take over what they show of its decisions."""
    with store.transaction():
        kept = [each for later in later_drafts for each in _inherited(store, cases, later, earlier)]
        store.append(DECISIONS, kept)
        for each in (each for each in kept if each.decided_by):
            append_event(
                store,
                each.case_id,
                each.ruling,
                each.decided_by,
                subject_id=each.subject_key if each.is_on_fact else each.subject_id,
                subject=each.subject_key if each.is_on_fact else find_claim(store, each.subject_id)["statement"],
                value=each.value or "",
                note=each.note,
                on_earlier_draft=each.decided_at,
            )


def _last_words(store: Store, cases: CaseRegister, case: Case) -> dict[str, Decision]:
    """On findings and drafting notes, by their ids."""
    _, chunks = stored_points(store, case.case_id)
    notes = noted(store.read(TENDER.notes, case.case_id), chunks, decisions_on(store, cases, case))
    return latest_on_claims(store, cases, case) | {each.note.note_id: each.said for each in notes if each.said}


def _inherited(store: Store, cases: CaseRegister, later: Case, earlier: Case) -> Iterator[Decision]:
    """What was decided on an earlier draft and shows on a later one, restated in the later one's text alone."""
    (points, chunks), said = stored_points(store, later.case_id), _last_words(store, cases, later)
    subjects: list[ReviewPoint | Note] = [*points, *store.read(TENDER.notes, later.case_id)]
    for subject in subjects:
        if (decision := said.get(_id_of(subject))) and decision.case_id == earlier.case_id:
            yield decision.model_copy(update=_subject(subject, chunks))
    corrected = {
        fact_key(each.name, each.lot): each for each in store.read(TENDER.facts, later.case_id) if each.corrected
    }
    for each in corrections_for(store, cases, later):
        fact = corrected.get(each.subject_key)
        # A withdrawal may be all that holds back a correction made on a still earlier draft.
        if each.case_id == earlier.case_id and (fact or (each.ruling == Ruling.WITHDRAWN and earlier.previous)):
            places = places_cited([fact.citation] if fact and fact.citation else [], chunks)
            subject_id = fact.fact_id if fact else each.subject_key
            yield each.model_copy(update={"case_id": later.case_id, "subject_id": subject_id, "places": places})


def _id_of(subject: ReviewPoint | Note) -> str:
    return subject.note_id if isinstance(subject, Note) else subject.claim_id


def _subject(point: ReviewPoint | Note, chunks: Chunks) -> dict[str, object]:
    return {
        "case_id": point.case_id,
        "subject_id": _id_of(point),
        "subject_key": point.decision_key,
        "lot": None if isinstance(point, Note) else point.lot,
        "places": places_cited(point.citations, chunks),
    }
