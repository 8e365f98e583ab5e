"""Reads a sentence or a table's label into tokens, by the vocabulary of data/words.toml."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from jarvis_assets.core.text import blanked
from jarvis_assets.financials.metrics import catalogue, spelled_out
from jarvis_assets.retrieval.terms import has_han, stem
from jarvis_assets.verification.cues import with_adjectives, with_breaks, with_compounds, with_hedges, with_ratios
from jarvis_assets.verification.numerals import find_numbers
from jarvis_assets.verification.periods import find_periods
from jarvis_assets.verification.tokens import NAMING, UNIT, Kind, Token, folded, shipped_words, stems

_NAME_SUFFIX = re.compile(
    r",? (?:inc|corp|co|ltd|llc|plc|l\.p)\b\.?|\b(?:vs|approx|adj|avg|incl|excl|u\.[sk]|no)\.", re.ASCII
)
_CIRCA = re.compile(r"\bc\.(?= ?(?:[a-z]{0,3}[$€£]|\d))")
_DEFINITION = re.compile(r"\((?:the )?[“\"‘']?([A-Z][A-Z&]{1,6})s?[”\"’']?\)")
_PROFIT = re.compile(r"(?i)\b(?:profit|earnings|income(?! tax))\b")
_UNLETTERED = frozenset({"and", "of", "for", "the", "on", "to", "in", "per"})
_LONGEST_DEFINITION = 120


@dataclass(frozen=True)
class _Sense:
    kind: Kind = Kind.WORD
    meanings: tuple[str, ...] = ()
    plain: str | None = None
    """Of a term: the words that are read in its place."""


class Lexicon:
    """Finds the longest known phrase at each place: a cue, a term, a metric's name or a company's."""

    def __init__(
        self, metrics: Mapping[str, tuple[str, ...]], companies: Mapping[str, str], acronyms: Mapping[str, str]
    ) -> None:
        self._exact: dict[tuple[str, ...], _Sense] = {("-",): _Sense(Kind.PAUSE)}
        self._stemmed: dict[tuple[str, ...], _Sense] = {}
        self._acronyms = dict(acronyms)
        self._names = dict(companies)
        self._labels: dict[str, list[Token]] = {}
        for kind, alternatives in shipped_words().cues.items():
            for phrase in alternatives.split("|"):
                self._add(phrase, _Sense(kind))
        for name, meanings in (_as_losses(metrics) | dict(metrics)).items():
            self._add(name, _Sense(Kind.METRIC, meanings))
        for plain, alternatives in shipped_words().terms.items():
            for phrase in (phrase for each in alternatives.split("|") for phrase in spelled_out(each)):
                if phrase.isupper():
                    self._acronyms[phrase] = plain
                else:
                    self._add(phrase, _Sense(plain=plain))
        for name, key in companies.items():
            self._exact[tuple(UNIT.findall(_without_suffix(folded(name))))] = _Sense(Kind.COMPANY, (key,))
        self._longest: dict[str, int] = {}
        for units in filter(None, (*self._stemmed, *(tuple(map(stem, units)) for units in self._exact))):
            self._longest[units[0]] = max(len(units), self._longest.get(units[0], 0))

    def _add(self, phrase: str, sense: _Sense) -> None:
        if phrase.startswith("="):
            self._exact[tuple(phrase[1:].split())] = sense
        else:
            self._stemmed[stems(phrase)] = sense

    def tokens(self, sentence: str) -> list[Token]:
        """Glue is kept, since a stranger's name may hold some."""
        text = _CIRCA.sub("~ ", _without_suffix(folded(sentence)))
        # A name such as 3M or 二三四五 must not be read as a number.
        found = [
            token for token in self._phrases(text, sentence) if token.kind == Kind.COMPANY or _is_named_number(token)
        ]
        found += [Token(Kind.PERIOD, a, b, text[a:b], when=when) for a, b, when in find_periods(_blank(text, found))]
        found += find_numbers(_blank(text, found))
        found += self._phrases(_blank(text, found), sentence)
        tokens = self._with_short_name(with_compounds(sorted(found, key=lambda token: token.start)), text)
        return with_breaks(
            with_adjectives(with_ratios(with_hedges(self._with_shared_endings(_with_slashes(tokens, text)))))
        )

    def label(self, text: str) -> list[Token]:
        """A table's label, where numbers and dates are part of the name."""
        if text not in self._labels:
            self._labels[text] = with_compounds(list(self._phrases(_without_suffix(folded(text)), text)))
        return self._labels[text]

    def _phrases(self, text: str, original: str, *, reads_terms: bool = True) -> Iterator[Token]:
        units = list(UNIT.finditer(text))
        written = tuple(unit[0] for unit in units)
        stemmed = tuple(map(stem, written))
        at = 0
        while at < len(units):
            size, sense = 1, _Sense(plain=self._acronyms.get(original[slice(*units[at].span())].removesuffix("s")))
            for length in range(min(self._longest.get(stemmed[at], 0), len(units) - at), 0, -1):
                known = self._exact.get(written[at : at + length]) or self._stemmed.get(stemmed[at : at + length])
                # Target is a company, and target a word.
                if (
                    known
                    and known.kind == Kind.COMPANY
                    and length == 1
                    and original[slice(*units[at].span())].islower()
                ):
                    known = self._stemmed.get(stemmed[at : at + 1])
                is_whole = known and "\0" not in text[units[at].start() : units[at + length - 1].end()]
                if known and is_whole and (reads_terms or known.plain is None):
                    size, sense = length, known
                    break
            start, end = units[at].start(), units[at + size - 1].end()
            if sense.plain is not None and reads_terms:
                plain = self._phrases(folded(sense.plain), sense.plain, reads_terms=False)
                yield from (
                    replace(each, start=start, end=end, is_term=True) for each in plain if each.kind != Kind.AND
                )
            else:
                yield Token(sense.kind, start, end, text[start:end], sense.meanings)
            at += size

    def _with_shared_endings(self, tokens: list[Token]) -> list[Token]:
        """In 销售/管理/研发费用率 each name has the last one's ending."""
        for at in reversed(range(2, len(tokens) - 1)):
            head, last = tokens[at - 2 : at], tokens[at + 1]
            is_listed = tokens[at].kind == Kind.AND and last.kind == Kind.METRIC and has_han(last.text)
            if is_listed and all(token.kind == Kind.WORD for token in head):
                rest = takewhile(lambda token: token.kind in NAMING, tokens[at + 1 :])
                whole = self.label("".join(token.text for token in head) + "".join(token.text for token in rest)[2:])
                if whole[0].kind == Kind.METRIC:
                    tokens[at - 2 : at] = [replace(each, start=head[0].start, end=head[1].end) for each in whole]
        return tokens

    def _with_short_name(self, tokens: list[Token], text: str) -> list[Token]:
        """茅台 before a period is 贵州茅台, though elsewhere it may be its liquor."""
        at = next((at for at, token in enumerate(tokens) if token.kind not in (Kind.WORD, Kind.GLUE)), 0)
        name = text[: tokens[at].start].strip() if at > 1 and tokens[at].when else ""
        owners = {owner for whole, owner in self._names.items() if name in whole} if has_han(name) else set()
        if len(owners) != 1:
            return tokens
        return [Token(Kind.COMPANY, tokens[0].start, tokens[at - 1].end, name, tuple(owners)), *tokens[at:]]


def _as_losses(metrics: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Each name of a profit as that of a loss, and as a row that may be either."""
    names = {}
    for name, (first, *rest) in metrics.items():
        metric = catalogue().metrics.get(first)
        if metric and metric.sign == "result" and " " in name and (word := _PROFIT.search(name)):
            before, after = name[: word.start()], name[word.end() :]
            names[f"{before}loss{after}"] = (f"-{first}", *rest)
            names[f"{before}loss {word[0]}{after}"] = names[f"{before}{word[0]} loss{after}"] = (first, *rest)
    return names


def defined_acronyms(pages: Iterable[str]) -> dict[str, str]:
    """Those that the pages spell out, as in: net asset value ("NAV")."""
    acronyms: dict[str, str] = {}
    for page in pages:
        for found in _DEFINITION.finditer(page):
            words = re.findall("[a-z]+", page[max(found.start() - _LONGEST_DEFINITION, 0) : found.start()].lower())
            letters = found[1].replace("&", "").lower()
            for tail in (words[-count:] for count in range(len(letters), len(letters) + 4)):
                initials = ("".join(word[0] for word in tail if word not in left) for left in (_UNLETTERED, ()))
                if letters in initials:
                    acronyms.setdefault(found[1], " ".join(tail))
                    break
    return acronyms


def _with_slashes(tokens: list[Token], text: str) -> list[Token]:
    """Where numbers are listed with slashes, so are their names and periods."""
    if not any(token.text == "/" for token in tokens):
        return tokens
    listed = tokens[:1]
    for before, token in pairwise(tokens):
        if text[before.end : token.start].strip() == "/" and {before.kind, token.kind} <= {*NAMING, Kind.PERIOD}:
            listed.append(Token(Kind.AND, before.end, token.start, "/"))
        listed.append(token)
    return listed


def _without_suffix(text: str) -> str:
    """The commas and points of "Acme, Inc." and "vs." end no clause."""
    return _NAME_SUFFIX.sub(lambda found: found[0].replace(",", " ").replace(".", " "), text)


def _is_named_number(token: Token) -> bool:
    is_name = token.kind == Kind.METRIC and not token.is_term and any(map(str.isdigit, token.text))
    return is_name or token.text in ("10-k", "10-q")


def _blank(text: str, tokens: list[Token]) -> str:
    return blanked(text, ((token.start, token.end) for token in tokens))
