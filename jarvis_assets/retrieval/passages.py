"""Pages as passages: verbatim, short enough to read, and with a table's title, unit and header on each piece."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import EvidenceChunk, Source
from jarvis_assets.documents.document import Document, Page
from jarvis_assets.documents.tables.finding import tables_of
from jarvis_assets.documents.tables.headed import HeadedTable
from jarvis_assets.documents.tables.lines import lines_of
from jarvis_assets.retrieval.splitting import split_spans

LONGEST_PASSAGE = 2000
_LONGEST_HEAD = 400


@dataclass(frozen=True)
class Passage:
    page: Page
    text: str
    head: tuple[str, ...]
    """What stands above a table that began before this passage."""


def cut_passages(document: Document) -> Iterator[Passage]:
    rows_on: dict[int, list[tuple[int, HeadedTable]]] = defaultdict(list)
    for table in tables_of(lines_of(document)):
        for row in table.rows:
            rows_on[row.page.number].append((row.start, table))
    for page in document.pages:
        for start, end in split_spans(page.text, LONGEST_PASSAGE - _LONGEST_HEAD):
            first = next((table for at, table in rows_on[page.number] if start <= at < end), None)
            yield Passage(page, page.text[start:end], _head_above(first, page, start) if first else ())


def _head_above(table: HeadedTable, page: Page, start: int) -> tuple[str, ...]:
    """The lines nearest the rows matter most, so a head that is too long loses its beginning."""
    kept: list[str] = []
    room = _LONGEST_HEAD
    for line in reversed(table.head):
        if (line.page.number, line.start) < (page.number, start) and room > 1:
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
