"""Plain text: a line is a paragraph unless it was wrapped, and lines parted by tabs or bars are table rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from jarvis_assets.core.characters import as_seen
from jarvis_assets.documents import limits
from jarvis_assets.documents.blocks import Block, Cell, Paragraph, Row, Table, Unread
from jarvis_assets.documents.drawn_tables import drawn_tables
from jarvis_assets.documents.limits import require_within
from jarvis_assets.documents.structure.markers import BULLETS, DIVISIONS, marker_of
from jarvis_assets.documents.wording import gap_reason

_CELL_EDGE = re.compile(r"\t|(?:^| )\|(?= |$)")
_DRAWN_RULE = re.compile(r"\+--|[┌┏]")
_NUMBERED_ROW = re.compile(r"\d{1,2}(?:\t| \| )\S.*(?:\t| \|)")
_CELL_A_LINE = re.compile(r"(?m)^(?:序\s?号|编号|项号)\n+(?:[^\d\n。|\t]{1,20}\n+){1,16}[1１]$")
_ENDED = re.compile(r"(?:[。；;：:！？!?]|(?<!\d)\.)[）)”]?\s*$")
_NEW_ITEM = re.compile(rf"\s*[{''.join(BULLETS)}]|\u3000\u3000| {{4}}")
_LETTERED = re.compile(r"[（(]?[A-Za-z][.、）)]")
_TITLE = re.compile(r"[\w\s、（）()]{0,20}")
_LABELLED = re.compile(r"\w{2,8}[：:]")
_UNBREAKABLE = re.compile(r"\s?[（(“《【]?(?:[!-~]{1,40}|.)[，。、；：）”》】]{0,2}")
_MARGINS = range(10, 201)
_SLACK = 0.07
"""Text copied from a page was set in a proportional font, so its full lines differ by this share."""


def read_text(text: str) -> list[Block]:
    require_within(text.count("\n") + text.count("\r"), 6 * limits.CHUNKS, "too_many_chunks")
    require_within(text.count("\t") + text.count("|"), limits.CELLS, "too_many_cells")
    lines = [line.rstrip(" ") for line in text.splitlines()]
    drawn = list(drawn_tables(lines)) if _DRAWN_RULE.search(text) else []
    edges = [0, *(edge for place, _ in drawn for edge in (place.start, place.stop)), len(lines)]
    stretches = [lines[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    wrapping = _wrapping([as_seen(line) for stretch in stretches for line in stretch])
    stretches = [list(_without_spacing(wrapping.undone(each) if wrapping else each)) for each in stretches]
    blocks: list[Block] = []
    for number, stretch in enumerate(stretches):
        blocks += [*with_tables(map(Paragraph, stretch)), *(table for _, table in drawn[number : number + 1])]
    # Empty and merged cells leave no trace there, so putting the rows together again would be a guess.
    if _CELL_A_LINE.search(as_seen("\n".join(line.strip() for stretch in stretches for line in stretch))):
        blocks.append(Unread(gap_reason("tables_lost"), placeless=True))
    return blocks


def _without_spacing(lines: Iterable[str]) -> Iterator[str]:
    """An empty line is kept only where it parts two tables, which differ in width."""
    last, apart = "", False
    for line in lines:
        if line.strip():
            if apart and len(_CELL_EDGE.findall(line)) != len(_CELL_EDGE.findall(last)):
                yield ""
            yield (last := line)
        apart = not line.strip()


def with_tables(lines: Iterable[Paragraph]) -> Iterator[Block]:
    for tabular, group in groupby(lines, lambda line: _is_row(line.text)):
        run = list(group)
        if tabular and len(run) > 1:
            rows = [[replace(line, text=text.strip()) for text in _CELL_EDGE.split(line.text)] for line in run]
            require_within(max(map(len, rows)), limits.COLUMNS, "too_many_columns")
            yield Table([Row([Cell([text] if text.text else []) for text in row]) for row in rows])
        else:
            for line in run:
                line.text = line.text.strip()
            yield from (line for line in run if line.text)


def _is_row(line: str) -> bool:
    """One tab may also be an indent, or follow a clause's number."""
    first, *others = _CELL_EDGE.split(line)
    if len(others) == 1:
        return bool(first.strip() and others[0].strip()) and not marker_of(first)
    return bool(others) and (bool(_CELL_EDGE.search(line.strip())) or len(others) > 2)


def _columns(text: str) -> int:
    return len(text.encode("gbk", "replace"))


@dataclass(frozen=True)
class _Wrapping:
    width: Callable[[str], int]
    """Programs wrap by characters, or by columns, of which a Chinese character takes two."""
    margin: int
    ragged: bool
    spaced: bool
    """Empty lines part the paragraphs."""

    def undone(self, lines: list[str]) -> Iterator[str]:
        parts = lines[:1]
        for before, line in pairwise(lines):
            if not self._runs_on(parts, as_seen(line)):
                yield "".join(parts)
                parts = []
            elif re.fullmatch("[A-Za-z,;.][A-Za-z0-9]", before[-1] + line[0]) and before.isascii() and " " in before:
                parts.append(" ")
            parts.append(line)
        yield "".join(parts)

    def _runs_on(self, parts: list[str], following: str) -> bool:
        """Whether the paragraph's last line ended only because the next word did not fit."""
        line = as_seen(parts[-1])
        if not line.strip() or not following.strip():
            return False
        room, ended = self.margin - self.width(line), _ENDED.search(line)
        slack = self.margin * _SLACK if self.ragged else 0
        word, phrase = _UNBREAKABLE.match(following), self.width(following.split()[0])
        needed = self.width(word[0]) if word else 0
        # A program that breaks at spaces takes a whole Chinese phrase for a word.
        if self.spaced or (phrase < self.margin and not ended and (len(parts) > 1 or "，" in line)):
            needed = max(needed, phrase + 1)
        if room < -2 - slack or room - slack >= needed or self.width(following) > self.margin + 2 + slack:
            return False
        marker = marker_of(following)
        if marker and marker.scheme in DIVISIONS and _TITLE.fullmatch(following, marker.end):
            return False
        if self.spaced or (_CELL_EDGE.search(parts[0]) and room < 2 and not _is_row(following)):
            return True
        if _NEW_ITEM.match(following) or _NUMBERED_ROW.match(following):
            return False
        if not marker:
            return not (ended and (_is_row(following) or _LETTERED.match(following)))
        # Mid-sentence, "第三章" is a reference and "2.5" a quantity.
        is_item = marker.scheme.startswith(("arabic", "bracketed", "chinese", "circled"))
        cut_number = line[-1].isdigit() and following[0].isdigit()
        return not ended and (not is_item or cut_number or line.endswith(("，", "、", "（")))


def _wrapping(lines: list[str]) -> _Wrapping | None:
    """Wrapped text has a width that next to no line passes, and at which many break off in mid-sentence."""
    prose = [line for line in lines if line.strip() and not _CELL_EDGE.search(line)]
    broken = [
        line
        for line, following in pairwise(lines)
        if line.strip() and following.strip() and not _ENDED.search(line[-9:]) and not _CELL_EDGE.search(line)
        if not marker_of(following) and not _LABELLED.match(following)
    ]
    found = []
    for width in (len, _columns):
        counts = Counter(map(width, broken))
        widths = sorted(map(width, prose))
        longest = widths[len(widths) * 49 // 50] if widths else 0
        near = range(int(longest * (1 - 2 * _SLACK)), longest + 1)
        margin = max(near, key=lambda each: (counts[each], each))
        full = sum(counts[each] for each in near)
        if margin in _MARGINS and counts[margin] > 1 and full >= len(prose) / 20:
            found.append((counts[margin] / full, width, margin))
    if not found:
        return None
    sharpness, width, margin = max(found, key=lambda each: each[0])
    ends = [following for line, following in pairwise(lines) if line.strip() and width(line) < margin / 2]
    return _Wrapping(width, margin, sharpness < 0.6, sum(not line.strip() for line in ends) > 0.8 * len(ends))
