"""A research plan, edited and approved before the research goes ahead."""

from itertools import zip_longest

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from jarvis_assets.actions.research_cases import approve_plan, current_plan, save_plan
from jarvis_assets.core.ids import content_id
from jarvis_assets.desk.states import State, States
from jarvis_assets.desk.visits import Visit, address_of, route
from jarvis_assets.research.records import Dimension, Market, Plan, SubjectKind
from jarvis_assets.research.templates import load_templates
from resources.cases.register import Case
from resources.cases.research_intake import WORKFLOW, PlanFiles, PlanSettings, awaits_consent

BLANK_QUESTIONS = 2


def show(visit: Visit, case: Case) -> Response:
    return visit.page(
        "plan",
        case=case,
        plan=current_plan(visit.home, case.case_id),
        seconds_left=round(PlanFiles(visit.home, case.case_id).seconds_left() or 0),
        templates=load_templates(visit.home.root),
        awaits_consent=awaits_consent(visit.home, case),
        kinds=list(SubjectKind),
        markets=list(Market),
        blanks=BLANK_QUESTIONS,
    )


def hold(visit: Visit, case: Case) -> Response:
    _require_awaited(visit, case)
    seconds = PlanSettings.load(visit.home).plan_wait_seconds
    PlanFiles(visit.home, case.case_id).offer(seconds)
    return JSONResponse({"seconds_left": seconds})


def save(visit: Visit, case: Case) -> Response:
    _require_awaited(visit, case)
    save_plan(visit.home, _edited(visit, current_plan(visit.home, case.case_id)))
    if visit.typed("approve"):
        approve_plan(visit.home, case.case_id)
        return visit.go(address_of(case))
    return visit.go(f"{address_of(case)}?saved=1#saved")


def _require_awaited(visit: Visit, case: Case) -> None:
    if States(visit.desk).of(case) != State.PLAN:
        raise HTTPException(409, visit.say("plan.gone_ahead"))


def _edited(visit: Visit, plan: Plan) -> Plan:
    try:
        chosen = {
            "kind": SubjectKind(visit.typed("kind")),
            "market": Market(visit.typed("market")),
            "history_years": int(visit.typed("history_years")),
        }
    except ValueError:
        raise HTTPException(400, visit.say("plan.incomplete")) from None
    peers = tuple(peer.strip() for peer in visit.typed("peers").splitlines() if peer.strip())
    typed = {"ticker": visit.typed("ticker"), "template": visit.typed("template"), "peers": peers}
    return plan.model_copy(update=chosen | typed | {"dimensions": _dimensions(visit)})


def _dimensions(visit: Visit) -> tuple[Dimension, ...]:
    """A question without a title is left out, and one without search words is searched by its title."""
    rows = zip_longest(*map(visit.all_typed, ("key", "title", "query")), fillvalue="")
    thorough = visit.all_typed("thorough")
    dimensions = tuple(
        Dimension(
            key=key or f"own_{content_id(title)[:8]}", title=title, query=query or title, thorough=f"{row}" in thorough
        )
        for row, (key, title, query) in enumerate(rows)
        if title
    )
    if not dimensions:
        raise HTTPException(400, visit.say("plan.no_question"))
    return dimensions


ROUTES = [
    route("/cases/{case_id}/plan", save, "POST", workflow=WORKFLOW),
    route("/cases/{case_id}/plan/hold", hold, "POST", workflow=WORKFLOW),
]
