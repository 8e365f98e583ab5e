"""The number that opens a heading or a clause: 第三章, 一、, （一）, 1., 1.1 and so on."""

import re
from dataclasses import dataclass

from jarvis_assets.core.text import fold_width

_NUMERAL = "[一二三四五六七八九十百零〇]{1,6}"
_MARKER = re.compile(
    rf"""[★▲△☆*#※●■◆\s]{{0,4}}(?P<label>
      第\s{{0,3}}(?P<ordinal>{_NUMERAL}|\d{{1,3}})\s{{0,3}}(?P<unit>部分|[册卷篇编章节条])
    | (?P<annex>附件|附录|附表|格式)\s?(?P<annex_number>{_NUMERAL}|\d{{1,2}})(?!\d)
    | (?P<chinese>{_NUMERAL})\s?[、.]
    | \(\s?(?P<bracketed_chinese>{_NUMERAL})\s?\)
    | (?P<dotted>\d{{1,3}}(?:\.\d{{1,2}}){{1,5}})(?![\d%]|\s?(?:[万亿元米分倍吨]|[a-zA-Z]{{1,3}}\b)|\.\d)
    | (?P<arabic>\d{{1,3}})\s?(?:、|\.(?!\d{{1,3}}(?!\d)))
    | \(?\s?(?P<bracketed>\d{{1,3}})\s?\)
    | (?P<circled>[①-⑳])
    )""",
    re.VERBOSE | re.ASCII,
)
BULLETS = tuple("★▲●■◆☐☑□•※")
DIVISIONS = ("册", "卷", "篇", "编", "部分", "章", "节")
"""From the outermost, as they usually nest."""
_DIGITS = {digit: index for index, digit in enumerate("零一二三四五六七八九")}


@dataclass(frozen=True, slots=True)
class Marker:
    scheme: str
    """The unit (章, 节 ...), or annex, chinese, bracketed_chinese, arabic, dotted2, dotted3 ..., bracketed, circled."""
    number: int
    """The last number, where there are several."""
    label: str
    end: int


def marker_of(text: str) -> Marker | None:
    if not (match := _MARKER.match(fold_width(text[:40]))):
        return None
    if match["unit"]:
        scheme, number = match["unit"], _number(match["ordinal"])
    elif match["annex"]:
        scheme, number = "annex", _number(match["annex_number"])
    elif match["dotted"]:
        parts = match["dotted"].split(".")
        scheme, number = f"dotted{len(parts)}", int(parts[-1])
    elif match["circled"]:
        scheme, number = "circled", ord(match["circled"]) - ord("①") + 1
    else:
        scheme = next(name for name in ("chinese", "bracketed_chinese", "arabic", "bracketed") if match[name])
        number = _number(match[scheme])
    return Marker(scheme, number, "".join(text[match.start("label") : match.end()].split()), match.end())


def _number(numeral: str) -> int:
    """Small ordinals only; a numeral library would cost more to import than a document costs to read."""
    if numeral.isdigit():
        return int(numeral)
    total = digit = 0
    for sign in numeral:
        if sign in "十百":
            total, digit = total + (digit or 1) * (10 if sign == "十" else 100), 0
        else:
            digit = _DIGITS.get(sign, 0)
    return total + digit
