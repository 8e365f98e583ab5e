"""A cited passage on its page of the source."""

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from jarvis_assets.core.records import Citation
from jarvis_assets.desk.evidence import chunks_where
from jarvis_assets.desk.marking import Marker
from jarvis_assets.desk.visits import Visit, route
from jarvis_assets.reporting.blocks import Block, BlockKind
from jarvis_assets.reporting.layout import link_of


def show(visit: Visit, case_id: str, chunk_id: str) -> Response:
    case, store = visit.case(case_id), visit.warehouse
    with store.connect():
        if not (found := chunks_where(store, case, "chunk_id = ?", [chunk_id])):
            raise HTTPException(404, visit.say("passage.gone"))
        chunk, of_source = found[0], [case_id, found[0].source_id]
        page = chunks_where(store, case, "source_id = ? and page is not distinct from ?", [chunk.source_id, chunk.page])
        source = store.query("select * from staging.stg_sources where case_id = ? and source_id = ?", of_source)[0]
        openings = store.query(
            """
            select page, arg_min(chunk_id, position) as chunk_id from staging.stg_chunks
            where case_id = ? and source_id = ? and page is not null group by page order by page
            """,
            of_source,
        )
    span = Citation(chunk_id=chunk_id, start=visit.asked_number("start"), end=visit.asked_number("end"))
    return visit.page(
        "passage",
        case=case,
        chunk=chunk,
        source=source,
        link=link_of(Block(kind=BlockKind.REFERENCE, url=source["url"])),
        is_upload=any(file.digest == source["digest"] for file in case.files),
        passages=Marker([("cited", span)]).passages(page),
        earlier=[each for each in openings if each["page"] < (chunk.page or 0)][-1:],
        later=[each for each in openings if each["page"] > (chunk.page or 0)][:1],
    )


def original(visit: Visit, case_id: str, digest: str) -> Response:
    """A PDF opens in the browser's viewer. Anything else is saved, since a web page would run as the desk's own."""
    case = visit.case(case_id)
    if not (file := next((file for file in case.files if file.digest == digest), None)):
        raise HTTPException(404, visit.say("passage.gone"))
    path = visit.cases.path_of(case, file)
    if path.suffix.lower() != ".pdf":
        return FileResponse(path, filename=file.name, media_type="application/octet-stream")
    # Some viewers are plug-ins, which the desk's own policy forbids.
    headers = {"content-security-policy": "frame-ancestors 'none'"}
    return FileResponse(path, 200, headers, "application/pdf", filename=file.name, content_disposition_type="inline")


ROUTES = [route("/cases/{case_id}/passages/{chunk_id}", show), route("/cases/{case_id}/originals/{digest}", original)]
