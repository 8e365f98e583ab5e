"""Reads a filing page by page, once for each content.

`reading.py` rebuilds headings and ruled tables for documents that are reviewed clause by clause. Filings run to
hundreds of pages and are cited by page, so this reader keeps only the text, and is several times quicker.
"""

import json
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.ids import digest_of
from jarvis_assets.documents.pages_records import Page, PagedDocument, PageGap, TaggedValue

CACHE_FORMAT = 1


def read_pages(path: Path, *, ocr: Any = None, cache: Path | None = None, name: str | None = None) -> PagedDocument:
    """Raises InputError for a file that cannot be used. Scanned pages are gaps unless `ocr` is given."""
    name = name or path.name
    content = path.read_bytes()
    digest = digest_of(content)
    entry = cache / f"{digest}.pages{CACHE_FORMAT}.json" if cache else None
    if entry and (known := _recall(entry)):
        return replace(known, name=name)

    from jarvis_assets.documents.pages_parsing import parse_pages

    document = parse_pages(path, content, name, digest, ocr)
    if not any(page.text for page in document.pages):
        cause = f": {document.gaps[0].reason}" if document.gaps else ""
        raise InputError(f"{name}: no text could be read{cause}")
    # A page that went unread for want of an OCR engine deserves another try next time.
    if entry and not any(gap.retry for gap in document.gaps):
        _remember(entry, document)
    return document


def _remember(entry: Path, document: PagedDocument) -> None:
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=entry.parent, prefix=entry.name, delete=False) as draft:
        draft.write(json.dumps(document, default=vars, ensure_ascii=False).encode("utf-8", "replace"))
    Path(draft.name).replace(entry)


def _recall(entry: Path) -> PagedDocument | None:
    """None for an entry that is absent or damaged, so that the file is read again."""
    try:
        stored = json.loads(entry.read_bytes())
        pages = [page | {"edges": {int(at): x for at, x in page["edges"].items()}} for page in stored["pages"]]
        tagged = [value | {"members": tuple(map(tuple, value["members"]))} for value in stored["tagged"]]
        parts = {
            "pages": tuple(Page(**page) for page in pages),
            "gaps": tuple(PageGap(**gap) for gap in stored["gaps"]),
            "tagged": tuple(TaggedValue(**value) for value in tagged),
        }
        return PagedDocument(**stored | parts)
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
