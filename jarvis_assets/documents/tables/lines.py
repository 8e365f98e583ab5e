"""A filing's lines, each cut into a caption and the cells that follow it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal

from jarvis_assets.core.text import HAN
from jarvis_assets.documents.blocks import Amount, Row
from jarvis_assets.documents.document import SHEET_FORMATS, Document, Page
from jarvis_assets.documents.paging import NARROW_SPACE
from jarvis_assets.documents.tables.folding import folded

JOINT = "\x01"
"""Stands where a line break fell inside a cell, so that offsets still fit the page."""

_SIGN = r"(?:(?:US|HK|NZ|NT|[ACS])?\$|[€£¥￥₹])"
_CELL = re.compile(
    rf"""(?<![^\s|$)])(?<!\u202f)(?:
        (?P<move>增加|减少|上升|下降|提高|降低|增长|提升|\+|-)?[\s\x01]?(?P<points>\d[\d.]{{0,9}})[\s\x01]?个\x01?百\x01?分\x01?点
      | (?P<before>(?:[-+(][\s|\x01]{{0,3}}(?={_SIGN})|[-+–][\x01\u202f]?)?
          (?:{_SIGN}[\s|]{{0,9}})?(?:\([\s|]{{0,3}})?-?)
        (?P<digits>\d(?:[\d,.'\x01\u202f]{{0,29}}[\d,.\x01])?|\.\d{{1,6}})
        (?P<after>(?:[pc¢]|[ ]?(?:cents?|pence)(?=\)))?(?:[\s|]{{0,5}}[)%]){{0,2}})
        (?:港仙|港元|仙|元|分|[ ]?(?:cents?|pence|¢)|[pc*¹²³†]|(?<=\d)(?P<scale>千|百?万|亿)元?(?=[ ]\||$))?
      | (?:{_SIGN}[\s|]{{0,9}})?(?P<nil>[-—–]{{1,3}})(?:[\s|]{{0,3}}%)?
      | (?P<void>不适用|(?i:n/?a|n/?m|n\.[am]\.|nan|-?inf(?:inity)?)
          |\#[A-Z/0]{{3,5}}[!?]?|\*{{1,3}}|/|\#|(?<=[\d)–][ ])\.$)
    )(?![^\s|$(])""",
    re.X,
)
_WELL_FORMED = re.compile(r"(?!000$)(?:\d{1,3}(?:[,'\u202f]\d{3})+|\d*)(?:\.\d+)?")
_GROUPING = re.compile(r"[,'\x01\u202f]")
_NUMBER = re.compile(r"(?<![\d,.])(?:\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)(?![,.]?\d)")
_DECIMAL_COMMA = re.compile(r"(?:\.\d{3}\.\d{3}|\d,\d\d?)(?![\d,])")
_DECIMAL_POINT = re.compile(r"(?:,\d{3},\d{3}|\d\.\d\d?)(?![\d.])")
_OTHER_MARK = str.maketrans(",.", ".,")
_BETWEEN_CELLS = re.compile(r"[\s|$]*(?:(?:\([a-z]\)|pts?\.?|ppts?|bps|%)[\s|$]*)?")
_WRAPPED_NUMBER = re.compile(r"(?<![\d,.])\d{1,3}(?:\n?,(?:\n?\d){3}){1,5}(?:\n?\.(?:\n?\d){2})?(?![\d,.])")
_WRAPPED_POINTS = re.compile(r"(?:增加|减少|上升|下降|提高|降低)\s?[\d.]{1,8}\s?个\s?百\s?分\s?点")
_WRAPPED_MINUS = re.compile(r"(?<![^\s])-\n(?=\d[\d,\x01]{0,24}\.\x01?\d)")
_MAY_END_A_ROW = re.compile(r"\d(?:,\d{3}|.{0,9}$|\S{0,3} \|)|[-—–]\W*$")
_TYPED_NUMBER = re.compile(r"(?m)(?<=\| )(?P<number>-?\d+(?:[ ,.]\d+)*)(?P<minus>-?)(?= \||$)")
_LEADERS = re.compile(r"\.(?: ?\.){3,}|…{2,}")
_BARE_YEAR = re.compile(r"(?:19[89]|20[0-4])\d")
_ENDS_IN_A_DAY = re.compile(r" \d\d?, *$")
_PAGE_NUMBER = re.compile(
    r"[-–\s]*(?:F-|第 ?)?(?!19\d\d|20\d\d)\d{1,4}(?: ?[/页] ?[共\d 页]*)?[-–\s]*|table of contents", re.I
)
_FALLS = ("减少", "下降", "降低", "-")
POWERS = {"千": 3, "万": 4, "百万": 6, "亿": 8, "十亿": 9, "thousand": 3, "million": 6, "billion": 9}
LONGEST_ROW = 600
RUNNING_HEAD_PAGES = 6


def is_chinese(document: Document) -> bool:
    sample = "".join(page.text[:2000] for page in document.pages[:40])
    return len(HAN.findall(sample)) > len(sample) / 25


def lines_of(document: Document, is_data: Callable[[str], bool] | None = None) -> Iterator[Row]:
    """In reading order, without page numbers and running heads.

    A sheet has no thousands separators, so 2020 may be an amount: `is_data` says by the caption whether it is.
    """
    rejoin = document.format == "pdf" and is_chinese(document)
    texts = [_rejoined(folded(page.text)) if rejoin else folded(page.text) for page in document.pages]
    if document.format in SHEET_FORMATS:
        texts = [_TYPED_NUMBER.sub(_respelled, text) for text in texts]
    if _writes_decimal_commas(texts):
        texts = [_NUMBER.sub(lambda number: number[0].translate(_OTHER_MARK), text) for text in texts]
    texts = [_LEADERS.sub(lambda dots: " " * len(dots[0]), text) for text in texts]
    heads = Counter(line for text in texts for line in text.split("\n", 3)[:3] if _may_be_running_head(line))
    for page, text in zip(document.pages, texts, strict=True):
        lines, start = text.split("\n"), 0
        for index, line in enumerate(lines):
            marginal = index < 6 or index >= len(lines) - 2
            furniture = marginal and (_PAGE_NUMBER.fullmatch(line) or heads[line] >= RUNNING_HEAD_PAGES)
            if line.strip(" |") and not furniture:
                yield _line(page, start, line, is_data)
            start += len(line) + 1


def _respelled(cell: re.Match[str]) -> str:
    """A cell of a sheet holds one number, whatever spaces it has and wherever its minus stands."""
    return cell["minus"] + cell["number"].replace(" ", NARROW_SPACE)


def _writes_decimal_commas(texts: list[str]) -> bool:
    sample = "\n".join(texts[:: len(texts) // 25 + 1])[:200_000]
    commas = len(_DECIMAL_COMMA.findall(sample))
    return commas > 1 and commas > 2 * len(_DECIMAL_POINT.findall(sample))


def _may_be_running_head(line: str) -> bool:
    return bool(re.search(r"年度报告|年报|中期报告|季度报告|(?i:annual|interim) [Rr]eport", line))


def _rejoined(text: str) -> str:
    """The narrow cells of Chinese reports wrap anywhere, even inside a number or after its minus sign."""
    for wrapped in (_WRAPPED_NUMBER, _WRAPPED_POINTS, _WRAPPED_MINUS):
        text = wrapped.sub(lambda match: match[0].replace("\n", JOINT), text)
    return text


def caption_and_width(text: str) -> tuple[str, int]:
    """Of a line on its own: a row's caption and how many cells follow it, or the whole of any other line and 0."""
    text = folded(text)
    run = _cells_in(text)
    return (text.strip(" |"), 0) if not run or _heads_columns(run) else (_caption(text, run), len(run))


def _line(page: Page, start: int, text: str, is_data: Callable[[str], bool] | None) -> Row:
    run, end = _cells_in(text), start + len(text)
    if not run or (_heads_columns(run) and not (is_data and is_data(_caption(text, run)))):
        return Row([], page, start, end, text.strip(" |"))
    cells = tuple(_cell(match, page.edges.get(start + match.end("digits"))) for match in run)
    return Row([*cells], page, start, end, text.strip(" |"), _caption(text, run), cells)


def _caption(text: str, run: list[re.Match[str]]) -> str:
    return text[: run[0].start()].strip(" |$")


def _cells_in(text: str) -> list[re.Match[str]]:
    if len(text) > LONGEST_ROW or not _MAY_END_A_ROW.search(text) or not (run := _longest_run(text)):
        return []
    if run[-1]["scale"] and "|" not in text:
        return []
    remark = text[run[-1].end() :].strip(" |$")
    # Only a sheet or a Chinese table ends its rows with a remark. Other words after numbers make the line prose.
    in_own_cell = text[run[-1].end() :].lstrip().startswith("|")
    grouped = any("," in match[0] for match in run)
    if remark and not (len(run) > 1 and (in_own_cell or (grouped and _may_be_remark(remark)))):
        return []
    # The year of "Balance at June 30, 2024" looks like a cell.
    dated = len(run) > 1 and _BARE_YEAR.fullmatch(run[0][0]) and _ENDS_IN_A_DAY.search(text, 0, run[0].start())
    return run[1:] if dated and not _heads_columns(run) else run


def _may_be_remark(text: str) -> bool:
    return bool(HAN.search(text)) or len(text) <= 4


def _longest_run(text: str) -> list[re.Match[str]]:
    runs: list[list[re.Match[str]]] = []
    for match in _CELL.finditer(text):
        if match["digits"] and not _WELL_FORMED.fullmatch(match["digits"].replace(JOINT, "")):
            continue
        # The end of a remark in brackets, such as "(Note 21)".
        if match["digits"] and ")" in match["after"] and "(" not in match["before"]:
            continue
        if runs and _BETWEEN_CELLS.fullmatch(text, runs[-1][-1].end(), match.start()):
            runs[-1].append(match)
        else:
            runs.append([match])
    if runs and len(runs[-1]) > 1 and not text[runs[-1][-1].end() :].strip(" |"):
        return runs[-1]
    return max(reversed(runs), key=len, default=[])


def _heads_columns(run: list[re.Match[str]]) -> bool:
    """Years, perhaps after a day of the month or with footnote marks; or no number at all."""
    numbers = [match[0].rstrip("*¹²³†") for match in run if match["digits"] or match["points"]]
    if not numbers:
        return len(run) < 2 or not any(match["nil"] for match in run)
    years = [number for number in numbers if _BARE_YEAR.fullmatch(number)]
    others = [number for number in numbers if number not in years]
    return bool(years) and all(re.fullmatch(r"[0-3]?\d|\(\d\)|20[0-4]\d[1-4]", number) for number in others)


def _cell(match: re.Match[str], edge: int | None) -> Amount:
    if match["points"]:
        size = match["points"].rstrip(".")
        value = Decimal(size) if _WELL_FORMED.fullmatch(size) else None
        return Amount(text=match[0], value=-value if value and match["move"] in _FALLS else value, percent=True)
    if not match["digits"]:
        return Amount(text=match[0], value=Decimal(0) if match["nil"] else None, nil=True)
    value = Decimal(_GROUPING.sub("", match["digits"]))
    negative = any(sign in match["before"] for sign in "-–(")
    power = POWERS.get(match["scale"], 0 if match[0].endswith("元") else None)
    return Amount((), False, match[0], edge, -value if negative else value, "%" in match["after"], power=power)
