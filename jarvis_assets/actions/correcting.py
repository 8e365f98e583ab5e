"""A person corrects a fact that was misread, or withdraws the correction. The tender is then reviewed again."""

from datetime import datetime
from typing import Any

from jarvis_assets.actions.deciding import checked_note, store_decision
from jarvis_assets.actions.refusals import QUESTION, refused
from jarvis_assets.core.errors import InputError
from jarvis_assets.core.records import Actor, Decision, Ruling
from jarvis_assets.store.history import require_not_overtaken
from jarvis_assets.store.tender.reviews import stored_tender
from jarvis_assets.store.tender.tables import TENDER
from jarvis_assets.tender.decided import places_cited
from jarvis_assets.tender.facts.corrections import fact_key, fact_to_correct, make_fact, parse_correction
from jarvis_assets.tender.facts.plausibility import doubt_about
from resources.warehouse.store import Store
from resources.wording.messages import Message


def correct_fact(
    store: Store,
    case_id: str,
    name: str,
    lot: str | None,
    value: str,
    note: str = "",
    was: str | None = None,
    *,
    by: Actor | None = None,
    seen: datetime | None = None,
    sure: bool = False,
) -> Decision:
    """`was` names the wrong value, where the tender states several. An unlikely amount needs `sure`."""
    key = fact_key(name, lot)
    typed = make_fact(case_id, name, lot, parse_correction(key, value), None)
    with store.connect():
        require_not_overtaken(store, case_id, key, seen)
        tender = stored_tender(store, case_id)
        lots = {clause.lot for clause in tender.clauses if clause.lot} | {fact.lot for fact in tender.facts if fact.lot}
        if lot and lot not in lots:
            raise InputError(
                Message("fact.no_lot", case=case_id, lot=lot[:60], lots=sorted(lots) or Message("text.none"))
            )
        wrong = fact_to_correct(tender.facts, key, was)
        if not sure and (doubt := doubt_about(typed, value, tender.facts)):
            raise refused(f"amount.{doubt.kind}", QUESTION, **doubt._asdict())
        return _record(
            store,
            case_id,
            key,
            Ruling.CORRECTED,
            note,
            by,
            f"{wrong.display} → {typed.display}" if wrong else typed.display,
            subject_id=wrong.fact_id if wrong else key,
            value=value,
            was=wrong.display if wrong else None,
            places=places_cited([wrong.citation], tender.chunk_by_id) if wrong and wrong.citation else (),
        )


def withdraw_correction(
    store: Store,
    case_id: str,
    name: str,
    lot: str | None,
    note: str = "",
    was: str | None = None,
    *,
    by: Actor | None = None,
    seen: datetime | None = None,
) -> Decision:
    """The fact is again as it was read, however often it was corrected. `was` chooses among corrected values."""
    key = fact_key(name, lot)
    with store.connect():
        require_not_overtaken(store, case_id, key, seen)
        facts = [fact for fact in store.read(TENDER.facts, case_id) if fact.corrected]
        if not any(fact_key(fact.name, fact.lot) == key for fact in facts):
            raise refused("correction.not_corrected", fact=key[:60])
        fact = fact_to_correct(facts, key, was)
        assert fact
        return _record(
            store, case_id, key, Ruling.WITHDRAWN, note, by, fact.display, subject_id=fact.fact_id, was=fact.display
        )


def _record(
    store: Store, case_id: str, key: str, ruling: Ruling, note: str, by: Actor | None, shown: str, **fields: Any
) -> Decision:
    event = {"kind": ruling, "subject_id": key, "subject": key, "value": shown, "note": checked_note(note)}
    return store_decision(
        store, by, event, case_id=case_id, workflow=TENDER.schema, subject_key=key, ruling=ruling, **fields
    )
