"""Where a table of numbers starts among a document's rows, and what the lines above it say."""

import re
from collections.abc import Iterable

from jarvis_assets.documents.blocks import Row
from jarvis_assets.documents.tables.column_words import heading_of
from jarvis_assets.documents.tables.continuing import add_row, repeated
from jarvis_assets.documents.tables.headed import HeadedTable, Title
from jarvis_assets.documents.tables.headings import NUMBERED, currency_of, is_sentence, power_of, title_of

HEADING_LINES = 40
"""A heading whose every cell wraps takes this many lines."""
_LISTED_WITHIN = 7
_HEAD_LINES = 12
_TICKED = re.compile("[□√☑]")
_FOOT = re.compile(r"(?i)accompanying|integral part|see notes|following|如下|。|[□√]")
_OPENS_A_TITLE = re.compile(
    r"(?i)(?:(?:consolidated|group|parent|company|condensed|statements?|of|cash|financial) ?){1,6}"
)
_TITLE_WORDS = re.compile(r"(?i)^.*表|^.*?(?=\bfor the\b|\b(?:as of|years? ended)\b|\b(?:19|20)\d\d (?:19|20)\d\d|$)")
"""They are no column's, but a date or a length on the title's line is."""
_FOOTNOTE_MARK = re.compile(r"\(\d\)")
_CHANGES_IN_EQUITY = re.compile(r"(?i)(?:\w+ ){0,3}statements? of changes in [\w' ]{0,16}equity")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NEW_CHINESE_TABLE = re.compile(r"项 ?目\b|.{0,8}单位:")


def tables_of(lines: Iterable[Row], dollar: str | None = "USD") -> list[HeadedTable]:
    """`dollar` is the currency that a bare $ stands for."""
    tables: list[HeadedTable] = []
    above: list[Row] = []
    for line in (line for line in lines if not _FOOTNOTE_MARK.fullmatch(line.text)):
        # A lone small number is a page or a note, whose caption may be a heading.
        if not line.amounts or (len(line.amounts) == 1 and line.amounts[0].bare and line.amounts[0].number < 400):
            above.append(line)
            continue
        last = tables[-1] if tables else None
        line.above = () if last and _is_header_again(above, line, last) else tuple(above[-HEADING_LINES:])
        above = []
        if opened := _opening(line.above, last, dollar):
            tables.append(opened)
        if any(cell.power for cell in line.amounts):
            _in_one_unit(line, tables[-1])
        add_row(tables[-1], line, len(tables[-1].heading.years))
    return tables


def _in_one_unit(line: Row, table: HeadedTable) -> None:
    """In a table with no unit, a cell that lacks the unit of its row's other cells has theirs."""
    own = power_of(line.caption[line.caption.rfind("(") :])
    if table.power is None and own is None:
        table.power = next(cell.power for cell in line.amounts if cell.power)
    wanted = table.power or 0 if own is None else own
    for cell in line.amounts:
        if cell.power is not None:
            cell.value, cell.power = cell.number.scaleb(cell.power - wanted), wanted


def _is_header_again(above: list[Row], line: Row, last: HeadedTable) -> bool:
    """Whether a page opens with the last table's header and no more. A twin table starts with the same row."""
    turned = last.rows[-1].page is not line.page and all(each.page is line.page for each in above)
    return turned and line.caption != last.rows[0].caption and repeated(last, above) == len(above)


def _opening(above: tuple[Row, ...], last: HeadedTable | None, dollar: str | None) -> HeadedTable | None:
    """The table that these lines open, or None if they leave the last one running."""
    if not above:
        return None if last else HeadedTable([])
    texts = [line.text for line in above]
    titles = _unlisted([(index, title) for index in range(len(texts)) if (title := _title_at(texts, index))])
    broken_at = max((index for index, text in enumerate(texts) if is_sentence(text)), default=-1)
    title_at, title = titles[-1] if titles and titles[-1][0] >= broken_at - 1 else (-1, None)
    own = texts[max(title_at, broken_at + 1) :]
    heading = heading_of([_TITLE_WORDS.sub("", own[0], count=1), *own[1:]] if title and title_at > broken_at else own)
    untitled = title is None and not any(map(_CHANGES_IN_EQUITY.fullmatch, texts))
    unbroken = last is not None and broken_at < 0 and untitled
    # A long caption in a statement may read like a sentence.
    within = bool(last and last.title) and untitled and len(texts) <= 4 and not any(map(_FOOT.search, texts))
    # Columns of segments or measures name no period, and only their borders show that they are headed anew.
    bordered = not within and any(len(line.cells) > 1 and not _YEAR.search(line.text) for line in above)
    if (unbroken or within) and not (heading.names_periods or bordered or any(map(_NEW_CHINESE_TABLE.match, texts))):
        return None
    near = texts[max(title_at - 2 if title else broken_at - 2, 0) :]
    power = next((power for text in reversed(near) if (power := power_of(text)) is not None), None)
    currency = currency_of("\n".join(text for text in near if len(text) < 170 and not is_sentence(text)), dollar)
    head = above[max(title_at if title else _introduced_at(texts), len(above) - _HEAD_LINES) :]
    if unbroken and last:
        # A statement's next page under a heading worded anew, or the balances that follow the flows in one summary.
        repeats = [year for year, _ in heading.years] == [year for year, _ in last.heading.years][-len(heading.years) :]
        if heading.names_periods and repeats and last.rows[-1].page is not above[-1].page:
            title, head = last.title, last.head
        power, currency = last.power if power is None else power, currency or last.currency
    lead_in = (last.lead_in or last.above) if last and unbroken and len(last.rows) < 30 else ()
    return HeadedTable([], False, above, heading, title, power, currency, lead_in, head)


def _unlisted(titles: list[tuple[int, Title]]) -> list[tuple[int, Title]]:
    """Without a list of contents, such as a page's margin may hold: all three kinds, close together."""
    for at, (last, _) in enumerate(titles):
        if len({title.statement for index, title in titles[: at + 1] if last - index < _LISTED_WITHIN}) == 3:
            return titles[at + 1 :]
    return titles


def _title_at(texts: list[str], index: int) -> Title | None:
    """A title in large type wraps."""
    wraps = index and _OPENS_A_TITLE.fullmatch(texts[index - 1])
    return (title_of(f"{texts[index - 1]} {texts[index]}") if wraps else None) or title_of(texts[index])


def _introduced_at(texts: list[str]) -> int:
    """Back to a numbered heading or the end of the last paragraph, whose last line may introduce the table."""
    for index in range(len(texts) - 1, -1, -1):
        if is_sentence(texts[index]) and not _TICKED.search(texts[index]):
            return index + texts[index].endswith("。")
        if NUMBERED.match(texts[index]):
            return index
    return 0
