"""The words of a table's heading that name its columns: years, days, lengths, versions and scopes."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from jarvis_assets.core.dates import ordinal
from jarvis_assets.core.text import HAN, IDEOGRAPH
from jarvis_assets.documents.tables.headed import YEAR_END, Heading, Mark, Scope
from jarvis_assets.documents.tables.headings import is_sentence

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_YEAR = r"(?:19[89]|20[0-4])\d"
_NUMERAL = r"[一二三]?十[一二三四五六七八九]?|[一二三四五六七八九]|\d{1,2}"
_THIS = r"(?:本|当)(?:报告)?(?:期|年度?)"
_THAT = r"(?:上|去)(?:一?年度?)?(?:同期|期)?"
_ESTIMATE = r"预[测算计估]|计划|目标|budget|forecast|estimate|plan\b|target|guidance|outlook|projected"
_WORD = re.compile(
    rf"""(?P<change>(?:{_THIS}|{_YEAR}年|年初至报告期|期末)(?:期?末|金额|数)?
            [比较与](?:{_THAT}|{_YEAR}年|年初|期初)?(?:期?末)?
            |同比|增减|变动|变化|增[长幅]
            |{_YEAR}\ ?(?:vs\.?|versus|v\.|over|compared\ (?:to|with)|to|/)\ ?{_YEAR}
            |change|increase|decrease|variance|growth|better|worse)
      | (?P<iso>{_YEAR}[-/.]\d\d?[-/.]\d\d?)|(?P<slashed>\d\d?[-/.]\d\d?[-/.]{_YEAR})
      | (?P<year>(?<![\d.$]){_YEAR}(?![05-9]|\d\d|[,.]\d)|二[零〇○][零〇○一二三四][零〇○一二三四五六七八九])
            (?P<suffix>年?(?:年?末|年?度|底|(?=半年)|))
            (?P<estimate>\ ?\(?(?:[efb](?![a-z])|{_ESTIMATE}))?
      | (?P<day>(?:{_NUMERAL})月(?:{_NUMERAL})日|\b{_MONTH}\ ?[0-3]?\d(?!\d)|(?<!\d)[0-3]?\d\ {_MONTH}(?![a-z])
            |\b{_MONTH}(?=\ {_YEAR}))
      | (?P<span>\d\d?月?[-—–~至]\d\d?月|半年度?|上半年|前三季度|第?[一二三四]季度|(?<![a-z])(?:h1|q[1-4])(?!\d))
      | (?P<length>(?:three|six|nine|twelve|thirteen|twenty-six|thirty-nine|fifty-(?:two|three)|\d\d?)
            [- ]?(?:months?|weeks?)
            |(?:[三六九]|十二|\d\d?)个月|止年度|quarters?
            |(?<!half[- ])years?(?![- ]to)|fiscal(?!\ quarter)|half[- ]year)
      | (?P<relative>年初[至到]报告期末|{_THIS}期?末|期末|年末|(?:上|去)(?:一?年度?|期)期?末
            |期初|年初|{_THIS}|上年同期|去年同期|上年度?|上期)
            (?=[数额金余发账\ |(\d本上年期调增变同合公]|$)
      | (?P<version>(?:调整|重述|追溯)[前后]|[经已(]重[列述]|as\ (?:previously\ |originally\ )?reported
            |restated|as\ (?:revised|adjusted))
      | (?P<scope>合并|本集团|母公司|本公司|本行|公司|银行|\b(?:group|consolidated|parent(?:\ company)?|company|bank)\b)
      | (?P<note>附注|注释|行次|notes?)
      | (?P<share>%|比[例重]|占|percent)
    """,
    re.X,
)
_LISTED_YEARS = re.compile(rf"{_YEAR},? (?:and|&) (?:{_MONTH} \d\d?,? )?{_YEAR}|{_YEAR}年[^和及]{{0,7}}[和及]{_YEAR}")
_RESPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\([^()]*(?:\$ ?[1-9]|;)[^()]*\)", ""),
    (
        r"(?:(?:编制|打印|制表|填[报表]|报[送出]|导出|更新)(?:日期|时间)|\b(?:printed|prepared|exported|updated)\b)[^|\d]{0,14}\|?[^|]*",
        "",
    ),
    (r"(?<=\d)(?:st|nd|rd|th)\b", ""),
    (rf"({_ESTIMATE})[ (]?({_YEAR})", r"\2 \1"),
    (r"\b(?:fy|(h1) ?(?:fy)?) ?'?([0-3]\d)\b", r"\1 20\2"),
    (
        r"\b(20\d\d) ?[/–-] ?(?:20)?(\d\d)\b(?![-/.]\d)",
        lambda years: f"20{years[2]}" if int(years[1]) % 100 + 1 == int(years[2]) else years[0],
    ),
    (
        rf"\b(\d\d?)[- ]({_MONTH})[- ]({_YEAR}|[0-2]\d(?! {_MONTH}|\d))",
        lambda day: f"{day[1]} {day[2]} 20{day[3][-2:]}",
    ),
    (r"(?<![\d./])(3[01][./]\d\d?[./])([0-2]\d)(?![\d./])", r"\g<1>20\2"),
    (
        rf"(?<![\d.])0?1[./](\d\d?)[./]?(?:{_YEAR})? ?(?:[–-]|to) ?(?=\d\d[./](\d\d?))",
        lambda span: _length(int(span[1]), int(span[2])),
    ),
    (
        rf"\b(?:0?1 )?({_MONTH})(?: 1)?,?(?: {_YEAR})? ?(?:[–-]|to) ?(?=(?:\d\d )?({_MONTH}))",
        lambda span: _length(ordinal(span[1]), ordinal(span[2])),
    ),
    (rf" (?:(?<={IDEOGRAPH} )(?={IDEOGRAPH})|(?<=\d )(?=[年月日个—-])|(?<=[年月至—-] )(?=\d\d?\b))", ""),
)
_RESPELLED = [(re.compile(pattern), spelling) for pattern, spelling in _RESPELLINGS]
_ANY_DIGIT = re.compile(r"[\d;]")
_AMOUNT = re.compile(rf"[$£€] ?[1-9](?![,.]?000)|\d,\d{{3}}(?!\d)|;|{IDEOGRAPH},{IDEOGRAPH}[^)]{{12}}")
_FILLER = re.compile(
    r"\([^()]*\)|\b(?:for|the|ended|ending|as|of|at|in|and|except|per|share|data|amounts?|dollars|millions?|thousands?"
    r"|unaudited|audited|period|total|net|sales|revenues?)\b|单位|人民币|币种|[百千万亿港]元?|项目|金额|余额|发生额|截至|[年止]"
)
_LENGTHS = {"three": 3, "six": 6, "nine": 9, "twelve": 12, "thirteen": 13, "twenty-six": 26, "thirty-nine": 39}


def heading_of(lines: Sequence[str]) -> Heading:
    """Reads the lines that are made of column words, skipping captions and prose among them."""
    heading = Heading()
    text, line_at = "", []
    for number, line in enumerate(lines):
        if len(line) < 400 and (prepared := _column_words(line)) is not None:
            if _LISTED_YEARS.search(prepared):
                # "Years ended June 30, 2024 and 2023" is a subtitle, in which only the length speaks for all columns.
                prepared = " ".join(word[0] for word in _WORD.finditer(prepared) if word["length"])
            # A Chinese cell wraps between any two characters.
            glued = HAN.match(prepared) and text[-1:] != "|"
            piece = prepared if glued else " " + prepared
            text += piece
            line_at += [number] * len(piece)
    year_ends_at = -1
    for word in _WORD.finditer(text):
        kind = "year" if word["year"] else str(word.lastgroup)
        heading.kinds.add(kind)
        _record(heading, kind, word, line_at[word.start()], follows_year=word.start() == year_ends_at)
        year_ends_at = word.end() if kind == "year" else -1
    return heading


@lru_cache(maxsize=5000)
def _column_words(line: str) -> str | None:
    if "annual report" in line.lower():
        return None
    return prepared if not is_sentence(line) and _is_heading(prepared := _prepared(line)) else None


def _prepared(line: str) -> str:
    """With one spelling for each kind of period, and without the day on which a sheet was printed."""
    line = " ".join(line.lower().split())
    for pattern, spelling in _RESPELLED if _ANY_DIGIT.search(line) else _RESPELLED[-2:]:
        line = pattern.sub(spelling, line)
    return line


def _length(first_month: int, last_month: int) -> str:
    return f"{(last_month - first_month) % 12 + 1} months "


def _is_heading(line: str) -> bool:
    if _AMOUNT.search(re.sub(r"\([^()]*\)", "", line)):
        return False
    rest = _FILLER.sub(" ", _WORD.sub(" ", line))
    return len(HAN.findall(rest)) <= 16 and len(re.findall("[a-z]{3,}", rest)) <= 6


def _record(heading: Heading, kind: str, word: re.Match[str], line: int, follows_year: bool) -> None:
    text, mark = word[0], None
    if kind == "year":
        heading.years.append((ordinal(word["year"]), line))
        if word["estimate"]:
            heading.estimates.add(len(heading.years) - 1)
        mark, follows_year = (YEAR_END if word["suffix"].strip("年") else None), True
    elif kind in ("iso", "slashed"):
        first, second, third = map(int, re.findall(r"\d+", text))
        year, month, day = (first, second, third) if kind == "iso" else (third, *sorted((first, second)))
        # 03/04/2024 could be either month, so it names no column.
        if kind == "iso" or day > 12:
            heading.years.append((year, line))
            mark, follows_year = Mark(month, day), True
    elif kind == "day":
        mark = _day(text)
    elif kind == "span":
        mark = _span(text)
        if "季度" in text and mark.months == 3:
            heading.quarters.append(mark)
    elif kind == "length":
        heading.lengths.append(_months(text))
    elif kind == "relative":
        heading.relatives.append(text)
    elif kind == "version":
        heading.versions.append(not text.endswith(("前", "reported")))
    elif kind == "scope":
        heading.scopes.append(
            Scope.CONSOLIDATED if text in ("合并", "本集团", "group", "consolidated") else Scope.PARENT
        )
    if mark:
        heading.marks.append(mark)
        heading.mark_lines.append(line)
        if follows_year:
            heading.own_marks[len(heading.years) - 1] = mark


def _day(text: str) -> Mark:
    if "月" in text:
        return Mark(*map(ordinal, text.rstrip("日").split("月")))
    name, day = re.findall("[a-z]{3}", text)[0], re.search(r"\d+", text)
    return Mark(ordinal(name), int(day[0]) if day else None)


def _span(text: str) -> Mark:
    if "月" in text:
        first, last = map(int, re.findall(r"\d+", text))
        return Mark(last, months=last - first + 1)
    if text == "前三季度":
        return Mark(9, months=9)
    if "半" in text or text == "h1":
        return Mark(6, months=6)
    return Mark(3 * ordinal(text.strip("第季度q")), months=3)


def _months(text: str) -> int:
    count = re.sub(r"[- ]?(?:months?|weeks?)|个月", "", text)
    if count == text:
        return 3 if text.startswith("quarter") else 6 if text.startswith("half") else 12
    number = 52 if count.startswith("fifty") else _LENGTHS.get(count) or ordinal(count)
    return round(number * 3 / 13) if "week" in text else number
