"""Finds what must be neither stored nor shown to a model. Rates, amounts and dates pass."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from jarvis_assets.core.chinese import simplified
from jarvis_assets.core.datafiles import DataFile, load_shipped

# Fewer digits than this may be an amount. With a word such as "account" beside them, the patterns catch them.
LONG_NUMBER_DIGITS = 9

_SPELLED = str.maketrans("零〇幺一二三四五六七八九壹贰叁肆伍陆柒捌玖", "001123456789123456789")
_SPELLED_RUN = re.compile(r"(?:[零〇幺一二三四五六七八九壹贰叁肆伍陆柒捌玖] ?){6,}")
_DATE = re.compile(
    r"(?<![\d-])(?:19|20)\d\d([-/.]?)(?:0[1-9]|1[0-2])\1(?:0[1-9]|[12]\d|3[01])(?!\d|[ -]\d{3})"
    r"|(?<![\d-])(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?![\d-])|(?<![\d./-])\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d(?![\d.-])"
    r"|(?<!\d)(?<!\d[ -])(?:20[0-3]\d[ ,/-]{1,2}){1,5}20[0-3]\d(?![ -]?\d)|(?<!\d)\d\d?:\d\d(?!\d)"
)
_FRACTION = re.compile(r"(?<![\d.,])(?:\d{1,7}|\d{1,3}(?:,\d{3}){1,2})\.\d{1,8}(?![.,]?\d)")
_GROUPED = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3}){1,3}(?!,?\d)")
_RUN = re.compile(r"\d+(?:[ ._,/*·•–—-]{1,3}\d+)*")
_ROUND = re.compile(r"[1-9]\d{0,2}0{2,7}|[1-9]\d{0,3}0{3}")
_SPACED_DIGITS = re.compile(r"(?<=\d)[ -](?=\d)")
_SPACED_HAN = re.compile(r"(?<=[\u4e00-\u9fff]) | (?=[\u4e00-\u9fff])")


class _Patterns(DataFile):
    harmless: tuple[str, ...]
    kinds: dict[str, tuple[str, ...]]


def sensitive_kind(text: str) -> str | None:
    """ "identity", "account", "balance", "address", "distress" or "number"; None if the text may be kept."""
    harmless, kinds = _patterns()
    dateless = _DATE.sub("#", harmless.sub("~", _folded(text)))
    joined = _SPACED_DIGITS.sub("", dateless)
    found = next((kind for kind, pattern in kinds.items() if pattern.search(joined)), None)
    return found or ("number" if _has_long_number(dateless) else None)


def _folded(text: str) -> str:
    """One spelling for full-width, traditional, spelled-out and invisibly separated characters."""
    characters = (
        str(unicodedata.decimal(character, character))
        for character in unicodedata.normalize("NFKC", text).lower().replace("’", "'")
        if unicodedata.category(character) not in ("Cf", "Mn", "Me")
    )
    folded = " ".join("".join(characters).split())
    if not folded.isascii():
        folded = _SPACED_HAN.sub("", simplified(folded))
    return _SPELLED_RUN.sub(lambda run: run[0].translate(_SPELLED), folded)


def _has_long_number(text: str) -> bool:
    for run in _RUN.findall(_GROUPED.sub("#", _FRACTION.sub("#", text))):
        groups = re.findall(r"\d+", run)
        is_amounts = all(_ROUND.fullmatch(group) for group in groups)
        if sum(map(len, groups)) >= LONG_NUMBER_DIGITS and not is_amounts:
            return True
    return False


@cache
def _patterns() -> tuple[re.Pattern[str], dict[str, re.Pattern[str]]]:
    listed = load_shipped(Path(__file__).parent / "data" / "sensitive.toml", _Patterns)
    kinds = {kind: re.compile("|".join(patterns), re.ASCII) for kind, patterns in listed.kinds.items()}
    return re.compile("|".join(listed.harmless), re.ASCII), kinds
