"""A file's passages in searchable form, kept by content so that a second question parses nothing."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from jarvis_assets.documents.cache import entry_path, remembered
from jarvis_assets.retrieval.terms import searchable

if TYPE_CHECKING:
    from jarvis_assets.core.records import EvidenceChunk, Gap, Source
    from jarvis_assets.documents.blocks import Row
    from jarvis_assets.documents.document import Document, Omission


@dataclass(frozen=True)
class Entry:
    page: int | None
    locator: str
    text: str
    """As shown: verbatim, under the head of a table that it continues."""
    words: str
    titles: str
    """Its short lines that are not rows, one a line."""
    rows: str
    """The labels of its table rows, one a line."""
    from_ocr: bool


@dataclass(frozen=True)
class FileIndex:
    name: str
    digest: str
    entries: list[Entry]
    unread: list[dict[str, str]]


def index_document(document: "Document") -> FileIndex:
    from jarvis_assets.retrieval.passages import cut_passages

    entries = [
        _entry("\n".join([*each.head, each.text]), each.rows, each.page.number, each.page.locator, each.page.from_ocr)
        for each in cut_passages(document)
    ]
    return FileIndex(document.name, document.digest, entries, _unread(document.gaps))


def index_case(sources: Sequence["Source"], chunks: Sequence["EvidenceChunk"]) -> list[FileIndex]:
    """The chunks of a stored case, as one index for each source."""
    from jarvis_assets.documents.tables.lines import row_of
    from jarvis_assets.retrieval.passages import LONGEST_PASSAGE
    from jarvis_assets.retrieval.splitting import split_spans

    entries: dict[str, list[Entry]] = defaultdict(list)
    for chunk in chunks:
        head = "".join(f"{line}\n" for line in chunk.headings if line not in chunk.text)[-LONGEST_PASSAGE // 5 :]
        for start, end in split_spans(chunk.text, LONGEST_PASSAGE - len(head)):
            text = head + chunk.text[start:end]
            entry = _entry(text, list(map(row_of, text.splitlines())), chunk.page, chunk.locator, chunk.from_ocr)
            entries[chunk.source_id].append(entry)
    return [FileIndex(each.name, each.digest, entries[each.source_id], _unread(each.gaps)) for each in sources]


def _unread(gaps: Sequence["Gap | Omission"]) -> list[dict[str, str]]:
    return [{"locator": gap.locator, "reason": gap.reason} for gap in gaps]


def _entry(text: str, lines: Sequence["Row"], page: int | None, locator: str, from_ocr: bool) -> Entry:
    from jarvis_assets.documents.tables.headings import is_title

    titles = "\n".join(searchable(line.text) for line in lines if not line.amounts and is_title(line.text))
    rows = "\n".join(searchable(line.caption) for line in lines if line.amounts)
    return Entry(page, locator, text, searchable(text), titles, rows, from_ocr)


def cached_index(cache: Path, digest: str, name: str, read: Callable[[], "Document"]) -> FileIndex:
    def make() -> tuple[FileIndex, bool]:
        document = read()
        return replace(index_document(document), name=""), not any(gap.retry for gap in document.gaps)

    entry = entry_path(cache, digest, name, maker=Path(__file__).parent)
    return replace(remembered(entry, FileIndex, make), name=name)
