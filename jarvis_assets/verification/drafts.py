"""A draft's sentences and table cells as statements, each with the piece of the draft that holds it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from jarvis_assets.core.quantities import find_quantities
from jarvis_assets.core.records import ChunkKind
from jarvis_assets.core.sentences import sentence_spans
from jarvis_assets.core.text import blanked, fold_width
from jarvis_assets.documents.document import Piece
from jarvis_assets.documents.tables.headings import currency_of, is_title, power_of
from jarvis_assets.retrieval.terms import has_han
from jarvis_assets.verification.checking import Statement
from jarvis_assets.verification.periods import find_periods
from jarvis_assets.verification.tokens import folded
from jarvis_assets.verification.wording import Wording

_LIST_MARK = re.compile(
    r"^\s*(?:[-*•·●▪]\s|\(?\d{1,2}[、)]|\d{1,2}\.(?!\d)"
    r"|\d{1,2}(?:\.\d{1,2}){1,3} (?=[^\d%万亿元a-z])|\(?[一二三四五六七八九十]{1,3}[、)])"
)
_CAPTION = re.compile(r"(?i)(?:图?表|图|table|figure|exhibit) ?\d{1,3}[:. ]|(?:资料|数据)?来源:|sources?:")
_NOTE_MARK = re.compile(r"\[\^?\d{1,3}\]")
_UNIT_NOTE = re.compile(
    r"(?i)\([^()]{0,40}(?:元|[万亿%$€£¥]|illion|thousand|\b(?:usd|rmb|cny|hkd|eur|bn|mn?)\b)[^()]{0,40}\)"
    r"|单位:\S*|/[万亿百千]*元|,? in (?:thousands|[mb]illions)"
)
_SHORT_SCALE = re.compile(r"(?i)(?:[$€£¥(]|\b(?:usd|rmb|cny|hkd|eur)) ?(m|mn|mm|million|b|bn|billion|k)\b|([万亿])\)")
_SHORT_POWERS = {"m": 6, "b": 9, "k": 3, "万": 4, "亿": 8}
_SCALE_WORDS = {3: " thousand", 4: "万", 6: " million", 7: "千万", 8: "亿", 9: " billion"}
_BARE_NUMBER = re.compile(
    r"(?P<minus>[-−(])?\+?(?P<sign>[$€£¥])? ?(?P<late>\()?(?P<digits>\d[\d,]*(?:\.\d+)?)(?P<percent>%)?\)?(?P<outer>%)?"
)
_ONLY_A_CHANGE = re.compile(
    r"(?i)(?:同比|环比|增[长速减幅]|变[动化]|幅度|比例|率|较上年|yoy|y/y|qoq|year|over|on|growth|rate|change|[\s%-])+"
)
_NOT_MONEY = re.compile(r"(?i)每股|per (?:\w+ )?share|\beps\b|率|margin|ratio|人数|employees")


@dataclass(frozen=True)
class Placed:
    statement: Statement
    piece: int
    """Position in the draft, from 0."""
    start: int
    end: int


def statements_of(pieces: Sequence[Piece]) -> list[Placed]:
    found: list[Placed] = []
    for table, group in groupby(range(len(pieces)), key=lambda at: pieces[at].table):
        places = list(group)
        if table is not None and len(places) > 1:
            found += _table(pieces, places)
        else:
            found += (placed for at in places for placed in _paragraph(pieces[at], at))
    title = _title(pieces)
    is_chinese = 2 * sum(has_han(each.statement.text) for each in found) >= len(found)
    say = Wording("zh" if is_chinese else "en")

    def completed(statement: Statement) -> Statement:
        return replace(statement, locator=say.locator(statement.locator), headings=(title, *statement.headings))

    return [replace(each, statement=completed(each.statement)) for each in found if not title or each.piece]


def _title(pieces: Sequence[Piece]) -> str:
    """The first line, if it is no sentence. It often names the company and the year for all that follows."""
    text = pieces[0].text if len(pieces) > 1 and pieces[0].table is None else ""
    return "" if _states_a_number(text) or not is_title(fold_width(text)) or text.endswith(".") else text


def _paragraph(piece: Piece, at: int) -> Iterator[Placed]:
    mark = _LIST_MARK.match(fold_width(piece.text))
    skipped = mark.end() if mark else 0
    text = piece.text[skipped:]
    is_heading = piece.kind == ChunkKind.HEADING or _CAPTION.match(fold_width(text))
    if piece.kind == ChunkKind.CONTENTS or (is_heading and not _states_a_number(text)):
        return
    for number, (start, end) in enumerate(sentence_spans(text)):
        reading = _NOTE_MARK.sub("", text[start:end])
        if any(map(str.isalnum, _UNIT_NOTE.sub("", fold_width(reading)))):
            statement = Statement(text[start:end], piece.locator, reading, _titles(piece), follows=number > 0)
            yield Placed(statement, at, skipped + start, skipped + end)


def _titles(piece: Piece) -> tuple[str, ...]:
    """A numbered sentence may have been read as a heading, and is no context for those after it."""
    return tuple(heading for heading in piece.headings if not _states_a_number(_LIST_MARK.sub("", fold_width(heading))))


def _states_a_number(text: str) -> bool:
    return any(quantity.unit or quantity.power for quantity in find_quantities(text))


def _table(pieces: Sequence[Piece], places: Sequence[int]) -> Iterator[Placed]:
    first_body = next((n for n, at in enumerate(places) if any(map(_is_value, pieces[at].cells[1:]))), 1)
    header = _header([pieces[at].cells for at in places[:first_body]], max(len(pieces[at].cells) for at in places))
    lead = [
        piece.text
        for piece in pieces[max(places[0] - 2, 0) : places[0]]
        if piece.table is None and len(piece.text) < 120
    ]
    headings = (*_titles(pieces[places[0]]), *(text for text in lead if not _states_a_number(text)))
    label = ""
    for at in places[first_body:]:
        piece = pieces[at]
        cells = [fold_width(cell).strip() for cell in piece.cells]
        # A row of growth rates speaks of the row above it.
        continues = not cells[0] or _ONLY_A_CHANGE.fullmatch(_UNIT_NOTE.sub("", cells[0]))
        row, label = (f"{_UNIT_NOTE.sub('', label)} {cells[0]}", label) if continues else (cells[0], cells[0])
        offset = 0
        for column, cell in enumerate(cells):
            start = piece.text.find(piece.cells[column], offset)
            offset = start + len(piece.cells[column])
            if not column or not any(map(str.isalnum, cell)) or cell.lower() in ("n/a", "不适用"):
                continue
            if not _is_value(cell) and len(cell) < 16:
                row = f"{row} {cell}" if not any(map(_is_value, cells[1:column])) else row
                continue
            above = _column_name(header, column)
            value = _with_unit(cell, [above, row], [header[0], *reversed(lead)])
            reading = " ".join(_UNIT_NOTE.sub(" ", name) for name in (header[0], row, above)) + f" {value}"
            text = " · ".join(filter(None, (row.strip(), header[column], piece.cells[column])))
            yield Placed(Statement(text, piece.locator, " ".join(reading.split()), headings), at, start, offset)


def _is_value(cell: str) -> bool:
    text = folded(cell)
    return bool(find_quantities(blanked(text, (period[:2] for period in find_periods(text)), " ")))


def _header(rows: Sequence[Sequence[str]], width: int) -> list[str]:
    """Each column's header rows as one name. An upper cell runs on over the empty ones beside it."""
    names = [""] * width
    for number, row in enumerate(rows):
        spanning = ""
        for column, cell in enumerate(row):
            spanning = cell or (spanning if number < len(rows) - 1 and column > 1 else "")
            names[column] = f"{names[column]} {fold_width(spanning)}".strip()
    return names


def _column_name(header: Sequence[str], column: int) -> str:
    """A column of changes speaks of the latest period to its left, or else of its neighbour."""
    if column < 2 or not _ONLY_A_CHANGE.fullmatch(_UNIT_NOTE.sub("", header[column])):
        return header[column]
    dated = []
    for name in reversed(header[1:column]):
        if not (periods := find_periods(folded(name))):
            break
        dated.append((periods[0][2].order, name))
    return f"{_UNIT_NOTE.sub('', max(dated)[1] if dated else header[column - 1])} {header[column]}"


def _with_unit(cell: str, own: Sequence[str], shared: Sequence[str]) -> str:
    """A bare number with the unit that its column or row, or else the whole table, gives it."""
    number = _BARE_NUMBER.fullmatch(cell)
    if not number:
        return cell
    minus = "-" if number["minus"] or number["late"] else ""
    if number["percent"] or number["outer"] or any("%" in name for name in own):
        return f"{minus}{number['digits']}%"
    notes = [*own] if any(_NOT_MONEY.search(name) for name in own) else [*own, *shared]
    power = next((found for note in notes if (found := _power(note)) is not None), 0)
    currency = number["sign"] or next(filter(None, map(_currency, notes)), "")
    return f"{minus}{currency}{number['digits']}{_SCALE_WORDS.get(power, '')}"


def _power(note: str) -> int | None:
    note = fold_width(note)
    if short := _SHORT_SCALE.search(note):
        return _SHORT_POWERS[(short[1] or short[2])[0].lower()]
    return power_of(note.replace("/", "单位:") if has_han(note) else note)


def _currency(note: str) -> str | None:
    note = " ".join(_UNIT_NOTE.findall(fold_width(note)))
    return currency_of(note) or ("CNY" if "元" in note else "$" if "$" in note else None)
