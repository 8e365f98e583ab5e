"""What cases of every kind share: progress, resuming, downloads and erasing."""

from pathlib import Path, PurePosixPath

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from jarvis_assets.actions.forgetting import forget_case
from jarvis_assets.actions.refusals import refused
from jarvis_assets.actions.versions import approvals_from, file_in_force
from jarvis_assets.desk.file_names import saved_as
from jarvis_assets.desk.listing import drop_cached_rows
from jarvis_assets.desk.pages import brief, draft, plan, research, tender
from jarvis_assets.desk.research_events import research_events
from jarvis_assets.desk.returning import came_from
from jarvis_assets.desk.states import UNDER_WAY, State, States, bring_up_to_date, stages_of
from jarvis_assets.desk.visits import ANYONE, Visit, address_of, route
from resources.cases.register import Case
from resources.people.person import Role

_KINDS = {"tender": tender, "research": research, "fx": brief, "verify": draft}
"""Each has `show(visit, case)` for a finished case and `start(visit, case)` to run one."""

_VIEWS_OF_REPORT = {"research": ("report",), "fx": ("", "brief")}
"""Like a download, these show the report as it was last written."""


def show(visit: Visit, case: Case) -> Response:
    state = States(visit.desk).of(case)
    if state == State.DONE and "x-live" in visit.request.headers:
        # The script that follows the progress is about to load the page anew.
        return Response(status_code=204)
    if state == State.DONE or (case.has_result and visit.asked("view")):
        if state == State.DONE and visit.asked("view") in _VIEWS_OF_REPORT.get(case.workflow, ()):
            bring_up_to_date(visit, case)
        return _KINDS[case.workflow].show(visit, case)
    if state == State.PLAN:
        return plan.show(visit, case)
    events = research_events(visit, case, state) if case.workflow == "research" else {}
    return visit.page("progress", case=case, state=state, stages=stages_of(case, state), events=events)


def resume(visit: Visit, case: Case) -> Response:
    if States(visit.desk).of(case) not in UNDER_WAY:
        _KINDS[case.workflow].start(visit, case)
    return visit.go(address_of(case))


def prepare_download(visit: Visit, case: Case, name: str) -> Response:
    """Asked first by the script, which can show that the files are being made, or why they cannot be."""
    _current_file(visit, case, name)
    return Response(status_code=204)


def download(visit: Visit, case: Case, name: str) -> Response:
    return FileResponse(_current_file(visit, case, name), filename=saved_as(case, name, visit.say))


def _current_file(visit: Visit, case: Case, name: str) -> Path:
    bring_up_to_date(visit, case)
    if path := file_in_force(visit.home, case, name) or visit.exports(case).get(PurePosixPath(name)):
        return path
    raise HTTPException(404, visit.say("case.no_such_file"))


def confirm_erasing(visit: Visit, case: Case) -> Response:
    _require_keeper(visit, case)
    approved, *later = approvals_from(visit.home, case)
    back = came_from(visit, address_of(case))
    return visit.page("erase", case=case, approved=approved, later_approved=any(later), back=back)


def erase(visit: Visit, case: Case) -> Response:
    _require_keeper(visit, case)
    if visit.sign_off(case).versions:
        if not visit.has_role(Role.ADMINISTRATOR):
            raise HTTPException(403, visit.say("erase.for_administrator"))
        if not visit.typed("approved"):
            raise HTTPException(409, visit.say("erase.approved"))
    visit.desk.chores.finish(case.case_id, forget_case, visit.home, case)
    drop_cached_rows()
    tender.drop_cached_reviews()
    return visit.go("/cases?erased=1")


def _require_keeper(visit: Visit, case: Case) -> None:
    if not visit.keeps(case):
        raise refused("sharing.not_keeper", 403)


ROUTES = [
    route("/cases/{case_id}", show),
    route("/cases/{case_id}/resume", resume, "POST"),
    route("/cases/{case_id}/files/{name:path}", download),
    route("/cases/{case_id}/files/{name:path}", prepare_download, "POST", ANYONE),
    route("/cases/{case_id}/erase", confirm_erasing),
    route("/cases/{case_id}/erase", erase, "POST", ANYONE),
]
