"""Rebuilds a tender's scoring tables: parts, factors and their points."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby, pairwise

from jarvis_assets.tender.lines import Found, Line, Lines, cell_lines, compiled, says
from jarvis_assets.tender.review_records import Section

LONGEST_NAME = 40
_POINTS_TITLE = r"(?:单项|最高|标准)?(?:权重|权值|分值|满分|分数|得?分)(?:值|区间|范围|分配|上限)?(?:\(?[%分]\)?)?"
_POINTS = r"(?:0[-~—至])?(\d{1,3}(?:\.\d{1,4})?)[分%]?"
_NAMED_POINTS = r"\((?:满分|共计?|最高)?(?:0[-~])?(\d{1,3}(?:\.\d{1,2})?)[分%]\)"
_SERIAL = r"\(?(?:\d{1,2}(?:\.\d{1,2})?|[一二三四五六七八九十])[).、]?"
_PART = r"[一二三四五六、.()]{0,3}(?:技术|商务|服务|资信|价格|报价|综合实力|诚信)[\w、]{0,4}?(?:部分|分|评[审分]|标)"
_PRICE = r"^[\W\d一二三四五六]{0,4}(?:投标|磋商|最后|响应)?总?(?:价格|报价)(?:部分|得?分|评[审分]|因素|项|标)?(?:\(|$)"


@dataclass
class Factor:
    name: str
    points: Decimal
    found: Found
    """Where its points are written."""
    serial: int | None = None
    parts: list["Factor"] = field(default_factory=list)

    @property
    def leaves(self) -> list["Factor"]:
        return self.parts or [self]


@dataclass
class Scheme:
    """The points of one lot, from one table or from several that follow each other."""

    lot: str | None
    factors: list[Factor] = field(default_factory=list)
    stated_total: Factor | None = None
    tables: int = 1
    whole: bool = True
    """False if a row that may hold points was not understood."""

    @property
    def total(self) -> Decimal:
        return sum((factor.points for factor in self.factors), Decimal(0))

    @property
    def leaves(self) -> list[Factor]:
        return [leaf for factor in self.factors for leaf in factor.leaves]

    @property
    def price(self) -> Factor | None:
        return next((factor for factor in self.factors if says(_PRICE, factor.name)), None)


def scoring_schemes(lines: Lines) -> list[Scheme]:
    schemes: list[Scheme] = []
    for scheme in [*_tables(lines)] or [*_flattened(lines)]:
        last = schemes[-1] if schemes else None
        if last and last.lot == scheme.lot and last.total + scheme.total <= 110 and not (last.price and scheme.price):
            last.factors += scheme.factors
            last.tables += 1
            last.whole &= scheme.whole
            last.stated_total = None
        else:
            schemes.append(scheme)
    return schemes


def numbered_in_order(factors: list[Factor]) -> bool:
    """Whether the rows' own numbers show that none is missing between them."""
    serials = [factor.serial for factor in factors]
    return serials[0] == 1 and all(first and second == first + 1 for first, second in pairwise(serials))


def _tables(lines: Lines) -> Iterator[Scheme]:
    rows = (line for line in lines.all if line.section == Section.SCORING and line.chunk.cells and not line.span)
    reader, position, width = None, 0, 0
    for _, group in groupby(rows, key=lambda row: (row.chunk.source_id, row.chunk.table)):
        table = list(group)
        first = table[0].chunk
        # A page break can cut one table into several, of which only the first has a header.
        continues = first.position == position + 1 and len(first.cells) == width
        if reader is None or not continues:
            if reader and reader.scheme.factors:
                yield reader.scheme
            reader = _TableReader(Scheme(table[0].lot))
        for row in table:
            reader.read(row)
        position, width = table[-1].chunk.position, len(table[-1].chunk.cells)
    if reader and reader.scheme.factors:
        yield reader.scheme


def _flattened(lines: Lines) -> Iterator[Scheme]:
    """A table saved as plain text, one cell to a line: a number, a name and points, then perhaps the criteria."""
    cells = [line for line in lines.all if line.section == Section.SCORING]
    texts = [cell.text[cell.own :] for cell in cells]
    rows = {at: end for at in range(len(texts)) if (end := _flat_row_end(texts, at))}
    if not rows or not any(compiled(_POINTS_TITLE).fullmatch(text) for text in texts[: min(rows)]):
        return
    scheme, part = Scheme(cells[min(rows)].lot), None
    for at, end in rows.items():
        name, points = "".join(texts[at + 1 : end - 1]), _points(texts[end - 1])
        factor = Factor(name, points, cells[at + 1].opening(), int(texts[at]))
        is_part = texts[end : end + 1] == ["序号"] or (end in rows and factor.serial == len(scheme.factors) + 1)
        if part and not is_part and not says(_PRICE, factor.name):
            part.parts.append(factor)
        else:
            scheme.factors.append(factor)
            part = factor if is_part and not says(_PRICE, factor.name) else None
    # Without cell borders, only the rows' own numbers show that none was lost.
    scheme.whole = all(
        numbered_in_order(each) for each in [scheme.factors, *(part.parts for part in scheme.factors)] if each
    )
    yield scheme


def _flat_row_end(texts: list[str], at: int) -> int | None:
    """A row's name can take one line or two."""
    if len(texts[at]) <= 2 and texts[at].isdecimal():
        for end in range(at + 3, min(at + 4, len(texts)) + 1):
            if all(map(_is_name, texts[at + 1 : end - 1])) and compiled(_POINTS).fullmatch(texts[end - 1]):
                return end
    return None


@dataclass
class _TableReader:
    scheme: Scheme
    columns: list[int] = field(default_factory=list)
    """Where points stand: the table's own column, then that of a header repeated inside a part."""
    part: Factor | None = None
    """The part that the next rows belong to."""
    part_is_merged: bool = False

    def read(self, row: Line) -> None:
        cells = list(cell_lines(row))
        texts = [cell.text.replace("\n", "") for cell in cells]
        titles = [column for column, text in enumerate(texts) if compiled(_POINTS_TITLE).fullmatch(text)]
        if titles and not any(says(r"^\d", text) for text in texts):
            self.columns += [column for column in titles[:1] if column not in self.columns]
        elif not says("^(?:分值|权重)构成", "".join(texts)):
            self._read_factors(row, cells, texts)

    def _read_factors(self, row: Line, cells: list[Line], texts: list[str]) -> None:
        column = next((at for at in self.columns if at < len(texts) and compiled(_POINTS).fullmatch(texts[at])), None)
        names = [at for at, text in enumerate(texts) if _is_name(text) and at != column]
        named = [(at, factor) for at in names if (factor := _with_points_in_name(cells[at], texts[at]))]
        first = next((text for at, text in enumerate(texts) if text and at != column), "")
        serial = int(first) if first.isdecimal() and len(first) < 3 else None
        if self.part_is_merged and names and texts[0] and 0 not in row.chunk.merged_above and _is_name(texts[0]):
            self.part = None
        if column is not None:
            before = [at for at in names if at < column][:2]
            name = texts[before[-1]] if before and len(texts[before[-1]]) < 16 else texts[names[0]] if names else ""
            factor = Factor(name, _points(texts[column]), _spanning(cells, column), serial)
            named = [(at, part) for at, part in named if at < column and len(before) > 1 and at == before[0]]
        elif named:
            factor, named = named[-1][1], named[:-1]
            factor.serial = serial
        else:
            self.scheme.whole &= not (self.scheme.factors and names and says(r"[得加]\d", row.text) and texts[0])
            return
        if says("^(?:合计|总计|总分|满分)", factor.name):
            self.scheme.stated_total = factor
        elif "小计" not in factor.name:
            if named:
                self._open(named[0][1], merged=True)
            self._add(factor, column, alone=len([text for text in texts if _has_words(text)]) == 1)

    def _add(self, factor: Factor, column: int | None, alone: bool) -> None:
        outer = column is not None and column == self.columns[0]
        if alone and (outer or column is None) and (len(self.columns) > 1 or compiled(_PART).match(factor.name)):
            self._open(factor, merged=False)
        elif column is not None and not outer and self.scheme.factors:
            self.scheme.factors[-1].parts.append(factor)
        elif self.part and (says(_PRICE, self.part.name) == says(_PRICE, factor.name)):
            self.part.parts.append(factor)
        else:
            self.part = None
            self.scheme.factors.append(factor)

    def _open(self, part: Factor, merged: bool) -> None:
        self.scheme.factors.append(part)
        self.part, self.part_is_merged = part, merged


def _has_words(text: str) -> bool:
    return says(r"\w", text) and not compiled(f"{_SERIAL}|{_POINTS}").fullmatch(text)


def _is_name(text: str) -> bool:
    return _has_words(text) and len(text) <= LONGEST_NAME and not says(r"[得加扣]\d|。", text)


def _points(text: str) -> Decimal:
    return Decimal(compiled(_POINTS).findall(text)[0])


def _with_points_in_name(cell: Line, name: str) -> Factor | None:
    points = compiled(_NAMED_POINTS).search(name)
    return Factor(name[: points.start()], Decimal(points[1]), cell.whole()) if points else None


def _spanning(cells: list[Line], column: int) -> Found:
    """The row from its start to its points, or only the points where long criteria come first."""
    if sum(len(cell.text) for cell in cells[:column]) > 2 * LONGEST_NAME:
        return cells[column].whole()
    first = next(cell for cell in cells if cell.text)
    return first.through(cells[column]).whole()
