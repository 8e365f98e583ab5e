"""A process that stands ready, so that an upload waits neither for a sensor's tick nor for Python to start.

It takes one fast review at a time. Whatever else is in the queue is left to the `tender_inbox` sensor.
"""

from contextlib import suppress
from datetime import UTC, datetime

import psutil

from jarvis_assets.core.errors import InputError
from jarvis_assets.defs.tender.graph import current_library
from jarvis_assets.defs.tender.running import review_case, review_job
from jarvis_assets.documents.evidence import chunks_of, source_of
from jarvis_assets.documents.reading import read_documents
from jarvis_assets.samples.tender import write_tender_samples
from jarvis_assets.tender.chain import judge_tender
from resources.cases.queue import CaseQueue
from resources.cases.tender_intake import WORKFLOW, is_enhanced, register_tender
from resources.dagster_private.storage import drop_connections
from resources.home.layout import Home
from resources.orchestration.instance import open_instance
from resources.orchestration.memory import collected_afterwards, give_back_memory

LOOK_SECONDS = 0.07
MOST_GROWTH_BYTES = 80_000_000
"""Beyond this, as after OCR, the process ends, and the server starts another."""


def stand_by(home: Home) -> None:
    _warm_up(home)
    queue, seen, process = CaseQueue(home, WORKFLOW), None, psutil.Process()
    limit = process.memory_info().rss + MOST_GROWTH_BYTES
    with open_instance(home) as instance:
        while process.memory_info().rss < limit:
            seen = queue.wait_for_change(seen, LOOK_SECONDS)
            for case_id, tags in queue.claim(instance, lambda case: not is_enhanced(case), most=1).items():
                with collected_afterwards():
                    review_case(home, case_id, tags=tags)
                    drop_connections()
                give_back_memory()


def _warm_up(home: Home) -> None:
    """Modules, patterns, row types, fonts and templates all load on first use, so a sample is reviewed, elsewhere."""
    with home.scratch("standby") as scratch:
        sample = write_tender_samples(scratch.folder("samples"))[0]
        (document,) = read_documents(sample)
        review_case(scratch, register_tender(scratch, [sample]).case_id)
        drop_connections()
    # A faulty rule is reported by the first review.
    with collected_afterwards(), suppress(InputError):
        review_job(home, "tender_review", enhanced=False)
        source, chunks = source_of(WORKFLOW, "sample", document), chunks_of(WORKFLOW, "sample", document)
        judge_tender([source], chunks, current_library(home.root), today=datetime.now(UTC).date())
    give_back_memory()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        stand_by(Home.current())
