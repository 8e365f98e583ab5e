"""Who sees a case."""

from starlette.responses import Response

from jarvis_assets.actions import sharing
from jarvis_assets.desk.visits import ANYONE, Visit, address_of, route
from resources.cases.register import Case
from resources.people.audience import OFFICE_WIDE, sees


def show(visit: Visit, case: Case) -> Response:
    if not visit.accounts or case.workflow in OFFICE_WIDE:
        return visit.go(address_of(case))
    others = [each for each in visit.accounts.values() if not each.disabled and each.login != case.owner]
    return visit.page("sharing", case=case, others=others)


def share(visit: Visit, case: Case) -> Response:
    sharing.share(visit.home, case, visit.typed("login"), visit.person)
    return _back(visit, case)


def unshare(visit: Visit, case: Case) -> Response:
    sharing.unshare(visit.home, case, visit.typed("login"), visit.person)
    return _back(visit, case)


def hand_over(visit: Visit, case: Case) -> Response:
    sharing.hand_over(visit.home, case, visit.typed("login"), visit.person)
    return _back(visit, case)


def _back(visit: Visit, case: Case) -> Response:
    case = visit.cases.get(case.case_id)
    return visit.go(f"{address_of(case)}/sharing" if sees(visit.person, case) else "/cases")


ROUTES = [
    route("/cases/{case_id}/sharing", show),
    route("/cases/{case_id}/share", share, "POST", ANYONE),
    route("/cases/{case_id}/unshare", unshare, "POST", ANYONE),
    route("/cases/{case_id}/hand-over", hand_over, "POST", ANYONE),
]
