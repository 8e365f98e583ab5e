"""A sentence parted into phrases, with its markers and amounts. It knows no attribute."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from jarvis_assets.core.dates import find_dates
from jarvis_assets.core.quantities import find_quantities
from jarvis_assets.core.sentences import Span
from jarvis_assets.tender.patterns import Vocabulary, Words
from jarvis_assets.tender.requirements.records import Comparator
from jarvis_assets.tender.requirements.vocabulary import WordIndex, counters, grammar

# Characters between a comparator and its number, as in 不低于人民币500万元 and 500万元(含本数)以上.
COMPARATOR_REACH = 8
DATE = "date"
PARSES_KEPT = 4096

_BRACKET = re.compile(r"[()]")
_COMMA = re.compile(r"(?<!\d),|,(?!\d{3})")
_LIST_OPENS = re.compile(r"(?:下列|以下|如下)\w{0,6}(:)")
_TITLE = re.compile(r"《[^《》]{1,80}》")
_DECORATION = re.compile("[【】_]")
_AWARD = re.compile(
    r"(?P<none>不予?[得给计加记]分|不予?[得给计加记][得计加]分|[0零]\s?分(?<![\d.][0零]分)(?!钟)|[扣减][除去减]?\s?\d[\d.]*\s?[分%]|扣分|\d+分\w{0,2}扣[除完光])"
    r"|[得加计给记评赋][予为]?\s?(?:\d{1,3}(?:\.\d{1,2})?)(?:[-~至—][\d.]{1,5})?\s?[分%](?![钟贝米])"
    r"|[得加给计][满一二两三四五六七八九十]{1,2}分|加分|(?<!同[等样])[得计]分(?!\w)"
    r"|(?<![(\d.共分])(?<!最高)(?:\d{1,2}(?:\.\d{1,2})?)分(?![钟贝米辨之别以及)])"
)


class Marker(NamedTuple):
    start: int
    end: int
    kind: str
    words: str


@dataclass(frozen=True, slots=True)
class Amount:
    start: int
    end: int
    """With its comparator."""
    value: Decimal
    unit: str
    comparator: Comparator | None


class Language:
    """The grammar's word lists, with one set of lexicons."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.kinds = {
            word: kind for kind, listed in grammar().markers.items() for word in vocabulary.words(listed).literals
        }
        self.index = WordIndex(self.kinds)
        self.parse = lru_cache(maxsize=PARSES_KEPT)(partial(Parse, language=self))

    def listed(self, name: str) -> Words:
        return self.vocabulary.words(grammar().lists[name])


class Parse:
    def __init__(self, text: str, language: Language) -> None:
        self.text = _DECORATION.sub(" ", text)
        self.language = language

    @cached_property
    def titles(self) -> list[Span]:
        return [found.span() for found in _TITLE.finditer(self.text)]

    @cached_property
    def markers(self) -> list[Marker]:
        return [word for word in self._known_words if word.kind != "plain"]

    def cuts_a_word(self, span: Span) -> bool:
        """Whether a span starts or ends inside a known word that reaches beyond it, as 国企 does in 我国企业."""
        return any(
            span[0] < start < span[1] < end or (kind == "plain" and start < span[0] < end < span[1])
            for start, end, kind, _ in self._known_words
        )

    @cached_property
    def _known_words(self) -> list[Marker]:
        """Words inside a title are part of a name, and mark nothing."""
        awards = [
            Marker(*found.span(), "no_score" if found["none"] else "score", found[0])
            for found in _AWARD.finditer(self.text)
        ]
        text = self.text
        for start, end in [*self.titles, *(award[:2] for award in awards)]:
            text = text[:start] + " " * (end - start) + text[end:]
        words = [(start, end, text[start:end]) for start, end in self.language.index.longest(text)]
        # 显示 is a verb, and 显示器 a thing.
        endings = self.language.listed("noun_endings").literals
        words = [
            each for each in words if self.language.kinds[each[2]] != "relate" or not text.startswith(endings, each[1])
        ]
        marked = [Marker(start, end, self.language.kinds[word], word) for start, end, word in words]
        return sorted([*awards, *marked])

    @cached_property
    def asides(self) -> list[Span]:
        """What stands in brackets, innermost first. A bracket left open runs to the end."""
        opened, spans = [], []
        for bracket in _BRACKET.finditer(self.text):
            if bracket[0] == "(":
                opened.append(bracket.end())
            elif opened:
                spans.append((opened.pop(), bracket.start()))
        return spans + [(start, len(self.text)) for start in reversed(opened)]

    @cached_property
    def _pauses(self) -> list[tuple[int, int, Span]]:
        commas = [found.span() for found in _COMMA.finditer(self.text)]
        commas += [found.span(1) for found in _LIST_OPENS.finditer(self.text)]
        joints = [(marker.start, marker.start) for marker in self.markers if marker.kind in ("and", "but", "otherwise")]
        return [(start, end, self.level(start)) for start, end in sorted([*commas, *joints])]

    def level(self, position: int) -> Span:
        """The innermost aside around a position, or else the sentence."""
        for span in self.asides:
            if span[0] <= position < span[1]:
                return span
        return 0, len(self.text)

    def phrase(self, position: int) -> Span:
        """Between two commas or conjunctions. An aside has phrases of its own, and parts none outside it."""
        level = self.level(position)
        pauses = [pause for pause in self._pauses if pause[2] == level]
        start = max((end for _, end, _ in pauses if end <= position), default=level[0])
        return start, min((start for start, _, _ in pauses if start > position), default=level[1])

    def following(self, phrase: Span) -> Iterator[Span]:
        limit = self.level(phrase[0])[1]
        while phrase[1] + 1 < limit:
            phrase = self.phrase(phrase[1] + (self.text[phrase[1]] in ",:"))
            yield phrase

    def phrases(self) -> list[Span]:
        first = self.phrase(0)
        return [first, *self.following(first)]

    def marked(self, span: Span, *kinds: str, seen_from: int | None = None) -> list[Marker]:
        """Seen from a position, what stands in an aside that does not hold it is left out."""
        found = [each for each in self.markers if span[0] <= each.start < span[1] and each.kind in kinds]
        if seen_from is None or not self.asides:
            return found
        return [each for each in found if (level := self.level(each.start))[0] <= seen_from < level[1]]

    def anywhere(self, *kinds: str) -> list[Marker]:
        return [each for each in self.markers if each.kind in kinds]

    @cached_property
    def amounts(self) -> list[Amount]:
        scores = [marker for marker in self.markers if marker.kind in ("score", "no_score")]
        found = [(date.start, date.end, Decimal(date.year), DATE) for date in find_dates(self.text)]
        for each in find_quantities(self.text, frozenset(counters())):
            unit = counters().get(each.unit or "", each.unit) or ("CNY" if each.power else None)
            if unit and not any(score.start <= each.start < score.end for score in scores):
                found.append((each.start, each.end, abs(each.value), unit))
        return [self._compared(*each) for each in sorted(found)]

    def _compared(self, start: int, end: int, value: Decimal, unit: str) -> Amount:
        # Of dates, the earlier is the more: 2018年以前成立 asks for at least some years.
        before = ("above", "below") if unit != DATE else ("earlier", "later")
        after = ("or_more", "or_less") if unit != DATE else ("or_earlier", "or_later")
        phrase = self.phrase(start)
        for marker in self.marked((end, min(end + COMPARATOR_REACH, phrase[1])), *after)[:1]:
            if re.fullmatch(r"\s?(?:\(.{0,6}\)?)?[及或含]?", self.text[end : marker.start]):
                return Amount(start, marker.end, value, unit, _bound(marker.kind == after[0]))
        for marker in self.marked((max(start - 2 * COMPARATOR_REACH, phrase[0]), start), *before)[-1:]:
            if start - marker.end <= COMPARATOR_REACH and not re.search(r"\d", self.text[marker.end : start]):
                return Amount(marker.start, end, value, unit, _bound(marker.kind == before[0]))
        if unit != DATE and (
            lower := re.search(r"\d[\d.]*\w{0,2}[-~至到—–]$", self.text[: start + 1].rstrip("0123456789"))
        ):
            return Amount(lower.start(), end, value, unit, Comparator.AT_MOST)
        return Amount(start, end, value, unit, None)


def points_of(marker: Marker) -> Decimal | None:
    found = re.search(r"\d[\d.]*", marker.words)
    return Decimal(found[0]) if found else None


def _bound(lower: bool) -> Comparator:
    return Comparator.AT_LEAST if lower else Comparator.AT_MOST
