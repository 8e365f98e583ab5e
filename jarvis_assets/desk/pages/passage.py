"""A cited passage on its page of the source."""

from collections.abc import Mapping, Sequence
from concurrent.futures.process import BrokenProcessPool
from typing import TYPE_CHECKING, Any

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from jarvis_assets.core.records import Citation, EvidenceChunk
from jarvis_assets.desk.brief_words import BriefWords
from jarvis_assets.desk.evidence import chunks_where, spans_named
from jarvis_assets.desk.marking import Marker
from jarvis_assets.desk.returning import came_from
from jarvis_assets.desk.visits import Visit, address_of, route
from jarvis_assets.reporting.blocks import Block, BlockKind
from jarvis_assets.reporting.layout import link_of
from jarvis_assets.research.shelf import fetched_path
from resources.cases.register import Case
from resources.models.ocr import Ocr

if TYPE_CHECKING:
    from jarvis_assets.documents.pdf.facsimile import Facsimile

_PATIENCE_SECONDS = 90


def show(visit: Visit, case: Case, chunk_id: str) -> Response:
    store = visit.warehouse
    with store.connect():
        if not (found := chunks_where(store, case, "chunk_id = ?", [chunk_id])):
            raise HTTPException(404, visit.say("passage.gone"))
        chunk, of_source = found[0], [case.case_id, found[0].source_id]
        page = chunks_where(store, case, "source_id = ? and page is not distinct from ?", [chunk.source_id, chunk.page])
        source = store.query("select * from staging.stg_sources where case_id = ? and source_id = ?", of_source)[0]
        openings = store.query(
            """
            select page, arg_min(chunk_id, position) as chunk_id from staging.stg_chunks
            where case_id = ? and source_id = ? and page is not null group by page order by page
            """,
            of_source,
        )
        words = BriefWords.load(store, case, visit.say)
    spans = spans_named(visit.request.query_params.getlist("span"), page)
    return visit.page(
        "passage",
        case=case,
        chunk=chunk,
        source=source,
        link=link_of(Block(kind=BlockKind.REFERENCE, url=source["url"])),
        is_upload=any(file.digest == source["digest"] for file in case.files),
        words=words,
        quotes=[span.quote(held) for held, span in spans],
        facsimile=_facsimile(visit, case, source, chunk.page, spans) if source["format"] == "pdf" else None,
        passages=Marker(("cited", span) for _, span in spans).passages(page),
        back=came_from(visit, address_of(case)),
        earlier=[each for each in openings if each["page"] < (chunk.page or 0)][-1:],
        later=[each for each in openings if each["page"] > (chunk.page or 0)][:1],
    )


def _facsimile(
    visit: Visit,
    case: Case,
    source: Mapping[str, Any],
    page: int | None,
    spans: Sequence[tuple[EvidenceChunk, Citation]],
) -> "Facsimile | None":
    """Drawn in another process, since PDFium bears neither threads nor every file. The page says if it was not."""
    from jarvis_assets.documents.pdf.facsimile import Facsimile, Quote, facsimile_of

    digest, folder = source["digest"], visit.home.case_folder(case.workflow, case.case_id)
    uploads = (visit.cases.path_of(case, file) for file in case.files if file.digest == digest)
    if page is None or not (path := next(uploads, fetched_path(folder, digest))).exists():
        return None
    quotes = [Quote(chunk.text, span.start, span.end) for chunk, span in spans]
    given = (path, digest, page, quotes, Ocr.load(visit.home), folder / "parsed")
    try:
        # Not under the case's id, which would show the case as queued.
        drawn = visit.desk.chores.start(repr(given), facsimile_of, *given).result(_PATIENCE_SECONDS)
    except (TimeoutError, BrokenProcessPool):
        return None
    return drawn if isinstance(drawn, Facsimile) else None


def original(visit: Visit, case: Case, digest: str) -> Response:
    """A PDF opens in the browser's viewer. Anything else is saved, since a web page would run as the desk's own."""
    if not (file := next((file for file in case.files if file.digest == digest), None)):
        raise HTTPException(404, visit.say("passage.gone"))
    path = visit.cases.path_of(case, file)
    if path.suffix.lower() != ".pdf":
        return FileResponse(path, filename=file.name, media_type="application/octet-stream")
    # Some viewers are plug-ins, which the desk's own policy forbids.
    headers = {"content-security-policy": "frame-ancestors 'none'"}
    return FileResponse(path, 200, headers, "application/pdf", filename=file.name, content_disposition_type="inline")


ROUTES = [route("/cases/{case_id}/passages/{chunk_id}", show), route("/cases/{case_id}/originals/{digest}", original)]
