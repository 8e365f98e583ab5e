"""The numbers in a cell or a line, however they are signed, grouped and marked."""

import re
from decimal import Decimal

from jarvis_assets.documents.blocks import Amount
from jarvis_assets.documents.paging import CURRENCY_SIGN

JOINT = "\x01"
"""Stands where a line break fell inside a cell, so that offsets still fit the page."""
POWERS = {"千": 3, "万": 4, "百万": 6, "亿": 8, "十亿": 9, "thousand": 3, "million": 6, "billion": 9}
FILLER = re.compile(r"[\s$]*(?:(?:\([a-z]\)|pts?\.?|ppts?|bps|%)[\s$]*)?")
"""What may stand between two numbers of a row."""

_AMOUNT = re.compile(
    rf"""(?<![^\s$)])(?<!\u202f)(?:
        (?P<move>增加|减少|上升|下降|提高|降低|增长|提升|\+|-)?[\s\x01]?(?P<points>\d[\d.]{{0,9}})[\s\x01]?个\x01?百\x01?分\x01?点
      | (?P<before>(?:[-+(][\s\x01]{{0,3}}(?={CURRENCY_SIGN})|[-+–][\x01\u202f]?)?
          (?:{CURRENCY_SIGN}\s{{0,9}})?(?:\(\s{{0,3}})?-?)
        (?P<digits>\d(?:[\d,.'\x01\u202f]{{0,29}}[\d,.\x01])?|\.\d{{1,6}})
        (?P<after>(?:[pc¢]|[ ]?(?:cents?|pence)(?=\)))?(?:\s{{0,5}}[)%]){{0,2}})
        (?:港仙|港元|仙|元|分|[ ]?(?:cents?|pence|¢)|[pc*¹²³†]|(?<=\d)(?P<scale>千|百?万|亿)元?$)?
      | (?:{CURRENCY_SIGN}\s{{0,9}})?(?P<nil>[-—–]{{1,3}})(?:\s{{0,3}}%)?
      | (?P<void>不适用|(?i:n/?a|n/?m|n\.[am]\.|nan|-?inf(?:inity)?)
          |\#[A-Z/0]{{3,5}}[!?]?|\*{{1,3}}%?|/|\#|(?<=[\d)–][ ])\.$)
    )(?![^\s$(])""",
    re.X,
)
_WELL_FORMED = re.compile(r"(?!000$)(?:\d{1,3}(?:[,'\u202f]\d{3})+|\d*)(?:\.\d+)?")
_GROUPING = str.maketrans("", "", ",'\x01\u202f")
_MINUS_SIGNS = frozenset("-–(")
_FALLS = ("减少", "下降", "降低", "-")


def runs_in(text: str) -> list[list[re.Match[str]]]:
    """Each run of numbers with no words between them."""
    runs: list[list[re.Match[str]]] = []
    for match in _AMOUNT.finditer(text):
        if match["digits"] and not _WELL_FORMED.fullmatch(match["digits"].replace(JOINT, "")):
            continue
        # The end of a remark in brackets, such as "(Note 21)".
        if match["digits"] and ")" in match["after"] and "(" not in match["before"]:
            continue
        if runs and FILLER.fullmatch(text, runs[-1][-1].end(), match.start()):
            runs[-1].append(match)
        else:
            runs.append([match])
    return runs


def amount_of(match: re.Match[str], edge: int | None) -> Amount:
    text = match[0]
    if match["points"]:
        size = match["points"].rstrip(".")
        value = Decimal(size) if _WELL_FORMED.fullmatch(size) else None
        return Amount(text=text, value=-value if value and match["move"] in _FALLS else value, percent=True)
    if not match["digits"]:
        return Amount(text=text, value=Decimal(0) if match["nil"] else None, nil=True)
    value = Decimal(match["digits"].translate(_GROUPING))
    negative = not _MINUS_SIGNS.isdisjoint(match["before"])
    power = POWERS.get(match["scale"], 0 if text.endswith("元") else None)
    return Amount(text=text, edge=edge, value=-value if negative else value, percent="%" in text, power=power)
