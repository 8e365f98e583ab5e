"""Many tenders, each a case and a run of its own, through a few warm processes."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jarvis_assets.core.errors import InputError
from resources.cases.copying import copy_out, report_output
from resources.cases.inbox import files_in
from resources.cases.publishing import released_file
from resources.cases.register import CaseRegister, Status
from resources.cases.tender_intake import WORKFLOW, registered_alone
from resources.errors import ResourceError
from resources.home.files import write_whole
from resources.home.layout import Home
from resources.orchestration.workers import each_in_workers

SHEET = "batch.xlsx"
MEMBERS = "cases.json"


@dataclass(frozen=True)
class Errand:
    """Files to review as one case, or a case that is already registered."""

    paths: Sequence[Path] = ()
    case_id: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    out: Path | None = None
    skip_done: bool = False

    @property
    def name(self) -> str:
        return self.case_id or self.paths[0].name


@dataclass(frozen=True)
class Ending:
    errand: Errand
    case_id: str | None
    error: str | None


def run_errand(errand: Errand, progress: Callable[[str], None] | None = None) -> Ending:
    # Only a process that reviews pays for Dagster.
    from jarvis_assets.defs.tender.running import review_case

    home, case_id = Home.current(), errand.case_id
    cases = CaseRegister(home)
    try:
        if errand.out and errand.out.exists():
            report_output(home, WORKFLOW, errand.out).check(file for path in errand.paths for file in files_in(path))
        with ExitStack() as held:
            if case_id is None:
                case_id = held.enter_context(registered_alone(home, errand.paths, errand.options)).case_id
            case = cases.get(case_id, WORKFLOW)
            if case.error or not (errand.skip_done and case.status == Status.DONE):
                case = review_case(home, case_id, progress=progress)
            if case.error or case.status != Status.DONE:
                return Ending(errand, case_id, case.error or f"{errand.name}: the run failed; see the Dagster UI")
            if errand.out:
                copy_out(cases, case, errand.out)
    except (InputError, ResourceError) as error:
        return Ending(errand, case_id, str(error))
    except OSError as error:
        return Ending(errand, case_id, f"{error.filename or errand.name}: {error.strerror}")
    return Ending(errand, case_id, None)


def review_each(errands: Sequence[Errand], workers: int | None = None) -> Iterator[Ending]:
    """In the order in which they end. A file that fails, or brings its process down, stops no other."""

    def crashed(errand: Errand) -> Ending:
        return Ending(errand, errand.case_id, f"{errand.name}: the process that was reviewing it died")

    # A long tender that came last would leave the other cores idle.
    return each_in_workers(run_errand, sorted(errands, key=_size, reverse=True), crashed, workers)


def _size(errand: Errand) -> int:
    with suppress(OSError):
        return sum(path.stat().st_size for path in errand.paths)
    return 0


def review_document(home: Home, case_id: str) -> dict[str, Any]:
    return json.loads(released_file(home, WORKFLOW, case_id, "review.json").read_bytes())


def batch_sheet(home: Home, case_ids: Sequence[str], failed: Mapping[str, str]) -> bytes:
    from jarvis_assets.tender.reports.batch import batch_workbook

    return batch_workbook([review_document(home, case_id) for case_id in case_ids], failed)


def write_batch_sheet(home: Home, folder: Path, case_ids: Sequence[str]) -> Path:
    """A sheet kept in the home lists its cases beside it, so that it can be written again without an erased one."""
    register = CaseRegister(home)
    cases = [case for case_id in case_ids if (case := register.find(WORKFLOW, case_id))]
    done = [case.case_id for case in cases if case.has_result]
    failed = {case.title: case.error or case.status for case in cases if not case.has_result}
    write_whole(folder / SHEET, batch_sheet(home, done, failed))
    write_whole(folder / MEMBERS, json.dumps([case.case_id for case in cases]).encode())
    return folder / SHEET
