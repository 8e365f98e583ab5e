"""Locators that a person can follow: headings, then table row or clause number, then page."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from jarvis_assets.core.records import ChunkKind
from jarvis_assets.documents import limits
from jarvis_assets.documents.blocks import Unread
from jarvis_assets.documents.document import Omission, Piece
from jarvis_assets.documents.limits import require_within
from jarvis_assets.documents.structure.flatten import Line
from jarvis_assets.documents.structure.markers import marker_of
from jarvis_assets.documents.structure.outline import trace_outline
from jarvis_assets.documents.wording import gap_reason, place

SEPARATOR = " › "
_TITLE_LENGTH = 24
_PLACES_NAMED = 3


def locate(items: Iterable[Line | Unread], printed: Sequence[str] = ()) -> tuple[list[Piece], list[Omission]]:
    """`printed` is the number that each page bears, where it bears one."""
    lines: list[Line] = []
    unread: list[tuple[int, Unread]] = []
    for item in items:
        if isinstance(item, Line):
            lines.append(item)
            require_within(len(lines), limits.CHUNKS, "too_many_chunks")
        else:
            unread.append((len(lines) - 1, item))
    trace_outline(lines)
    for headings, section in groupby(lines, lambda line: line.piece.headings):
        _locate_section(list(section), [_shortened(title) for title in headings], printed)
    return [line.piece for line in lines], _omissions(unread, lines)


def _shortened(title: str) -> str:
    # Never cut inside a number: reports check that each number they print has a source.
    return title if len(title) <= _TITLE_LENGTH else title[:_TITLE_LENGTH].rstrip("0123456789.,") + "…"


def _locate_section(lines: list[Line], path: list[str], printed: Sequence[str]) -> None:
    paragraphs = 0
    clause = ""
    for line in lines:
        piece = line.piece
        steps = list(path)
        aside = line.paragraphs[0][1].aside
        if line.frames:
            steps.append(place("row", table=line.frames[-1].table, row=line.frames[-1].row))
        if aside:
            steps.append(aside)
        if sheet_row := line.paragraphs[0][1].sheet_row:
            steps.append(place("sheet_row", row=sheet_row))
        elif piece.kind is ChunkKind.TABLE_ROW:
            steps.append(place("sheet_row" if line.sheet else "row", table=piece.table, row=piece.row))
        elif piece.kind is ChunkKind.CONTENTS:
            steps.append(place("contents"))
        elif piece.kind is ChunkKind.PARAGRAPH and not aside:
            paragraphs += 1
            marker = marker_of(piece.text)
            opens_section = marker and line is lines[0] and path and marker.label in path[-1]
            if marker is None:
                steps += [] if path or line.frames else [place("opening")]
                steps.append(place("paragraph", number=paragraphs))
            elif marker.scheme in ("bracketed", "circled"):
                steps.append(place("clause", number=clause + marker.label))
            elif not opens_section:
                clause = marker.label.rstrip("、.．")
                steps.append(clause if clause.startswith(("第", "附", "格")) else place("clause", number=clause))
        if piece.page:
            number = printed[piece.page - 1] if piece.page <= len(printed) else ""
            key = "page" if number in ("", str(piece.page)) else "printed_page"
            steps.append(place(key, page=piece.page, printed=number))
        piece.locator = SEPARATOR.join(steps)


def _omissions(unread: list[tuple[int, Unread]], lines: list[Line]) -> list[Omission]:
    """Each material gap stands alone. Harmless ones of a kind share an entry, or photos would bury the rest."""
    omissions: list[Omission] = []
    harmless: dict[str, list[str]] = {}
    for before, gap in unread:
        locator = _gap_locator(gap, lines[before] if before >= 0 else None)
        if gap.material:
            omissions.append(Omission(locator, gap.reason, retry=gap_reason("no_ocr") in gap.reason))
        else:
            harmless.setdefault(gap.reason, []).append(locator)
    for reason, locators in harmless.items():
        named = "；".join(locators[:_PLACES_NAMED])
        locator = place("more", places=named, count=len(locators)) if len(locators) > _PLACES_NAMED else named
        omissions.append(Omission(locator, reason, material=False))
    return list(dict.fromkeys(omissions))


def _gap_locator(gap: Unread, before: Line | None) -> str:
    if gap.placeless:
        return gap.aside or place("whole_file")
    if gap.page:
        steps = [place("page", page=gap.page)]
    else:
        steps = [_shortened(title) for title in before.piece.headings] if before else []
    return SEPARATOR.join(filter(None, [*steps, gap.aside])) or place("opening")
