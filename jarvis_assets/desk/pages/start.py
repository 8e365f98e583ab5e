"""The first page, where work is handed in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response

from jarvis_assets.actions.drafts import register_later_draft
from jarvis_assets.desk.listing import rows_of
from jarvis_assets.desk.pages.settings import recipients
from jarvis_assets.desk.states import UNDER_WAY, States
from jarvis_assets.desk.uploads import uploaded
from jarvis_assets.desk.visits import Visit, address_of, route
from jarvis_assets.store.tender.options import review_options
from resources.cases.queue import CaseQueue
from resources.cases.tender_intake import WORKFLOW, register_tender
from resources.home.files import scratch_folder
from resources.people.person import Role
from sensors.tenders import MOST_SINGLE_RUNS

TASKS = ("tender", "research", "verify")
RECENT_CASES = 6


def show(visit: Visit) -> Response:
    if not visit.has_role(Role.REVIEWER):
        return visit.go("/queue" if visit.has_role(Role.APPROVER) else "/people")
    return visit.page(
        "start",
        tasks=TASKS,
        task=visit.asked("task") if visit.asked("task") in TASKS else TASKS[0],
        recipients=recipients(visit),
        rows=rows_of(visit, visit.visible_cases()[:RECENT_CASES]),
    )


def review_tenders(visit: Visit) -> Response:
    earlier = visit.case(visit.typed("previous"), WORKFLOW) if visit.typed("previous") else None
    options = review_options(
        mode="enhanced" if visit.typed("enhanced") else "fast",
        region=visit.typed("region"),
        as_of=visit.typed_date("as_of"),
    )
    with _sample(visit) if visit.typed("sample") else uploaded(visit, "files") as paths:
        if not paths:
            raise HTTPException(400, visit.say("start.no_file"))
        groups = [[path] for path in paths] if visit.typed("each") else [paths]
        if earlier:
            others = [] if visit.typed("sure") else visit.visible_cases(WORKFLOW)
            cases = [register_later_draft(visit.home, earlier, paths, options, visit.actor, others=others)]
        else:
            cases = [register_tender(visit.home, group, options, by=visit.person.login) for group in groups]
    queue = CaseQueue(visit.home, WORKFLOW, "bulk" if len(cases) > MOST_SINGLE_RUNS else "single")
    states = States(visit.desk)
    for case in cases:
        if states.of(visit.case(case.case_id, WORKFLOW)) not in UNDER_WAY:
            queue.request(case)
    return visit.go(address_of(cases[0]) if len(cases) == 1 else "/cases")


@contextmanager
def _sample(visit: Visit) -> Iterator[list[Path]]:
    # Imported here to keep the Word library out of an idle server.
    from jarvis_assets.samples.tender import write_tender_samples

    with scratch_folder(visit.home.folder("cache"), "upload-") as folder:
        faulty, _ = write_tender_samples(folder)
        yield [faulty.rename(faulty.with_stem(visit.say("start.sample_name")))]


ROUTES = [route("/", show), route("/tenders", review_tenders, "POST")]
