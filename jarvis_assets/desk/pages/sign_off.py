"""A tender's way to approval, and the versions that were approved."""

from pathlib import PurePosixPath

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from jarvis_assets.actions.accounts import checked_name
from jarvis_assets.actions.refusals import refused
from jarvis_assets.actions.signing import Request, candidates, open_steps, take_step
from jarvis_assets.actions.versions import approved_file
from jarvis_assets.defs.tender.batches import review_document
from jarvis_assets.desk.file_names import saved_as
from jarvis_assets.desk.history import line_of
from jarvis_assets.desk.states import State, States, bring_up_to_date
from jarvis_assets.desk.visits import ANYONE, Visit, address_of, route
from jarvis_assets.store.tender.sign_offs import Step, content_digest
from resources.cases.register import Case
from resources.cases.tender_intake import WORKFLOW
from resources.errors import ResourceError
from resources.home.settings_file import save_settings
from resources.people.person import Person, chosen_name


def show(visit: Visit, case: Case) -> Response:
    """What is signed is the released review, so its files are made again first if a decision is newer."""
    fault = None
    if is_ready := States(visit.desk).of(case) == State.DONE:
        try:
            bring_up_to_date(visit, case)
        except ResourceError as error:
            fault = visit.say.why(error)
    case = visit.case(case.case_id)
    sign_off, content = visit.sign_off(case), content_digest(visit.home, case)
    review = review_document(visit.home, case.case_id) if is_ready and content and not fault else None
    steps = open_steps(case, sign_off, visit.person, visit.accounts)
    if not (review and review["is_tender"]):
        steps = [step for step in steps if step in (Step.RECALLED, Step.RETURNED, Step.REVOKED)]
    checkers, approvers = candidates(case, sign_off, visit.person, visit.accounts)
    since_read = sign_off.steps[visit.asked_number("read", len(sign_off.steps)) :]
    return visit.page(
        "sign_off",
        case=case,
        sign_off=sign_off,
        review=review,
        fault=fault,
        is_resubmitted=sign_off.awaited == visit.person.id and any(each.kind == Step.SUBMITTED for each in since_read),
        content=content,
        own_name=chosen_name(visit.home),
        steps=steps,
        checkers=checkers,
        approvers=approvers,
        subject_of=lambda event: line_of(event, visit.say).subject,
        paths=lambda version: [PurePosixPath(name) for name in version.files],
    )


def act(visit: Visit, case: Case) -> Response:
    person, seen = visit.person, visit.seen
    if seen is None or visit.typed("step") not in list(Step):
        raise HTTPException(400, visit.say("decide.gone"))
    typed = (visit.typed(name) for name in ("content", "note", "checker", "approver"))
    request = Request(Step(visit.typed("step")), seen, *typed)
    if not visit.server_mode and visit.typed("name"):
        person = Person(person.id, checked_name(visit.typed("name")), person.roles)
    take_step(visit.home, case, person, request)
    if not visit.server_mode and visit.typed("name") and person.name != chosen_name(visit.home):
        # The settings file takes no straight quote, as in O'Neill.
        save_settings(visit.home, {"JARVIS_USER_NAME": person.name.replace("'", "’").replace("\\", "/")})
    return visit.go(f"{address_of(case)}/sign-off")


def download(visit: Visit, case: Case, number: int, name: str) -> Response:
    if not (version := next((each for each in visit.sign_off(case).versions if each.number == number), None)):
        raise refused("sign_off.no_version", 404)
    marks = [
        visit.say("sign_off.short", number=number),
        *([visit.say("sign_off.revoked")] if version.revocation else []),
    ]
    path = approved_file(visit.home, case, version, name)
    return FileResponse(path, filename=saved_as(case, name, visit.say, *marks))


ROUTES = [
    route("/cases/{case_id}/sign-off", show, workflow=WORKFLOW),
    route("/cases/{case_id}/sign-off", act, "POST", ANYONE, workflow=WORKFLOW),
    route("/cases/{case_id}/versions/{number:int}/{name}", download, workflow=WORKFLOW),
]
