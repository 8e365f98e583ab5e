"""A file in, documents out."""

from pathlib import Path
from typing import Any

from jarvis_assets.core.ids import digest_of
from jarvis_assets.core.text import decode_text
from jarvis_assets.documents.document import Document
from jarvis_assets.documents.flatten import flatten
from jarvis_assets.documents.formats import format_of, load, refusal
from jarvis_assets.documents.limits import Unreadable
from jarvis_assets.documents.locating import locate
from jarvis_assets.documents.plain_text import read_text
from jarvis_assets.documents.web import read_html, read_markdown
from jarvis_assets.documents.word import read_word
from jarvis_assets.documents.word_package import WordPackage


def read_documents(
    path: Path, *, ocr: Any = None, cache: Path | None = None, name: str | None = None
) -> list[Document]:
    name = name or path.name
    try:
        content = load(path)
        found = format_of(content, name)
        readers = {"text": read_text, "markdown": read_markdown, "html": read_html}
        if found == "docx":
            blocks = read_word(WordPackage(content))
        elif found in readers:
            blocks = readers[found](decode_text(content))
        else:
            raise Unreadable("unknown")
        pieces, gaps = locate(flatten(blocks, lambda picture: []))
    except Unreadable as error:
        raise refusal(name, error) from error
    return [Document(name, digest_of(content), found, tuple(pieces), tuple(gaps))]
