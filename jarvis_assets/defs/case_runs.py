"""One run's hold on its case: alone with it, with its status kept true however the run ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import dagster as dg

from jarvis_assets.store.catalog import draft_catalog, open_warehouse
from jarvis_assets.store.tables import CaseTables
from resources.cases.register import INTERRUPTED, Case, CaseRegister, Status
from resources.errors import ExpectedError
from resources.home.layout import Home
from resources.orchestration.scale_out import ScaleOut
from resources.warehouse.draft import Draft, LocalWriter, Writer
from resources.warehouse.remote import RemoteWriter
from resources.warehouse.store import Store
from resources.warehouse.tables import RowType, Table
from resources.wording.failures import message_of, recognised
from resources.wording.messages import Message

PARTITION_TAG = "dagster/partition"
USERS_MISTAKES = ("InputError", "ResourceError", "Failure")


@dataclass
class CaseRun:
    case: Case
    store: Store
    cases: CaseRegister
    withheld: Message | None = None
    """What a blocking gate objected to."""
    fault: Message | None = None
    """Why the first step that failed did. Dagster's log keeps only the English."""
    holds_back: bool = False
    """The earlier result is better than this run's first, so nothing is shown until its last."""
    gate_answers: dict[tuple[str, str, int], list[dict[str, Any]]] = field(default_factory=dict)
    """By the gate's name, its parameters and the revision of the tables that it read."""

    @property
    def case_id(self) -> str:
        return self.case.case_id

    @property
    def home(self) -> Home:
        return self.cases.home

    @property
    def folder(self) -> Path:
        return self.home.case_folder(self.case.workflow, self.case_id)

    def read(self, table: Table[RowType]) -> list[RowType]:
        return self.store.read(table, self.case_id)

    def update(self, **changes: object) -> None:
        self.case = self.cases.update(self.case, **changes)

    def note_stored(self, asset: str) -> None:
        self.update(finished_assets=(*self.case.finished_assets, asset))

    def commit(self) -> None:
        """Makes what the run has stored so far visible to others."""
        if isinstance(self.store, Draft):
            self.store.commit()


_under_way: WeakValueDictionary[str, CaseRun] = WeakValueDictionary()


def noting_faults(function: Callable[..., Any]) -> Callable[..., Any]:
    """An asset's function, which tells its run why it failed."""

    @wraps(function)
    def step(*arguments: Any, **named: Any) -> Any:
        try:
            return function(*arguments, **named)
        except (ExpectedError, OSError) as error:
            if run := _under_way.get(dg.OpExecutionContext.get().run_id):
                run.fault = run.fault or message_of(error)
            raise

    return step


def run_of(context: dg.InitResourceContext) -> dg.DagsterRun:
    if context.run is None:
        raise dg.DagsterInvariantViolationError("This resource exists only within a run")
    return context.run


@contextmanager
def case_run(context: dg.InitResourceContext, tables: CaseTables, *, drafted: bool) -> Iterator[CaseRun]:
    """With `drafted`, and whenever there is a result to lose, the run replaces the case in one transaction."""
    home: Home = context.resources.home
    cases = CaseRegister(home)
    run_id, case_id = run_of(context).run_id, run_of(context).tags.get(PARTITION_TAG, "")
    with cases.alone(tables.schema, case_id):
        before = cases.get(case_id, tables.schema)
        now = datetime.now(UTC)
        case = cases.update(
            before, status=Status.RUNNING, error=None, run_id=run_id, started_at=now, finished_assets=()
        )
        with _failure_recorded(cases, case), _store(cases, case, tables, drafted) as store:
            run = _under_way[run_id] = CaseRun(case, store, cases)
            reviewed_before = isinstance(store, Draft) and bool(store.read(tables.report_files, case_id))
            try:
                yield run
            finally:
                failure = run.withheld or run.fault or failure_of(context.instance, run_id)
                if failure and reviewed_before and isinstance(store, Draft):
                    store.commit(only=tables.gate_results)
                elif failure != INTERRUPTED:
                    run.commit()
                if failure:
                    run.update(status=Status.FAILED, error=failure)
                elif run.case.status == Status.RUNNING:
                    # Only some assets were selected, so the case stands as it did.
                    run.update(status=before.status, error=None if before.has_result else before.why)


@contextmanager
def _failure_recorded(cases: CaseRegister, case: Case) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cases.update(
            case, status=Status.FAILED, error=_expected(error) or _crash(type(error).__name__, "run", str(error))
        )
        raise


@contextmanager
def _store(cases: CaseRegister, case: Case, tables: CaseTables, drafted: bool) -> Iterator[Store]:
    if not (drafted or case.has_result):
        yield open_warehouse(cases.home)
        return
    draft = Draft(draft_catalog(tables), _writer(cases.home, case), cases.drafts(case), as_stored=not drafted)
    try:
        yield draft
    finally:
        draft.close()


def _writer(home: Home, case: Case) -> Writer:
    scale_out = ScaleOut.load(home)
    if scale_out.is_worker and scale_out.broker_url:
        return RemoteWriter(scale_out.broker_url.get_secret_value(), home.case_folder(case.workflow, case.case_id))
    return LocalWriter(open_warehouse(home))


def failure_of(instance: dg.DagsterInstance | None, run_id: str | None) -> Message | None:
    """Why a run's first failed step failed, in one message."""
    failures = instance.all_logs(run_id, of_type=dg.DagsterEventType.STEP_FAILURE) if instance and run_id else []
    if not failures:
        return None
    event = failures[0].get_dagster_event()
    error = event.step_failure_data.error
    if error is None:
        return recognised(event.message or "")
    while error.cause and str(error.cls_name).startswith("Dagster"):
        error = error.cause
    if "Interrupt" in str(error.cls_name):
        return INTERRUPTED
    message = error.message.strip().split(": ", 1)[-1]
    if error.cls_name in USERS_MISTAKES:
        return recognised(message)
    return _crash(str(error.cls_name), str(event.step_key), message)


def _expected(error: Exception) -> Message | None:
    return message_of(error) if isinstance(error, ExpectedError | OSError) else None


def _crash(kind: str, step: str, said: str) -> Message:
    return Message("crash.in_step", kind=kind, step=step, said=said)
