"""The resources that every graph may use, and running a job in this process."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any
from uuid import uuid4

import dagster as dg
from filelock import FileLock

from jarvis_assets.defs.case_runs import run_of
from jarvis_assets.store.catalog import open_warehouse
from resources.cases.register import Case, CaseRegister
from resources.home.layout import Home
from resources.orchestration.instance import open_instance, storage_faults
from resources.warehouse.io_manager import TableIOManager
from resources.warehouse.store import Warehouse


@dg.resource(description="The folder that holds all state: JARVIS_HOME.")
def home(context: dg.InitResourceContext) -> Iterator[Home]:
    current = Home.current()
    # Others tell a live run from a killed one by this lock.
    lock_file = current.run_lock(run_of(context).run_id)
    try:
        with FileLock(lock_file):
            yield current
    finally:
        with suppress(OSError):
            lock_file.unlink()


@dg.resource(required_resource_keys={"home"}, description="The DuckDB file, behind its lock.")
def warehouse(context: dg.InitResourceContext) -> Warehouse:
    return open_warehouse(context.resources.home)


@dg.io_manager(required_resource_keys={"warehouse"}, description="Rows appended to a table by its natural key.")
def appended_tables(context: dg.InitResourceContext) -> TableIOManager:
    return TableIOManager(context.resources.warehouse)


def on_platform(*parts: dg.Definitions) -> dg.Definitions:
    """Steps run in one process: starting one for each costs many times the work."""
    resources = {"home": home, "warehouse": warehouse, "appended_tables": appended_tables}
    return dg.Definitions.merge(dg.Definitions(resources=resources, executor=dg.in_process_executor), *parts)


def run_job(
    job: dg.JobDefinition,
    instance: dg.DagsterInstance,
    case_id: str | None = None,
    *,
    progress: Callable[[str], None] | None = None,
    run_config: Mapping[str, Any] | None = None,
    **options: Any,
) -> dg.ExecuteInProcessResult:
    """A real run with its check results. `progress` hears the name of each step as it starts."""
    run_id = str(uuid4())

    def announce(entry: dg.EventLogEntry) -> None:
        if progress and entry.dagster_event_type == dg.DagsterEventType.STEP_START:
            progress(str(entry.step_key).split("__")[-1])

    if progress:
        instance.add_event_listener(run_id, announce)
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    with storage_faults(instance.root_directory):
        if case_id and isinstance(job.partitions_def, dg.DynamicPartitionsDefinition):
            instance.add_dynamic_partitions(str(job.partitions_def.name), [case_id])
        return job.execute_in_process(
            {**quiet, **(run_config or {})}, instance, case_id, raise_on_error=False, run_id=run_id, **options
        )


def run_case(
    home: Home, workflow: str, job: dg.JobDefinition, case_id: str, assets: Sequence[str] = (), **options: Any
) -> Case:
    """Runs the job, or these assets of it, alone with the case. Returns the case as the run left it."""
    cases, selection = CaseRegister(home), [dg.AssetKey([workflow, name]) for name in assets] or None
    with cases.alone(workflow, case_id), open_instance(home) as instance:
        run_job(job, instance, case_id, asset_selection=selection, **options)
        return cases.get(case_id, workflow)
