"""Pages as passages: verbatim, short enough to read, and with a table's title, unit and header on each piece."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jarvis_assets.core.ids import content_id
from jarvis_assets.retrieval.layout import Table, content_lines, find_tables
from jarvis_assets.retrieval.splitting import split_spans

if TYPE_CHECKING:
    from jarvis_assets.core.records import EvidenceChunk, Source
    from jarvis_assets.documents.pages import PagedDocument

LONGEST_PASSAGE = 2000
_LONGEST_HEAD = 400


@dataclass(frozen=True)
class Passage:
    page: int
    """Position among the pages, from 0."""
    text: str
    head: tuple[str, ...]
    """What stands above a table that began before this passage."""


def cut_passages(pages: Sequence[str]) -> Iterator[Passage]:
    tables_on: dict[int, list[Table]] = defaultdict(list)
    for table in find_tables(content_lines(pages)):
        for page in {line.page for line in table.body}:
            tables_on[page].append(table)
    for page, text in enumerate(pages):
        for start, end in split_spans(text, LONGEST_PASSAGE - _LONGEST_HEAD):
            begun = bisect_left(tables_on[page], (page, start), key=_opening)
            cut = next(
                (table for table in tables_on[page][begun - 1 : begun] if _is_cut(table, page, start, end)), None
            )
            yield Passage(page, text[start:end], _head_above(cut, page, start) if cut else ())


def _opening(table: Table) -> tuple[int, int]:
    first = (table.head or table.body)[0]
    return first.page, first.start


def _is_cut(table: Table, page: int, start: int, end: int) -> bool:
    first, last = table.body[0], table.body[-1]
    return (page, start) < (last.page, last.end) and (first.page, first.start) < (page, end)


def _head_above(table: Table, page: int, start: int) -> tuple[str, ...]:
    """The lines nearest the rows matter most, so a head that is too long loses its beginning."""
    kept: list[str] = []
    room = _LONGEST_HEAD
    for line in reversed(table.head):
        if (line.page, line.start) < (page, start) and room > 1:
            kept.insert(0, line.text.strip()[1 - room :])
            room -= len(kept[0]) + 1
    return tuple(kept)


def passages_of(workflow: str, source: "Source", document: "PagedDocument") -> list["EvidenceChunk"]:
    """The chunks of a paged document. Show and rank them with `ranking.shown`."""
    from jarvis_assets.core.records import EvidenceChunk

    chunks = []
    for position, passage in enumerate(cut_passages([page.text for page in document.pages])):
        page = document.pages[passage.page]
        chunks.append(
            EvidenceChunk(
                case_id=source.case_id,
                chunk_id=content_id(workflow, source.case_id, source.source_id, position, passage.text),
                source_id=source.source_id,
                file=source.name,
                position=position,
                text=passage.text,
                locator=f"p. {page.number}",
                page=page.number,
                headings=passage.head,
                from_ocr=page.from_ocr,
            )
        )
    return chunks
