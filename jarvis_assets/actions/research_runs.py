"""Running a research case in this process."""

from collections.abc import Callable
from functools import cache

import dagster as dg

from jarvis_assets.defs.platform import on_platform, run_case
from jarvis_assets.defs.research.jobs import RUN_JOB, STEPS, research_definitions
from jarvis_assets.defs.research.planning import PLAN_JOB
from resources.cases.register import Case, CaseRegister
from resources.cases.research_intake import WORKFLOW, assets_to_run
from resources.home.layout import Home

Progress = Callable[[str], None] | None


def plan_case(home: Home, case_id: str) -> Case:
    """Returns the case as the run left it: waiting for approval, or failed with the reason."""
    return run_case(home, WORKFLOW, _job(PLAN_JOB), case_id)


def research_case(home: Home, case_id: str, progress: Progress = None) -> Case:
    """Plans if need be and goes ahead; after a failure, continues. Returns the case done, or failed with the reason."""
    cases = CaseRegister(home)
    with cases.alone(WORKFLOW, case_id):
        names = assets_to_run(home, cases.get(case_id, WORKFLOW), STEPS)
        assets = () if names[0] == STEPS[0][0] else names
        return run_case(home, WORKFLOW, _job(RUN_JOB), case_id, assets, progress=progress)


def report_again(home: Home, case_id: str, progress: Progress = None) -> Case:
    """Writes the report from the stored verdicts, and the decisions made since."""
    return run_case(home, WORKFLOW, _job(RUN_JOB), case_id, ("reports", "report_files"), progress=progress)


@cache
def _job(name: str) -> dg.JobDefinition:
    return on_platform(research_definitions()).resolve_job_def(name)
