"""Everything that awaits a person."""

from collections.abc import Sequence
from typing import Any

from starlette.responses import Response

from jarvis_assets.actions.drafts import superseded
from jarvis_assets.core.grouping import grouped
from jarvis_assets.desk.listing import rows_of
from jarvis_assets.desk.states import State
from jarvis_assets.desk.visits import Visit, route
from jarvis_assets.store.tender.reviews import decided_claims
from jarvis_assets.store.tender.sign_offs import PENDING, Stage
from resources.cases.register import Case
from resources.people.person import Role

CASES_A_PAGE = 30
_OUT_OF_HAND = (*PENDING, Stage.APPROVED)

_AWAITING = """
select case_id, claim_id, coalesce(findings.statement_zh, queue.statement) as statement_zh, queue.statement, outcome
from marts.review_queue as queue
left join fx.findings as findings using (case_id, claim_id)
where findings.category is distinct from 'data_gap'
order by outcome, queue.statement
"""


def show(visit: Visit) -> Response:
    rows = rows_of(visit, visible := visit.visible_cases())
    current = {case.case_id for case in _current(visit, visible)} if visit.has_role(Role.REVIEWER) else set()
    # Deciding on a case that is submitted or approved would send it back to the start.
    drafting = [row for row in rows if row.case.case_id in current and row.sign_off.stage not in _OUT_OF_HAND]
    signing = [row for row in rows if row.sign_off.stage != Stage.DRAFT and row.is_my_turn]
    claims = grouped(visit.warehouse.query(_AWAITING), lambda claim: claim["case_id"])
    finished = (row for row in drafting if row.state == State.DONE)
    with visit.warehouse.connect():
        groups = [(row, left) for row in finished if (left := _undecided(visit, row.case, claims[row.case.case_id]))]
    first = visit.asked_number("from")
    return visit.page(
        "queue",
        signing=signing,
        stopped=[row for row in drafting if row.state in (State.PLAN, State.FAILED, State.IDLE)],
        groups=groups[first : first + CASES_A_PAGE],
        total=sum(len(left) for _, left in groups),
        more_from=first + CASES_A_PAGE if len(groups) > first + CASES_A_PAGE else None,
    )


def _current(visit: Visit, cases: Sequence[Case]) -> list[Case]:
    """Without the drafts and the briefs that a later one has replaced."""
    briefs = sorted((case for case in cases if case.workflow == "fx"), key=lambda case: case.case_id)
    latest = {case.options.get("preset"): case.case_id for case in briefs}.values()
    replaced = superseded(visit.home, cases) | {case.case_id for case in briefs if case.case_id not in latest}
    return [case for case in cases if case.case_id not in replaced]


def _undecided(visit: Visit, case: Case, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A decision on a tender also holds for the same clause in a later reading or draft."""
    decided = decided_claims(visit.warehouse, visit.cases, case) if rows and case.workflow == "tender" else {}
    return [row for row in rows if row["claim_id"] not in decided]


ROUTES = [route("/queue", show)]
