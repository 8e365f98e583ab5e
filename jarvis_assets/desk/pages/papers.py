"""What a reviewed tender leads to: its two records, and the answers to suppliers' letters."""

from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum
from typing import TypeVar
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from jarvis_assets.actions import protests
from jarvis_assets.actions.papers import FORMATS
from jarvis_assets.actions.records import gated_records
from jarvis_assets.actions.versions import file_in_force
from jarvis_assets.core.errors import InputError
from jarvis_assets.desk.file_names import saved_as
from jarvis_assets.desk.pages.tender import current_review
from jarvis_assets.desk.states import require_done
from jarvis_assets.desk.uploads import uploaded
from jarvis_assets.desk.visits import Visit, address_of, route
from jarvis_assets.reporting.blocks import Report
from jarvis_assets.tender.protests import records, worksheet
from jarvis_assets.tender.protests.handling import Handling
from jarvis_assets.tender.statutory.forms import KINDS
from resources.cases.register import Case
from resources.cases.tender_intake import WORKFLOW
from resources.wording.messages import Message

Choice = TypeVar("Choice", bound=StrEnum)
_DAYS = [name for name in records.Particulars.model_fields if name.endswith("_on")]
_MEDIA_TYPES = {
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def index(visit: Visit, case: Case) -> Response:
    require_done(visit, case)
    return visit.page("papers", case=case, kinds=KINDS, protests=protests.protests_of(visit.warehouse, case.case_id))


def download_record(visit: Visit, case: Case, kind: str, suffix: str) -> Response:
    require_done(visit, case)
    if path := kind in KINDS and file_in_force(visit.home, case, f"{kind}.{suffix}"):
        return FileResponse(path, filename=saved_as(case, path.name, visit.say))
    made = gated_records(visit.home, current_review(visit, case), [kind]) if kind in KINDS else []
    return _download(visit, case, made, suffix)


def take_letter(visit: Visit, case: Case) -> Response:
    require_done(visit, case)
    received = visit.typed_date("received_on")
    with uploaded(visit, "letter") as paths:
        if len(paths) != 1:
            raise HTTPException(400, visit.say("papers.one_letter"))
        protest = protests.take_letter(visit.home, case, paths[0], visit.actor)
    protests.give_particulars(visit.warehouse, protest, {"received_on": received} if received else {}, visit.actor)
    return visit.go(_address(case, protest.number))


def show_letter(visit: Visit, case: Case, number: int) -> Response:
    handling = _handling(visit, case, number)
    return visit.page(
        "protest",
        case=case,
        here=_address(case, number),
        handling=handling,
        overview=worksheet.overview_rows(handling),
        blocks_of=lambda point: worksheet.point_blocks(point, handling.review),
        papers=[paper.kind.rpartition("-")[2] for paper in worksheet.papers_of(handling)],
        days=_DAYS,
        responses=list(records.Response),
        remedies=list(records.Remedy),
        stages=list(records.Stage),
    )


def give_particulars(visit: Visit, case: Case, number: int) -> Response:
    handling = _handling(visit, case, number)
    given: dict[str, object] = {name: visit.typed_date(name) for name in _DAYS}
    given |= {name: visit.typed(name) or None for name in ("supplier", "replier")}
    protests.give_particulars(
        visit.warehouse,
        handling.protest,
        given | {"about": _chosen(visit, "about", records.Stage)},
        visit.actor,
        visit.seen,
    )
    return visit.go(_address(case, number))


def answer(visit: Visit, case: Case, number: int, complaint: int) -> Response:
    handling = _handling(visit, case, number)
    clause = "" if visit.typed("no_clause") else visit.typed("clause") or None
    deleted = visit.all_typed("delete")
    wordings = ["" if str(index) in deleted else text or None for index, text in enumerate(visit.all_typed("wording"))]
    earlier = next((point.answer for point in handling.points if point.number == complaint), None)
    # Wording that was typed beside one clause must not land on another.
    moved = clause != (earlier.clause if earlier else None)
    decided = handling.answer(
        complaint,
        _chosen(visit, "response", records.Response) or records.Response.UNDECIDED,
        datetime.now(UTC),
        reason=visit.typed("reason"),
        basis=visit.typed("basis"),
        clause=clause,
        wordings=() if moved else wordings,
        remedy=_chosen(visit, "remedy", records.Remedy),
    )
    protests.record_answer(visit.warehouse, decided, visit.actor, visit.seen)
    return visit.go(f"{_address(case, number)}#complaint-{complaint}")


def download_draft(visit: Visit, case: Case, number: int, kind: str, suffix: str) -> Response:
    handling = _handling(visit, case, number)
    made = [paper for paper in worksheet.papers_of(handling) if paper.kind.endswith(f"-{kind}")]
    return _download(visit, case, made, suffix)


def remove_letter(visit: Visit, case: Case, number: int) -> Response:
    handling = _handling(visit, case, number)
    protests.remove_letter(visit.home, case, handling.protest, visit.actor)
    return visit.go(f"{address_of(case)}/papers")


def _handling(visit: Visit, case: Case, number: int) -> Handling:
    require_done(visit, case)
    try:
        protest = protests.numbered_protest(visit.warehouse, case.case_id, number)
    except InputError as error:
        raise HTTPException(404, visit.say.why(error)) from error
    return protests.handling_of(visit.warehouse, current_review(visit, case), protest)


def _address(case: Case, number: int) -> str:
    return f"{address_of(case)}/challenges/{number}"


def _chosen(visit: Visit, field: str, choices: type[Choice]) -> Choice | None:
    try:
        return choices(visit.typed(field)) if visit.typed(field) else None
    except ValueError as error:
        raise InputError(Message("typed.no_choice")) from error


def _download(visit: Visit, case: Case, made: Sequence[Report], suffix: str) -> Response:
    if not made or suffix not in FORMATS:
        raise HTTPException(404, visit.say("case.no_such_file"))
    name = quote(saved_as(case, f"{made[0].kind}.{suffix}", visit.say))
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{name}"}
    return Response(FORMATS[suffix](made[0]), media_type=_MEDIA_TYPES[suffix], headers=headers)


_LETTER = "/cases/{case_id}/challenges/{number:int}"
ROUTES = [
    route("/cases/{case_id}/papers", index, workflow=WORKFLOW),
    route("/cases/{case_id}/records/{kind}.{suffix}", download_record, workflow=WORKFLOW),
    route("/cases/{case_id}/challenges", take_letter, "POST", workflow=WORKFLOW),
    route(_LETTER, show_letter, workflow=WORKFLOW),
    route(_LETTER, give_particulars, "POST", workflow=WORKFLOW),
    route(_LETTER + "/complaints/{complaint:int}", answer, "POST", workflow=WORKFLOW),
    route(_LETTER + "/{kind}.{suffix}", download_draft, workflow=WORKFLOW),
    route(_LETTER + "/remove", remove_letter, "POST", workflow=WORKFLOW),
]
