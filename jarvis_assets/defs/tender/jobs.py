"""The jobs that bring tenders in, and the tender part of the definitions."""

import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import dagster as dg
from pydantic import Field

from jarvis_assets.core.dates import parse_date
from jarvis_assets.defs.tender.batches import Errand, review_each, write_batch_sheet
from jarvis_assets.defs.tender.enhancing import enhanced_definitions, tender_review_enhanced
from jarvis_assets.defs.tender.graph import tender
from jarvis_assets.defs.tender.running import review_definitions, tender_review
from jarvis_assets.defs.workflow import ledger
from jarvis_assets.store.tender.options import review_options
from jarvis_assets.store.tender.tables import TENDER
from resources.cases.queue import CaseQueue
from resources.cases.register import CaseRegister
from resources.cases.tender_intake import PARTITIONS, register_tender
from resources.home.layout import Home
from resources.orchestration.scale_out import ScaleOut
from sensors.tenders import tender_batches, tender_inbox


class NewTender(dg.Config):
    files: list[str] = Field(description="Files or folders on the machine that runs Dagster, reviewed as one case.")
    region: str | None = Field(default=None, description="Whose local rules apply, if not the tender's own region.")
    as_of: str | None = Field(default=None, description="The day whose law applies, if not the tender's own date.")
    review: bool = Field(default=True, description="Also queue the review, which the tender_inbox sensor starts.")


@dg.op
def register_case(context: dg.OpExecutionContext, config: NewTender, home: dg.ResourceParam[Home]) -> str:
    options = review_options(region=config.region, as_of=parse_date(config.as_of) if config.as_of else None)
    case = register_tender(home, [Path(name).expanduser() for name in config.files], options)
    context.instance.add_dynamic_partitions(PARTITIONS, [case.case_id])
    if config.review:
        CaseQueue(home, tender.name).request(case)
    context.add_output_metadata({"partition": case.case_id})
    return case.case_id


@dg.job(description="Copies files in and registers them as a partition of the tender assets, as `jarvis add` does.")
def add_tender() -> None:
    register_case()


@dg.op
def review_batch(context: dg.OpExecutionContext, home: dg.ResourceParam[Home]) -> None:
    case_ids = CaseQueue(home, tender.name, "bulk").dispatched(context.run.tags)
    scale_out = ScaleOut.load(home)
    errands = [Errand(case_id=case_id) for case_id in case_ids]
    ending = _on_workers(home, case_ids, scale_out.worker_slots) if scale_out.enabled else review_each(errands)
    for ended, _ in enumerate(ending, start=1):
        context.log.info(f"{ended} of {len(case_ids)} cases have ended")
    sheet = write_batch_sheet(home, home.folder("reports", "batches", context.run_id), case_ids)
    context.add_output_metadata({"cases": len(case_ids), "sheet": dg.MetadataValue.path(sheet)})


def _on_workers(home: Home, case_ids: list[str], slots: int) -> Iterator[str]:
    """Feeds the cases to the single lane a few at a time, so that an urgent file finds it short."""
    cases, lane = CaseRegister(home), CaseQueue(home, tender.name)
    waiting, given = deque(case_ids), set[str]()
    while waiting or given:
        while waiting and len(given) < slots:
            if case := cases.find(tender.name, waiting.popleft()):
                lane.request(case)
                given.add(case.case_id)
        time.sleep(0.5)
        ended = {case_id for case_id in given if not lane.holds(case_id)}
        given -= ended
        yield from ended


@dg.job(description="Reviews a large drop in a few warm processes. Each case is still a run with its own checks.")
def tender_batch() -> None:
    review_batch()


def tender_definitions() -> dg.Definitions:
    inbox = tender_inbox.with_updated_jobs([tender_review, tender_review_enhanced])
    carried = ledger(
        TENDER.carried_decisions,
        "One row for each finding that was decided in an earlier reading or draft. `reports` writes it.",
    )
    return dg.Definitions.merge(
        review_definitions(),
        enhanced_definitions(),
        dg.Definitions([carried], jobs=[add_tender, tender_batch], sensors=[inbox, tender_batches]),
    )
