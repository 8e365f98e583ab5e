"""One asset for each of the model's tasks. Each keeps its own row of `tender.model_tasks` up to date."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import dagster as dg

from jarvis_assets.core.asking import model_calls
from jarvis_assets.defs.case_runs import CaseRun
from jarvis_assets.defs.tender.graph import RULES_VERSION, tender
from jarvis_assets.defs.tender.publishing import review_of
from jarvis_assets.defs.tender.second_look import model_has_spoken
from jarvis_assets.defs.workflow import Run, ledger
from jarvis_assets.store.tender.tables import TENDER
from jarvis_assets.tender.enhanced.policy import say
from jarvis_assets.tender.enhanced.records import ModelTask, TaskStatus
from jarvis_assets.tender.enhanced.tasks import TASKS, Task, carry_out
from resources.errors import ResourceError
from resources.models.client import Models
from resources.models.records import Role, Usage
from resources.wording.failures import in_report, message_of

GROUP = "tender_enhanced"


@dataclass(frozen=True)
class RunModels:
    models: Models | None
    why_not: str = ""

    def recipients(self, role: Role) -> tuple[str, ...]:
        return tuple(self.models.recipients(role)) if self.models else ()


@dg.resource(required_resource_keys={"tender_run"}, description="The user's models, with one budget for the run.")
def tender_models(context: dg.InitResourceContext) -> RunModels:
    run: CaseRun = context.resources.tender_run
    try:
        models = Models.load(run.home, run.folder)
    except ResourceError as error:
        # A mistake in the model settings must not cost the user the rule-based report.
        return RunModels(None, in_report(message_of(error), "zh"))
    why_not = "；".join(in_report(reason, "zh") for reason in models.lineup.left_out)
    return RunModels(models if models.recipients() else None, why_not)


@tender.asset(group_name=GROUP, deps=[tender.key("verdicts"), tender.key("report_files")])
def model_tasks(tender_run: Run, tender_models: dg.ResourceParam[RunModels]) -> list[ModelTask]:
    """One row for each of the model's tasks, with its status, its cost and what it found. They start as pending."""
    tender_run.update(options=tender_run.case.options | {"mode": "enhanced"})
    if tender_models.models is None and model_has_spoken(tender_run):
        return tender_run.read(TENDER.model_tasks)
    return [_keeping(_stored(tender_run, task), _pending(tender_run, task, tender_models)) for task in TASKS]


def _pending(run: CaseRun, task: Task, models: RunModels) -> ModelTask:
    return ModelTask(case_id=run.case_id, task=task.name, recipients=models.recipients(task.role))


def _stored(run: CaseRun, task: Task) -> ModelTask:
    """The first task takes over what retired ones found."""
    rows = {row.task: row for row in run.read(TENDER.model_tasks)}
    own = rows.get(task.name) or ModelTask(case_id=run.case_id, task=task.name)
    retired = [row for name, row in rows.items() if name not in {each.name for each in TASKS}]
    return _united([*retired, own]) if task is TASKS[0] else own


def _keeping(earlier: ModelTask, row: ModelTask) -> ModelTask:
    """What a task found before stays until it has completed again."""
    return row if row.status == TaskStatus.COMPLETED else _united([earlier, row])


def _united(rows: Sequence[ModelTask]) -> ModelTask:
    """The last row, with what all of them found."""
    keys = {"additions": "claim_id", "objections": "challenge_id", "anchors": "challenge_id", "roles": "chunk_id"}
    united = {
        field: tuple({getattr(each, key): each for row in rows for each in getattr(row, field)}.values())
        for field, key in keys.items()
    }
    return rows[-1].model_copy(update=united)


def _task_asset(task: Task, after: str) -> dg.AssetsDefinition:
    @dg.asset(
        key=tender.key(task.name),
        deps=[tender.key(after)],
        partitions_def=tender.partitions,
        group_name=GROUP,
        code_version=RULES_VERSION,
        description=f"A model {task.description}. The result is this task's row of `tender.model_tasks`.",
    )
    def run_task(
        context: dg.AssetExecutionContext, tender_run: Run, tender_models: dg.ResourceParam[RunModels]
    ) -> dg.MaterializeResult:
        earlier, row = _stored(tender_run, task), _pending(tender_run, task, tender_models)
        if tender_models.models:
            row = _keeping(earlier, _carry_out(context, tender_run, task, _keeping(earlier, row), tender_models.models))
        elif model_has_spoken(tender_run):
            row = earlier
        else:
            detail = tender_models.why_not or say("no_model_set")
            row = row.model_copy(update={"status": TaskStatus.SKIPPED, "detail": detail})
        _save(tender_run, row)
        if row.status in (TaskStatus.FAILED, TaskStatus.TIMED_OUT):
            context.log.warning(f"{task.name} {row.status}: {row.detail}")
        return dg.MaterializeResult(metadata=_metadata(row))

    return run_task


def _carry_out(
    context: dg.AssetExecutionContext, run: CaseRun, task: Task, row: ModelTask, models: Models
) -> ModelTask:
    _save(run, row.model_copy(update={"status": TaskStatus.RUNNING}))
    if not run.holds_back:
        run.commit()
    names = {each.name for each in TASKS[: TASKS.index(task)]}
    earlier = [each for each in run.read(TENDER.model_tasks) if each.task in names]
    started, spent_before = time.monotonic(), len(models.usage)
    try:
        ended = carry_out(task, review_of(run), earlier, models, run.cases.paths(run.case))
    except Exception as error:
        # A failed step would keep the other tasks and the report from the user. The row and the log disclose it.
        context.log.exception(f"{task.name} broke down")
        ended = row.model_copy(update={"status": TaskStatus.FAILED, "detail": type(error).__name__})
    usage = models.usage[spent_before:]
    timing = {"recipients": row.recipients, "seconds": round(time.monotonic() - started, 1)}
    ended = ended.model_copy(update=timing | _cost(usage))
    calls = [*run.read(TENDER.model_calls), *model_calls(run.case_id, usage)]
    run.store.replace(TENDER.model_calls, run.case_id, calls)
    return ended


def _save(run: CaseRun, row: ModelTask) -> None:
    """The next task's start commits it, and the last one's is committed with the second report."""
    rows = {each.task: each for each in run.read(TENDER.model_tasks)} | {row.task: row}
    pending = (rows.get(task.name) or ModelTask(case_id=run.case_id, task=task.name) for task in TASKS)
    run.store.replace(TENDER.model_tasks, run.case_id, list(pending))


def _cost(usage: Sequence[Usage]) -> dict[str, Any]:
    prices = [each.cost_usd for each in usage if each.cost_usd is not None]
    cached = sum(each.outcome == "cached" for each in usage)
    return {
        "calls": len(usage) - cached,
        "cached": cached,
        "input_tokens": sum(each.input_tokens for each in usage),
        "output_tokens": sum(each.output_tokens for each in usage),
        "cost_usd": float(sum(prices)) if prices else None,
    }


def _metadata(row: ModelTask) -> dict[str, Any]:
    shown = {"status", "detail", "calls", "cached", "input_tokens", "output_tokens", "cost_usd", "seconds"}
    counts = {name: len(getattr(row, name)) for name in ("requirements", "additions", "objections", "discarded")}
    return row.model_dump(mode="json", include=shown) | counts | {"recipients": ", ".join(row.recipients)}


def task_definitions() -> dg.Definitions:
    before = [TENDER.model_tasks.name, *(task.name for task in TASKS[:-1])]
    calls = ledger(
        TENDER.model_calls, "One row for each request to a model, over all of a case's runs. The tasks write it."
    )
    assets = [_task_asset(task, after) for task, after in zip(TASKS, before, strict=True)]
    return dg.Definitions([model_tasks, *assets, calls], resources={"tender_models": tender_models})
