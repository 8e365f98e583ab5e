"""Who sees a case."""

from collections.abc import Callable
from functools import partial

from starlette.responses import Response

from jarvis_assets.actions import sharing
from jarvis_assets.desk.visits import ANYONE, Visit, address_of, route
from resources.cases.register import Case
from resources.home.layout import Home
from resources.people.audience import OFFICE_WIDE, sees
from resources.people.person import Person


def show(visit: Visit, case: Case) -> Response:
    if not visit.accounts or case.workflow in OFFICE_WIDE:
        return visit.go(address_of(case))
    others = [each for each in visit.accounts.values() if not each.disabled and each.login != case.owner]
    return visit.page("sharing", case=case, others=others)


def change(action: Callable[[Home, Case, str, Person], None], visit: Visit, case: Case) -> Response:
    action(visit.home, case, visit.typed("login"), visit.person)
    return visit.go(f"{address_of(case)}/sharing" if sees(visit.person, visit.cases.get(case.case_id)) else "/cases")


ROUTES = [
    route("/cases/{case_id}/sharing", show),
    route("/cases/{case_id}/share", partial(change, sharing.share), "POST", ANYONE),
    route("/cases/{case_id}/unshare", partial(change, sharing.unshare), "POST", ANYONE),
    route("/cases/{case_id}/hand-over", partial(change, sharing.hand_over), "POST", ANYONE),
]
