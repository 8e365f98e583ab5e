"""Pages as passages: verbatim, short enough to read, and with a table's title, unit and header on each piece."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import EvidenceChunk, Source
from jarvis_assets.documents.blocks import Row
from jarvis_assets.documents.document import Document, Page
from jarvis_assets.documents.tables.finding import tables_of
from jarvis_assets.documents.tables.lines import lines_of
from jarvis_assets.retrieval.splitting import split_spans

LONGEST_PASSAGE = 2000
_LONGEST_HEAD = 400
_START = attrgetter("start")


@dataclass(frozen=True)
class Passage:
    page: Page
    text: str
    head: tuple[str, ...]
    """What stands above a table that began before this passage."""
    rows: tuple[Row, ...]
    """Its lines and those of its head."""


def cut_passages(document: Document) -> Iterator[Passage]:
    lines = list(lines_of(document))
    table_of = {row: table for table in tables_of(lines) for row in table.rows}
    on_page = {number: list(rows) for number, rows in groupby(lines, lambda row: row.page.number)}
    for page in document.pages:
        own = on_page.get(page.number, [])
        for start, end in split_spans(page.text, LONGEST_PASSAGE - _LONGEST_HEAD):
            rows = own[bisect_left(own, start, key=_START) : bisect_left(own, end, key=_START)]
            head = next((table_of[row].head for row in rows if row in table_of), ())
            head = tuple(line for line in head if (line.page.number, line.start) < (page.number, start))
            shown = _shown(head)
            yield Passage(page, page.text[start:end], shown, (*head[len(head) - len(shown) :], *rows))


def _shown(head: Sequence[Row]) -> tuple[str, ...]:
    """The lines nearest the rows matter most, so a head that is too long loses its beginning."""
    kept: list[str] = []
    room = _LONGEST_HEAD
    for line in reversed(head):
        if room > 1:
            kept.insert(0, line.page.text[line.start : line.end].strip()[1 - room :])
            room -= len(kept[0]) + 1
    return tuple(kept)


def passages_of(workflow: str, source: Source, document: Document) -> list[EvidenceChunk]:
    """The chunks of a document's pages. Show and rank them with `ranking.shown`."""
    return [
        EvidenceChunk(
            case_id=source.case_id,
            chunk_id=content_id(workflow, source.case_id, source.source_id, position, passage.text),
            source_id=source.source_id,
            file=source.name,
            position=position,
            text=passage.text,
            locator=passage.page.locator,
            page=passage.page.number,
            headings=passage.head,
            from_ocr=passage.page.from_ocr,
        )
        for position, passage in enumerate(cut_passages(document))
    ]
