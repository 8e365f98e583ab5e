"""Reads a user's own list of standards from the rows of a spreadsheet."""

from collections.abc import Iterator, Mapping
from datetime import date

from jarvis_assets.core.dates import parse_date
from jarvis_assets.core.errors import InputError
from jarvis_assets.core.text import plain
from jarvis_assets.documents.document import Document
from jarvis_assets.tender.notes.kinds import PHRASES
from jarvis_assets.tender.notes.standard_list import Edition, codes_in

_COLUMNS = ("code", "title", "status", "withdrawn_on", "replaced_by", "source")


def editions_in(document: Document, today: date) -> list[Edition]:
    """All of the list or nothing: a row that cannot be read raises InputError with its place."""
    editions: dict[tuple[str, str, str], Edition] = {}
    for place, row in _rows(document):
        try:
            edition = _edition(row, document.name, today)
        except InputError as error:
            raise InputError(f"{document.name}, {place}: {error}") from error
        if editions.setdefault(codes_in(edition.code)[0].edition, edition).withdrawn != edition.withdrawn:
            raise InputError(f"{document.name}, {place}: {edition.code} is listed both as in force and as withdrawn")
    if not editions:
        raise InputError(f"{document.name}: no standards under a header row with 标准号 (code) and 状态 (status)")
    return list(editions.values())


def _rows(document: Document) -> Iterator[tuple[str, dict[str, str]]]:
    """Those under a header. A row with one cell that names no standard is a title, a group's name or a footnote."""
    titles = {title: column for column in _COLUMNS for title in PHRASES.row(f"import.{column}")}
    columns: dict[str, int] = {}
    above: dict[str, str] = {}
    for piece in document.pieces:
        named = {
            titles[plain(cell)]: at for at, cell in reversed(list(enumerate(piece.cells))) if plain(cell) in titles
        }
        if "code" in named and named.keys() & {"status", "withdrawn_on"}:
            columns = named
            continue
        row = {
            name: above.get(name, "") if at in piece.merged_above else " ".join(piece.cells[at].split())
            for name, at in columns.items()
            if at < len(piece.cells)
        }
        above = row
        if row and (codes_in(row.get("code", "")) or sum(map(bool, row.values())) > 1):
            yield piece.locator, row


def _edition(row: Mapping[str, str], file: str, today: date) -> Edition:
    filled = {
        name: cell for name, cell in row.items() if plain(cell) and plain(cell) not in PHRASES.row("import.empty")
    }
    codes = codes_in(row.get("code", ""))
    if len(codes) != 1 or len(codes[0].year) not in (2, 4):
        raise InputError(f"“{row.get('code', '')}” is not one standard with its year, such as GB/T 3324-2017")
    withdrawn_on = parse_date(filled["withdrawn_on"]) if "withdrawn_on" in filled else None
    status = plain(filled.get("status", ""))
    withdrawn = status in PHRASES.row("import.not_in_force")
    if (
        not withdrawn
        and status not in PHRASES.row("import.in_force")
        and (status or ("status" in row and not withdrawn_on))
    ):
        raise InputError(f"the status “{row['status']}” is not known; write 现行 or 废止")
    return Edition(
        code=str(codes[0]),
        title=filled.get("title", ""),
        withdrawn=withdrawn or withdrawn_on is not None,
        withdrawn_on=withdrawn_on,
        replaced_by=filled.get("replaced_by", ""),
        source=filled.get("source", file),
        checked_on=today,
    )
