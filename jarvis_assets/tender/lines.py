"""A tender's text as it is meant: only the ticked options, no drafting hints, and each value behind its label."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate

from jarvis_assets.core.records import CELL_SEPARATOR, ChunkKind, Citation, EvidenceChunk
from jarvis_assets.core.text import fold_width
from jarvis_assets.tender.lots import lot_in_cell, lot_mentioned, lot_opening
from jarvis_assets.tender.review_records import BINDING_ROLES, Clause, Role, Section

LONGEST_LABEL = 30
LONGEST_SENTENCE = 300
# The private-use characters are Wingdings boxes.
UNTICKED = "□☐◻\uf0a8\uf0a3\uf06f"
TICKED = "☑☒■√✓✔\uf0fe\uf052"

_BOX = re.compile(f"[{UNTICKED}{TICKED}]")
# Where a file does not keep the font, a Wingdings box is the letter that shares its code.
_BOX_LETTERS = {"þ": "☑", "ý": "☒", "¨": "☐", "£": "☐", "R": "☑"}
_BOX_LETTER = re.compile(r"[þý¨£R](?<![0-9A-Za-z].)(?= ?[^\W0-9A-Za-z_])")
_OPTION_END = re.compile(rf"[{UNTICKED}{TICKED}】|]|(?<!:)\n|$")
_SHORT_ANSWER = r"\s{0,3}(?:是|否|不?接受|不?允许|不?属于)"
_TICKED_ANSWER = re.compile(
    rf"[{TICKED}]{_SHORT_ANSWER}[\s/、]{{0,6}}([{UNTICKED}]){_SHORT_ANSWER}(?=\s{{0,3}}[^\W\d])"
)
_HINT = re.compile(r"(?:^|(?<=[\n。])|(?<=\| ))指引:[^\n|]*")
# Line breaks stay, and so does one space between two Latin words or numbers.
_STRAY_SPACE = r"[^\S\n](?:(?<![0-9A-Za-z].)|(?![0-9A-Za-z]))[^\S\n]*"
# What a line leaves out: for a value, its brackets and tick too; for wording, only what says nothing.
_FILLER = re.compile(rf"[【】_\0{TICKED}]+|(?<=\|)(?: ++\|)+|{_STRAY_SPACE}")
BLANKS = re.compile(rf"\0+|{_STRAY_SPACE}")
_LABEL = re.compile(r"[\d.、()一二三四五六七八九十]{0,8}+[^\d。;,|\n]{2,24}")
_COLUMN = re.compile("预算|限价|控制价|估算|截止时间|开标时间|保证金|是否|所属行业")

compiled = cache(re.compile)


@dataclass(slots=True)
class Line:
    """A paragraph, a table row or one cell."""

    chunk: EvidenceChunk
    section: Section
    lot: str | None
    text: str
    """Its label, if that stands in the paragraph before or the column's header, then its own words."""
    own: int = 0
    """Where its own words start in `text`."""
    span: tuple[int, int] | None = None
    """The cell's place in the chunk."""
    filler: re.Pattern[str] = _FILLER

    def cite(self, start: int = 0, end: int | None = None) -> Citation:
        """A span of `text` as a span of the verbatim chunk."""
        left, right = self.span or (0, len(self.chunk.text))
        start, end = max(start - self.own, 0), (len(self.text) if end is None else end) - self.own
        places, removed = _removals(self.chunk.text[left:right], self.filler)
        start, end = start + removed[bisect_right(places, start)], end + removed[bisect_left(places, end)]
        return Citation(chunk_id=self.chunk.chunk_id, start=left + start, end=left + max(start, end))

    def place_of(self, position: int) -> int:
        """Where a position of the verbatim chunk lies in `text`."""
        left, right = self.span or (0, len(self.chunk.text))
        places, removed = _removals(self.chunk.text[left:right], self.filler)
        gaps = bisect_left(range(len(places)), position - left, key=lambda gap: places[gap] + removed[gap])
        return self.own + max(position - left - removed[gaps], places[gaps - 1] if gaps else 0)

    def whole(self) -> "Found":
        return Found(self, next(compiled("(?s).*").finditer(self.text)))

    def opening(self) -> "Found":
        return Found(self, next(compiled("(?s).{1,30}|$").finditer(self.text, self.own)))

    def row(self) -> "Line":
        """The whole row that a cell is in."""
        return Line(self.chunk, self.section, self.lot, readable(self.chunk.text))

    def through(self, last: "Line") -> "Line":
        """The stretch of a row from this cell to another."""
        span = (self.span or (0, 0))[0], (last.span or (0, 0))[1]
        return Line(self.chunk, self.section, self.lot, readable(self.chunk.text[slice(*span)]), span=span)


@dataclass(slots=True)
class Found:
    line: Line
    match: re.Match[str]

    def __getitem__(self, group: int | str) -> str:
        return self.match[group] or ""

    @property
    def before(self) -> str:
        """Its sentence up to the match."""
        text = self.line.text[max(self.match.start() - LONGEST_SENTENCE, 0) : self.match.start()]
        return text[max(map(text.rfind, "。;\n")) + 1 :]

    @property
    def after(self) -> str:
        text = self.line.text[self.match.end() : self.match.end() + LONGEST_SENTENCE]
        return compiled("[。;\n]").split(text, maxsplit=1)[0]

    @property
    def sentence(self) -> str:
        return self.before + self[0] + self.after

    @property
    def nearby(self) -> str:
        """Its paragraph or row, as far as that is near."""
        return self.line.text[max(self.match.start() - LONGEST_SENTENCE, 0) : self.match.end() + LONGEST_SENTENCE]

    @property
    def lot(self) -> str | None:
        return lot_mentioned(self.before + self[0]) or self.line.lot

    def cite(self) -> Citation:
        return self.line.cite(*self.match.span())

    def cite_phrase(self, reach: int = 40) -> Citation:
        """The match with the rest of its phrase, so that a reader can tell what it is about."""
        before = compiled("[,|]").split(self.before[-reach:])[-1]
        after = compiled("[,|]").split(self.after[:reach])[0]
        return self.line.cite(self.match.start() - len(before), self.match.end() + len(after))


class Lines:
    def __init__(self, lines: Iterable[Line]) -> None:
        self.all = list(lines)
        self._having: dict[str, list[int]] = {}
        self._parts: dict[frozenset[Section], Lines] = {}

    def having(self, words: str) -> list[Line]:
        """The lines with any of the space-separated words. `a+b` stands for both a and b."""
        found: set[int] = set()
        for word in words.split():
            first, *others = word.split("+")
            if first not in self._having:
                self._having[first] = list(lines_holding(first, *self._joined))
            found.update(at for at in self._having[first] if all(map(self.all[at].text.__contains__, others)))
        return [self.all[index] for index in sorted(found)]

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        """All the text, which is much quicker to search than each line, and where each line starts in it."""
        return "\0".join(line.text for line in self.all), [0, *accumulate(len(line.text) + 1 for line in self.all)]

    def find(self, words: str, pattern: str) -> Iterator[Found]:
        """Matches in the lines that have one of the words. Most patterns are thus never compiled."""
        for line in self.having(words):
            yield from (Found(line, match) for match in compiled(pattern).finditer(line.text) if match.end() > line.own)

    def within(self, *sections: Section) -> "Lines":
        key = frozenset(sections)
        if key not in self._parts:
            self._parts[key] = Lines(line for line in self.all if line.section in key)
        return self._parts[key]

    def outside(self, *sections: Section) -> "Lines":
        return self.within(*set(Section).difference(sections))


def lines_holding(word: str, text: str, starts: Sequence[int]) -> Iterator[int]:
    """The number of each line of a text that holds the word. `starts` ends with where a further line would start."""
    following = 0
    while (at := text.find(word, starts[following])) >= 0:
        following = bisect_right(starts, at)
        yield following - 1


def says(pattern: str, text: str) -> bool:
    return compiled(pattern).search(text) is not None


def tidy(text: str) -> str:
    """A title or label on one line."""
    return BLANKS.sub("", fold_width(text).replace("\n", " "))


@lru_cache(maxsize=8192)
def readable(text: str, filler: re.Pattern[str] = _FILLER) -> str:
    """Remembered, because the profile, the facts and the finders each read the same chunks."""
    return filler.sub("", chosen(text))


def binding_lines(chunks: Sequence[EvidenceChunk], clauses: Sequence[Clause]) -> Lines:
    """The project's own terms: not its forms, quoted policy or the agency's general terms."""
    clause_of = {clause.chunk_id: clause for clause in clauses}
    return lines_of(
        (chunk, clause.section, clause.lot)
        for chunk in chunks
        if (clause := clause_of[chunk.chunk_id]).role in BINDING_ROLES or clause.role == Role.NAVIGATION
    )


def lines_of(placed: Iterable[tuple[EvidenceChunk, Section, str | None]]) -> Lines:
    lines: list[Line] = []
    header: tuple[str, ...] = ()
    label, table = "", None
    for chunk, section, lot in placed:
        if chunk.kind == ChunkKind.CONTENTS or section in (Section.FORMS, Section.GENERAL_TERMS):
            continue
        text = readable(chunk.text)
        if not chunk.cells:
            lines.append(Line(chunk, section, lot, label + text, len(label)))
            if not lot_opening(text):
                label = text.removesuffix(":") + ":" if _LABEL.fullmatch(text) else ""
            continue
        label = ""
        if table != (chunk.source_id, chunk.table):
            # A first row with one cell is the table's title, and the header comes next.
            is_title = chunk.row == 1 and sum(map(bool, chunk.cells)) == 1 < len(chunk.cells)
            table, header = None if is_title else (chunk.source_id, chunk.table), _header(chunk)
            lines.append(Line(chunk, section, lot, text))
        else:
            lines += _row(Line(chunk, section, lot, text), header)
    return Lines(lines)


def cell_lines(row: Line) -> Iterator[Line]:
    start = 0
    for cell in row.chunk.cells:
        yield Line(
            row.chunk, row.section, row.lot, readable(cell, row.filler), 0, (start, start + len(cell)), row.filler
        )
        start += len(cell) + len(CELL_SEPARATOR)


def _header(chunk: EvidenceChunk) -> tuple[str, ...]:
    """The titles of a table whose columns hold facts. A first row with a number in it is not a header."""
    titles = tuple(readable(cell).replace("\n", "") for cell in chunk.cells)
    is_header = all(len(title) <= LONGEST_LABEL and not says(r"^\d|:$", title) for title in titles)
    return titles if is_header and any(map(_COLUMN.search, titles)) else ()


def _row(row: Line, header: tuple[str, ...]) -> Iterator[Line]:
    cells = list(zip(header, cell_lines(row), strict=False)) if header else []
    for title, cell in cells:
        row.lot = lot_in_cell(title, cell.text) or row.lot
    yield row
    for title, cell in cells:
        if cell.text and _COLUMN.search(title):
            yield Line(row.chunk, row.section, row.lot, f"{title}:{cell.text}", len(title) + 1, cell.span)


@lru_cache(maxsize=64)
def _removals(text: str, filler: re.Pattern[str]) -> tuple[list[int], list[int]]:
    """Where in the readable text something was removed, and how much had been removed before and after each."""
    places, removed = [], [0]
    for found in filler.finditer(chosen(text)):
        places.append(found.start() - removed[-1])
        removed.append(removed[-1] + len(found[0]))
    return places, removed


def with_boxes(text: str) -> str:
    """Width folded, and each box as a box. The length is kept."""
    text = fold_width(text)
    lost_font = any(map(text.__contains__, "þý¨£"))
    return _BOX_LETTER.sub(lambda letter: _BOX_LETTERS[letter[0]], text) if lost_font else text


def chosen(text: str) -> str:
    """Width folded, and what was not ticked or is only a hint struck out. The length is kept."""
    text = with_boxes(text)
    if "指引:" in text:
        text = _HINT.sub(lambda hint: "\0" * len(hint[0]), text)
    if not _BOX.search(text):
        return text
    # In "☑接受 □不接受联合体", the words after the last answer belong to both.
    shared = {match.start(1): match.end() for match in _TICKED_ANSWER.finditer(text)}
    characters = list(text)
    for box in _BOX.finditer(text):
        start = box.start()
        if box[0] in UNTICKED:
            overwritten = text[start + 1 : start + 2] in ("√", "✓")
            end = start + 1 if overwritten else shared.get(start) or next(_OPTION_END.finditer(text, start + 1)).start()
            characters[start:end] = "\0" * (end - start)
    return "".join(characters)
