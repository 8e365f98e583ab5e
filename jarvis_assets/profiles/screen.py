"""Finds what must be neither stored nor shown to a model. Rates, a bill's sum and dates pass.

Some things show by their shape, as an e-mail address does. The rest is a disclosure of three parts: a kind of thing,
whose it is, and its value. So "my salary is 1900" is refused, while "the average salary is 70000" and "is my salary
taxed" pass.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jarvis_assets.core.chinese import simplified
from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.spelling import Speller, words_in
from jarvis_assets.core.spoken_numbers import in_digits
from jarvis_assets.profiles.long_numbers import has_long_number, without_dates

Patterns = tuple[str, ...]

_SPACED_DIGITS = re.compile(r"(?<![.,]\d)(?<=\d)[ -](?=\d)")
_SPACED_HAN = re.compile(r"(?<=[\u4e00-\u9fff]) | (?=[\u4e00-\u9fff])")
_HAN = re.compile("[\u4e00-\u9fff]")
_CLAUSE_END = re.compile(r"[;。?!]|[.,](?!\d)|\b(?:but|so)\b")
# In letters, of which a Chinese character is worth three.
_VALUE_REACH = 40
_OWNER_REACH = 45
_ACROSS_A_CLAUSE = 12


class _Thing(DataFile):
    kind: str
    value: str | None = None
    """The sort of value that discloses it. With none, to say that it is so is enough."""
    named: Patterns = ()
    """Taken as the writer's own, unless they are said to be people's in general."""
    if_owned: Patterns = ()
    """Everyday words, which count only of the writer or their family."""


class _Screen(DataFile):
    often_mistyped: str
    short_forms: dict[str, str]
    harmless: Patterns
    owners: Patterns
    others: Patterns
    adverbs: Patterns
    unreal: Patterns
    prices: Patterns
    values: dict[str, Patterns]
    shapes: dict[str, Patterns]
    things: tuple[_Thing, ...]


def sensitive_kind(text: str) -> str | None:
    """A kind of sensitive.toml, or "number" for any other long number. None if the text may be kept."""
    screen, folded = _screen(), _folded(text)
    dateless = without_dates(_any(screen.harmless).sub("~", in_digits(_speller().mended(folded))))
    joined = _SPACED_DIGITS.sub("", dateless)
    shaped = (kind for kind, shapes in screen.shapes.items() if _any(shapes).search(joined))
    disclosed = (thing.kind for thing in screen.things if _is_disclosed(thing, joined))
    return next(shaped, None) or next(disclosed, None) or ("number" if has_long_number(dateless) else None)


def _is_disclosed(thing: _Thing, text: str) -> bool:
    for patterns, needs_owner in ((thing.named, False), (thing.if_owned, True)):
        for mention in _any(patterns).finditer(text):
            is_own = _is_own(mention, text)
            if is_own is None and not thing.value and _has_no_subject(mention):
                is_own = True
            if is_own is False or (needs_owner and not is_own):
                continue
            if _has_value(mention, thing.value, text) if thing.value else not _is_unreal(mention, text):
                return True
    return False


def _is_own(mention: re.Match[str], text: str) -> bool | None:
    """By the nearest word before or in it that says whose it is. None if there is none."""
    screen = _screen()
    whose = [
        (found.end(), is_own)
        for patterns, is_own in ((screen.owners, True), (screen.others, False))
        for found in _near(patterns, mention)
        if found.start() < mention.end() and _distance(found, mention, text) <= _OWNER_REACH
    ]
    return max(whose)[1] if whose else None


def _has_no_subject(mention: re.Match[str]) -> bool:
    """Chinese leaves out the subject when it is the speaker, and so does chat English: "just been diagnosed"."""
    opening = _CLAUSE_END.split(mention.string[: mention.start()])[-1].strip()
    # An English clause that opens with the thing itself has that for its subject.
    return (bool(opening) or not mention[0].isascii()) and not _any(_screen().adverbs).sub("", opening).strip()


def _has_value(mention: re.Match[str], sort: str, text: str) -> bool:
    """A sum belongs to the nearest thing that can have one: that in "my pay is late, rent is 650" is no income."""
    for value in _values(mention, sort, text):
        distance = _distance(mention, value, text)
        rivals = _near(_screen().prices, value) if sort == "sum" else ()
        apart = (each for each in rivals if each.end() <= mention.start() or each.start() >= mention.end())
        if distance <= _VALUE_REACH and all(_distance(each, value, text) >= distance for each in apart):
            return True
    return False


def _values(mention: re.Match[str], sort: str, text: str) -> Iterator[re.Match[str]]:
    patterns = _screen().values[sort]
    if sort != "secret":
        yield from _near(patterns, mention)
    # A secret has no shape of its own, and is known by following its name.
    elif found := _any(patterns).match(text, mention.end()):
        yield found


def _is_unreal(mention: re.Match[str], text: str) -> bool:
    """Denied, supposed or joked of in its own clause."""
    return any(
        found.start() <= mention.start()
        and _distance(found, mention, text) <= _VALUE_REACH // 2
        and not _CLAUSE_END.search(text, found.end(), mention.start())
        for found in _near(_screen().unreal, mention)
    )


def _near(patterns: Patterns, mention: re.Match[str]) -> Iterator[re.Match[str]]:
    """Looks no further than anything reaches, so that a long message takes no more than its share of time."""
    reach = 2 * _OWNER_REACH
    return _any(patterns).finditer(mention.string, max(mention.start() - reach, 0), mention.end() + reach)


def _distance(one: re.Match[str], other: re.Match[str], text: str) -> int:
    between = text[min(one.end(), other.end()) : max(one.start(), other.start())]
    return len(between) + 2 * len(_HAN.findall(between)) + _ACROSS_A_CLAUSE * len(_CLAUSE_END.findall(between))


def _folded(text: str) -> str:
    """One spelling for full-width, traditional and invisibly separated characters."""
    characters = (
        str(unicodedata.decimal(character, character))
        for character in unicodedata.normalize("NFKC", text).lower().replace("’", "'")
        if unicodedata.category(character) not in ("Cf", "Mn", "Me")
    )
    folded = " ".join("".join(characters).split())
    return folded if folded.isascii() else _SPACED_HAN.sub("", simplified(folded))


@cache
def _any(patterns: Patterns) -> re.Pattern[str]:
    return re.compile("|".join(patterns) or "(?!)", re.ASCII)


_screen = shipped(Path(__file__).parent / "data" / "sensitive.toml", _Screen)


@cache
def _speller() -> Speller:
    screen = _screen()
    patterns = [pattern for thing in screen.things for pattern in (*thing.named, *thing.if_owned)]
    # Short words are left alone, since abbreviations and parts of codes are one slip from them.
    english = {word for word in words_in([*patterns, *screen.prices]) if len(word) > 4}
    return Speller(english, screen.often_mistyped.split(), screen.short_forms)
