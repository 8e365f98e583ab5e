"""How much one file may ask of us. Each limit lies well above real use; past it we refuse at once."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 200 * MEGABYTE
TEXT_BYTES = 50 * MEGABYTE
"""Text, Markdown, CSV and HTML."""
XML_BYTES = 100 * MEGABYTE
"""The unpacked text of one Office file."""
XML_TAGS = 3_000_000
"""Markup costs memory by the tag, not by the byte."""
HTML_TAGS = 500_000
STYLE_SECONDS = 20
"""Of processor time, to match a page's style sheets to its elements."""
MARKDOWN_SIGNS = 100_000
"""Brackets, asterisks and bars."""
UNPACKED_BYTES = 500 * MEGABYTE
"""All that one archive holds, nested archives included."""
ARCHIVE_FILES = 200
ARCHIVE_DEPTH = 3
PAGES = 3000
PIXELS = 80_000_000
CHUNKS = 100_000
CELLS = 500_000
COLUMNS = 256
UNDECODED_CHARACTERS = 10
"""More replacement characters than this mean lost words, and not an odd symbol."""
OCR_PAGES = 300
"""Scanned pages read in one file. The rest are material gaps."""
OCR_PICTURES = 30
"""Pictures with text read in one file. The rest are material gaps."""


class Unreadable(Exception):
    """A file that cannot be used. The cause names a message under `file`, and a gap under `refusals`."""

    def __init__(self, cause: str, **details: object) -> None:
        super().__init__(cause)
        self.cause = cause
        self.details = details


def require_within(amount: int, limit: int, cause: str) -> None:
    if amount > limit:
        raise Unreadable(cause, limit=f"{limit:,}", megabytes=limit // MEGABYTE)
