"""Names the columns of a table that has segments or measures across the top, rather than only periods."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import mode

from jarvis_assets.documents.blocks import Amount
from jarvis_assets.documents.tables.headed import HeadedTable
from jarvis_assets.documents.tables.headings import is_sentence
from jarvis_assets.retrieval.terms import has_han
from jarvis_assets.verification.periods import When, find_periods
from jarvis_assets.verification.series import Aspect
from jarvis_assets.verification.tokens import folded

_HEADER_LINES = 7
_WRAPPED_LINES = 24
_ENDS_A_NAME = re.compile(
    r"(?:[率量数额价入本润利重例比减动度期末初计值产债用备幅]|\d年|\d[月日])(?:\([^()]{1,8}\))?%?$"
)
_TOTAL = re.compile(r"(?i)total|group|consolidated|[合总]计")
_GOES_ON = re.compile(r"[(比较增减变动率例重额量入润末数]|同比|同期")
_SECOND_LINE = re.compile(r"上年(?:同期)?增减")
_STUB = re.compile(r"名称$|项目$|类[型别]$|分类$|科目$|分(?:产品|行业|地区)$")
_NO_NAME = re.compile(r"^(?:[金余]额|发生额|数)(?=\(|$)")
_CHANGE = re.compile(
    r"[比较](?:上|去|期初|年初)[^增变]*(?:增减|变动|变化|增长)?(?:比例|幅度|率)?|同比(?:增减|变动|增长)?|(?:增减|变动|增长)(?:比例|幅度|率)?"
    r"|增幅|(?<![占同])比$|(?i:(?:% ?)?\b(?:change|growth|yoy)\b(?: in)?)"
)
_SHARE = re.compile(r"占比|占|的?比[重例]|(?i:(?:%|percent(?:age)?) of)")
_RATE = re.compile(r"[%率比]|增减|变动|幅")
_UNIT = re.compile(
    r"(?i)\([^()]*\)|\S*[$£€¥]\S*|\b(?:rmb|usd|eur)(?:m|bn)?\b|'000|\b(?:in )?(?:million|thousand)s?\b|\bnotes?\b"
)
_LARGEST_RATE = 100_000


@dataclass(frozen=True)
class Head:
    index: int
    name: str
    """What the column measures, or whose it is. It keeps its unit, and has no period."""
    when: When | None = None
    """None where the rows or the caption give the period."""
    aspect: Aspect = Aspect.LEVEL
    assumed: bool = False


def heads_of(table: HeadedTable, is_name: Callable[[str], bool]) -> tuple[list[Head], int]:
    """With the width of a full row. There are no heads unless the names fit the cells exactly."""
    bordered = any(len(line.cells) > 1 for line in table.above[-_HEADER_LINES:])
    widths = [len(row.amounts) for row in table.rows[:6]]
    width = max(len(row.amounts) for row in table.rows) if bordered else mode(sorted(widths, reverse=True))
    lines = [line.text for line in table.above]
    opening = [at + 1 for at, text in enumerate(lines) if (is_sentence(text) and "|" not in text) or "单位:" in text]
    lines = lines[max(opening, default=0) :]
    full = [row.amounts for row in table.rows if len(row.amounts) == width]
    if width < 2:
        return [], width
    if bordered:
        tiers = [[cell.text for cell in line.cells] for line in table.above[len(table.above) - len(lines) :]]
        return _in_tiers(tiers[-_HEADER_LINES:], width), width
    if any(map(has_han, lines[-3:])):
        return _chinese(lines, full), width
    return _years_first(lines[-_HEADER_LINES:], full) or _capitalised(lines[-_WRAPPED_LINES:], full, is_name), width


def _periods(text: str) -> list[When]:
    return [when for _, _, when in find_periods(folded(text))]


def _head(index: int, text: str, when: When | None = None) -> Head:
    aspect = Aspect.CHANGE if _CHANGE.search(text) else Aspect.SHARE if _SHARE.search(text) else Aspect.LEVEL
    name = _SHARE.sub(" ", _CHANGE.sub(" ", text))
    for start, end, own in reversed(find_periods(folded(name))):
        name, when = name[:start] + name[end:], When(years_back=1) if own == When(same_part=True) else own
    return Head(index, _NO_NAME.sub("", name.strip()), when, aspect)


def _chinese(lines: Sequence[str], rows: Sequence[Sequence[Amount]]) -> list[Head]:
    """The last lines may be the first row's label, so the names end at the last that is a column's."""
    names, width = [name for name in _unwrapped(lines) if not _SECOND_LINE.match(name)], len(rows[0])
    while names and not _is_column(names[-1]):
        names.pop()
    # A last cell of several lines, such as 减少 0.1 个百分点, may not have been read with its row.
    for own in (names, names[:-1]) if names and _CHANGE.search(names[-1]) else (names,):
        heads = _under_periods(own, width)
        if not heads and len(own) >= width and (all(map(_is_column, own[-width:])) or _adds_up(own[-1], rows)):
            heads = _inheriting([_head(at, name) for at, name in enumerate(own[-width:])])
        if heads and all(_suits(head, rows) for head in heads):
            return heads
    return []


def _unwrapped(lines: Sequence[str]) -> list[str]:
    """A narrow cell wraps between any two characters, so a line's end parts two names only after a noun."""
    names: list[str] = []
    for line in lines:
        first, *rest = re.sub(r"(?<=\d) (?=[年月日])|(?<=[年月]) (?=\d\d?\b)| (?=\()", "", line).split() or [""]
        if names and _is_cut(names[-1], first, is_alone=not rest):
            names[-1] += first
        else:
            names.append(first)
        names += rest
    return names


def is_chinese_header(line: str) -> bool:
    return sum(map(_is_column, line.split())) > 1


def _is_column(name: str) -> bool:
    return bool(_ENDS_A_NAME.search(name))


def _is_cut(name: str, rest: str, *, is_alone: bool) -> bool:
    if _STUB.search(name) or name.endswith("%)") or (_SECOND_LINE.match(rest) and not is_alone):
        return False
    is_comparison = name.endswith("比") and not name.endswith(("同比", "占比"))
    is_dated = name.endswith(("期", "末", "初", "账面")) and is_alone and not _periods(rest) and len(rest) < 5
    return not _is_column(name) or bool(_GOES_ON.match(rest)) or is_comparison or is_dated


def _adds_up(last_name: str, rows: Sequence[Sequence[Amount]]) -> bool:
    """A total in the last column, under that name, shows that the names are in their places."""
    return bool(_TOTAL.search(last_name)) and any(
        last.number and abs(sum(cell.number for cell in parts) - last.number) <= 2 * last.step for *parts, last in rows
    )


def _under_periods(names: Sequence[str], width: int) -> list[Head]:
    """The same measures under each period, perhaps with a change at the end."""
    for extra in (0, 1):
        for size in range(2, (width - extra) // 2 + 1):
            count, remainder = divmod(width - extra, size)
            lower, upper = names[-size * count :], names[: -size * count]
            if remainder or list(lower) != list(lower[:size]) * count:
                continue
            whens = [head.when for name in upper if (head := _head(0, name)).when and head.aspect == Aspect.LEVEL]
            changes = [_head(width - 1, name) for name in upper[-1:] if extra and _CHANGE.search(name)]
            if len(set(whens[-count:])) == count:
                heads = [_head(at, name, whens[-count:][at // size]) for at, name in enumerate(lower)]
                return _inheriting(heads + changes)
    return []


def _inheriting(heads: Sequence[Head]) -> list[Head]:
    """A share or a change that names no measure is that of the amounts before it."""
    amounts = [(head.name, head.when) for head in heads if head.aspect == Aspect.LEVEL]
    if len(set(amounts)) < len(amounts):
        return []
    result: list[Head] = []
    for head in heads:
        levels = [each for each in result if each.aspect == Aspect.LEVEL]
        if head.aspect == Aspect.SHARE and levels:
            result.append(replace(head, when=head.when or levels[-1].when))
        elif head.aspect == Aspect.CHANGE and levels:
            same = [each for each in levels if each.name == levels[-1].name]
            unnamed = not _UNIT.sub("", head.name).strip(" %金额")
            name = _UNIT.sub("", same[0].name) + head.name if unnamed else head.name
            result.append(replace(head, name=name, when=same[-min(len(same), 2)].when if unnamed else levels[0].when))
        else:
            result.append(head)
    return result


def _suits(head: Head, rows: Sequence[Sequence[Amount]]) -> bool:
    """Names that slipped by a column put a percentage under an amount's name, or the reverse."""
    cells = [row[head.index] for row in rows if not row[head.index].nil]
    if head.aspect == Aspect.CHANGE and "%" not in head.name:
        return True
    if head.aspect != Aspect.LEVEL or _RATE.search(head.name):
        return all(abs(cell.number) < _LARGEST_RATE for cell in cells)
    return 2 * sum(cell.percent for cell in cells) <= len(cells)


def _years_first(lines: Sequence[str], rows: Sequence[Sequence[Amount]]) -> list[Head]:
    """A year for each cell, or two and then columns that the arithmetic shows to be the change between them."""
    dated = ([when for when in _periods(text) if when.year] for text in (*reversed(lines), " ".join(lines)))
    whens = next((found for found in dated if len(found) > 1), [])
    compared = [row for row in rows if len(row) > 2 and row[1].number and not row[2].nil]
    has_changes = len(set(whens)) == 2 and 2 * sum(_is_change(*row[:3]) for row in compared) > len(compared)
    whens = whens[:2] if has_changes else whens
    if len(set(whens)) < len(whens) or not (len(whens) == len(rows[0]) or (has_changes and len(rows[0]) < 5)):
        return []
    shape = _shape([[line] for line in lines])
    return [Head(at, "", when.shaped_like(shape) if shape else when, assumed=True) for at, when in enumerate(whens)]


def _is_change(current: Amount, base: Amount, change: Amount) -> bool:
    gap = abs(current.number - base.number)
    return any(abs(abs(change.number) - size) <= change.step for size in (gap, gap / abs(base.number) * 100))


def _capitalised(lines: Sequence[str], rows: Sequence[Sequence[Amount]], is_name: Callable[[str], bool]) -> list[Head]:
    """Without borders, a name starts at a capital letter, unless the file's prose has the words together."""
    plain = [text for line in lines if (text := " ".join(_UNIT.sub(" ", line).split()))]
    dated = [[text] for text in plain if _periods(text)]
    undated = [text for text in plain if not _periods(text)]
    years = [at for at, text in enumerate(plain) if len(_periods(text)) == len(rows[0]) > 3]
    if years and years[-1]:  # The same years under each name.
        return _in_tiers([_in_turn([plain[years[-1] - 1]], is_name), *dated], len(rows[0]))
    ends = [at + 1 for at, text in enumerate(undated) if _adds_up(text.split()[-1], rows)]
    header = undated[: max(ends, default=0)]
    for first in range(len(header)):
        own = header[first:]
        # Starting inside a stack of wrapped cells would move every name by a column.
        if first and len(own) > 1 and len(header[first - 1].split()) < 3:
            continue
        for names in (_stacked(own, is_name), _in_turn(own, is_name)):
            if len(names) == len(rows[0]) and (heads := _in_tiers([names, *dated], len(names))):
                return heads
    return []


def _in_turn(lines: Sequence[str], is_name: Callable[[str], bool]) -> list[str]:
    """Where the text has the cells one after another."""
    names: list[str] = []
    for word in " ".join(lines).split():
        last = names[-1].split()[-1] if names else ""
        if names and (not word[0].isupper() or last in ("&", "and", "of") or is_name(f"{last} {word}")):
            names[-1] += f" {word}"
        else:
            names.append(word)
    return names


def _stacked(lines: Sequence[str], is_name: Callable[[str], bool]) -> list[str]:
    """Where the text has the first lines of all cells, and then their second lines."""
    if len(lines) != 2:
        return []
    upper, names = lines[0].split(), []
    for word in lines[1].split():
        names.append(f"{upper.pop(0)} {word}" if upper and is_name(f"{upper[0]} {word}") else word)
    return [] if upper else names


def _in_tiers(tiers: Sequence[Sequence[str]], width: int) -> list[Head]:
    """At most one period for the whole table, or the same years under each name."""
    tiers = [[cell for cell in tier if cell] for tier in tiers]
    dated = [[when for cell in tier for when in _periods(cell)] for tier in tiers]
    undated = [tier for tier, whens in zip(tiers, dated, strict=True) if len(tier) > 1 and not whens]
    years = next((own for whens in reversed(dated) if (own := [when for when in whens if when.year])), [])
    if not undated:
        return []
    names = undated[-1]
    if len({when.order for when in years}) < 2:
        fits = len(names) - width in (0, 1)
        return [_head(at, name, next(iter(years), None)) for at, name in enumerate(names[-width:])] if fits else []
    each, remainder = divmod(len(years), len(names))
    if remainder or each < 2 or width - len(years) not in (0, 1) or years != years[:each] * len(names):
        return []
    shape = _shape(tiers)
    return [_head(at, names[at // each], when.shaped_like(shape) if shape else when) for at, when in enumerate(years)]


def _shape(tiers: Sequence[Sequence[str]]) -> When | None:
    """What a line such as "Three Months Ended March 31" says of every year below it."""
    texts = {folded(cell).rstrip(",") for tier in tiers for cell in tier if len(cell) < 60}
    shapes = {when for text in texts for when in _periods(f"{text}, 1999") if when.month}
    return shapes.pop() if len(shapes) == 1 else None
