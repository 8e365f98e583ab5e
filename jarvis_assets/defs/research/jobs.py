"""The research jobs, and the research part of the definitions."""

from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import Any, cast

import dagster as dg

from jarvis_assets.defs.research import planning, publishing, reasoning
from jarvis_assets.defs.research.graph import research, research_bench
from jarvis_assets.defs.workflow import ledger
from jarvis_assets.store.research.tables import RESEARCH
from resources.cases.research_intake import Steps
from resources.warehouse.tables import Table
from sensors.research import approvals_sensor, research_inbox

RUN_JOB = "research_run"

_LEDGERS: dict[Table[Any], str] = {
    RESEARCH.notes: "What failed, was left out or was lacking. Each step replaces its own rows.",
    RESEARCH.model_calls: "One row for each request to a model. Each step adds to it, even when it fails.",
}


def _steps(assets: Sequence[dg.AssetsDefinition]) -> Steps:
    step_of = {key: tuple(sorted(each.path[-1] for each in asset.keys)) for asset in assets for key in asset.keys}
    before = {step_of[key]: [step_of[each] for each in asset.dependency_keys] for asset in assets for key in asset.keys}
    return list(TopologicalSorter(before).static_order())


ASSETS = cast("list[dg.AssetsDefinition]", dg.load_assets_from_modules([planning, reasoning, publishing]))
STEPS = _steps(ASSETS)
research_approvals = approvals_sensor(STEPS)


def research_definitions() -> dg.Definitions:
    ledgers = [ledger(table, text, "research_ledgers") for table, text in _LEDGERS.items()]
    jobs = [
        dg.define_asset_job(planning.PLAN_JOB, [planning.plans], description="Writes the editable plan, and ends."),
        dg.define_asset_job(
            RUN_JOB, dg.AssetSelection.groups(research.name), description="Follows the plan through to the report."
        ),
    ]
    own = dg.Definitions(
        assets=[*ASSETS, *ledgers],
        resources={"research_bench": research_bench},
        jobs=jobs,
        sensors=[research_inbox, research_approvals],
    )
    return dg.Definitions.merge(research.definitions(), own)
