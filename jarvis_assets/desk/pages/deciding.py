"""A decision or a note on a claim of any workflow, and the history that records them."""

from datetime import UTC, datetime

from starlette.exceptions import HTTPException
from starlette.responses import Response

from jarvis_assets.actions.deciding import decide_claim, keep_note
from jarvis_assets.core.records import Decision, Ruling
from jarvis_assets.desk.history import history_shown
from jarvis_assets.desk.states import require_done
from jarvis_assets.desk.visits import Visit, address_of, route
from jarvis_assets.store.traces import find_claim
from resources.cases.register import Case

_RULINGS = (Ruling.ACCEPTED, Ruling.DISMISSED, Ruling.UNDECIDED)
NOTE_ALONE = "note"


def record_decision(visit: Visit, case: Case, claim_id: str) -> Decision:
    """Afterwards the visit counts as begun anew, since its answer shows this decision too."""
    require_done(visit, case)
    store, ruling, note = visit.warehouse, visit.typed("ruling"), visit.typed("note")
    if ruling not in (*_RULINGS, NOTE_ALONE):
        raise HTTPException(400, visit.say("decide.choose"))
    with store.connect():
        if find_claim(store, claim_id)["case_id"] != case.case_id:
            raise HTTPException(404, visit.say("decide.gone"))
        if ruling == NOTE_ALONE:
            decision = keep_note(store, visit.cases, claim_id, note, by=visit.actor, seen=visit.seen)
        else:
            decision = decide_claim(store, claim_id, Ruling(ruling), note, by=visit.actor, seen=visit.seen)
        visit.began = datetime.now(UTC)
    return decision


def decide(visit: Visit, case: Case, claim_id: str) -> Response:
    decision = record_decision(visit, case, claim_id)
    if visit.by_script and visit.typed("ruling") == NOTE_ALONE:
        return visit.page("decision_update", decision=decision)
    return visit.go(
        f"{address_of(case)}{'?view=findings' if case.workflow == 'fx' else ''}#claim-{decision.subject_id}"
    )


def show_history(visit: Visit, case: Case) -> Response:
    return visit.page("history", case=case, history=history_shown(visit, case))


ROUTES = [
    route("/cases/{case_id}/claims/{claim_id}", decide, "POST"),
    route("/cases/{case_id}/history", show_history),
]
