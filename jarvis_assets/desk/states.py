"""Where a case stands for the person who waits for it."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from starlette.exceptions import HTTPException

from jarvis_assets.actions.exports import DECIDED, exports_are_stale, refresh_exports
from jarvis_assets.desk.visits import Desk, Visit
from resources.cases.register import Case, Status
from resources.cases.research_intake import PlanFiles
from resources.cases.tender_intake import is_enhanced

_MOST_REFRESHES = 3


class State(StrEnum):
    IDLE = "idle"
    """Registered, and nothing is about to run it."""
    QUEUED = "queued"
    RUNNING = "running"
    PLAN = "plan"
    """Its plan awaits approval."""
    DONE = "done"
    FAILED = "failed"


UNDER_WAY = (State.QUEUED, State.RUNNING)

STAGES = {
    "tender": ("evidence_chunks", "facts", "review_points", "verdicts", "report_files"),
    "research": ("plans", "sources", "financial_figures", "insights", "rounds", "report_files"),
    "fx": ("sources", "findings", "verdicts", "report_files"),
    "verify": ("statements", "checks", "report_files"),
}
"""Each stage is named after the asset that ends it."""


@dataclass(frozen=True)
class States:
    desk: Desk

    def of(self, case: Case) -> State:
        chores = self.desk.chores.under_way(case.case_id)
        # Writing the files again changes no finding, so the review stays open meanwhile.
        if refresh_exports.__name__ in chores and case.status != Status.WAITING and case.has_result:
            return State.DONE
        if case.status == Status.RUNNING:
            return State.RUNNING
        if chores:
            return State.QUEUED
        if case.status in (Status.DONE, Status.FAILED):
            return State(case.status)
        seconds_left = PlanFiles(self.desk.home, case.case_id).seconds_left()
        if seconds_left:
            return State.PLAN
        if seconds_left == 0 or case.case_id in self._queued:
            return State.QUEUED
        return State.DONE if case.has_result else State.IDLE

    @cached_property
    def _queued(self) -> set[str]:
        return {ticket.stem for ticket in self.desk.home.root.glob("queue/*/*/*.json")}


def require_done(visit: Visit, case: Case) -> None:
    if States(visit.desk).of(case) != State.DONE:
        raise HTTPException(409, visit.say("case.not_final"))


def stages_of(case: Case, state: State) -> dict[str, str]:
    """Each stage as "done", "running", "failed" or "ahead". A resumed run leaves out the stages before it."""
    stages = STAGES[case.workflow] + (("second_look",) if is_enhanced(case) else ())
    if state == State.DONE:
        return dict.fromkeys(stages, "done")
    if state not in (State.RUNNING, State.FAILED):
        return dict.fromkeys(stages, "ahead")
    done = max((place for place, stage in enumerate(stages, 1) if stage in case.finished_assets), default=0)
    return {
        stage: "done" if place < done else state if place == done else "ahead" for place, stage in enumerate(stages)
    }


def bring_up_to_date(visit: Visit, case: Case) -> None:
    """Makes its files again if a decision is newer. During a rerun its last files can be had, unless they lack one."""
    chores = visit.desk.chores
    if case.has_result and case.workflow not in DECIDED:
        return
    if not case.has_result or exports_are_stale(visit.home, case):
        require_done(visit, case)
    # A run that is already under way is waited for, and may have begun before the latest decision.
    for _ in range(_MOST_REFRESHES):
        if refresh_exports.__name__ not in chores.under_way(case.case_id) and not exports_are_stale(visit.home, case):
            return
        chores.finish(case.case_id, refresh_exports, visit.home, case)
    raise HTTPException(409, visit.say("case.still_deciding"))
