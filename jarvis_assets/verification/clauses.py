"""Cuts a sentence's tokens into clauses, each about one subject or one list of subjects."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from jarvis_assets.retrieval.terms import has_han
from jarvis_assets.verification.tokens import NAMING, SIGNS, Kind, Lexicon, Token, shipped_words, stems

_SEPARATORS = (Kind.PAUSE, Kind.AND, Kind.STOP, Kind.CAUSE)
_AFTER_A_NAME = re.compile(r"s|inc|corp|corporation|co|ltd|plc|company|group|had|has|saw|made|\w+ed")
_LONGEST_NAME = 14


@dataclass(frozen=True)
class Subject:
    """What a number is of."""

    text: str
    words: frozenset[str]
    """Stems and Chinese characters. A metric counts as one word, whichever of its names is used."""
    metrics: tuple[str, ...] = ()
    """Set only when the subject is a metric's name and nothing more."""
    negative: bool = False
    """It is a loss or an outflow."""
    parent: bool = False
    modifiers: frozenset[str] = frozenset()
    """The words that lead up to a metric's name and narrow it, as "overseas" does revenue."""


@dataclass
class Clause:
    tokens: list[Token]
    sets_scene: bool = False
    """It opens like "In the retail segment, …", and so narrows what follows rather than asserting anything."""

    def has(self, *kinds: Kind) -> bool:
        return any(token.kind in kinds for token in self.tokens)

    @property
    def predicates(self) -> bool:
        return self.has(Kind.NUMBER, *SIGNS)

    @property
    def own(self) -> list[Token]:
        """Its tokens, less the whole of which something is a share and the item that it is compared with."""
        other = self.other
        return [token for token in self.tokens if token not in other]

    @property
    def other(self) -> list[Token]:
        named: list[Token] = []
        inside = False
        for at, token in enumerate(self.tokens):
            compares = token.kind == Kind.VERSUS or token.text in ("exceeded", "高于", "低于", "高出", "超过")
            ahead = [later.kind for later in self.tokens[at + 1 : at + 3] if later.kind != Kind.PERIOD]
            if token.kind == Kind.SHARE or (compares and ahead[:1] == [Kind.METRIC]):
                inside = True
            elif inside and token.kind in NAMING:
                named.append(token)
            elif token.kind in (Kind.NUMBER, Kind.PAUSE, *SIGNS):
                inside = False
        return named

    @property
    def names_something(self) -> bool:
        return any(token.kind in NAMING for token in self.own)


@cache
def listed_words(name: str) -> frozenset[str]:
    return frozenset(
        word
        for phrase in shipped_words().subjects[name].split("|")
        for word in stems(phrase)
        if word == "".join(stems(phrase))
    )


def words_of(tokens: Sequence[Token]) -> frozenset[str]:
    return frozenset(
        word
        for token in tokens
        if token.kind in NAMING
        for word in ((f"#{token.meanings[0].lstrip('-')}",) if token.meanings else stems(token.text))
    )


def subject_of(tokens: Sequence[Token], sentence: str) -> Subject:
    named = [token for token in tokens if token.kind in NAMING]
    meanings = {token.meanings for token in named}
    per_share = {meaning for meaning in meanings if meaning and "eps" in meaning[0]}
    if per_share and all(meaning and ("eps" in meaning[0] or "net_income" in meaning[0]) for meaning in meanings):
        meanings = per_share  # "earnings of $2 per diluted share"
    metrics = meanings.pop() if len(meanings) == 1 else ()
    written = f" {' '.join(word for token in named for word in stems(token.text))} "
    negative = any(f" {' '.join(stems(word))} " in written for word in shipped_words().subjects["negative"].split("|"))
    return Subject(
        text=sentence[named[0].start : named[-1].end] if named else "",
        words=words_of(named),
        metrics=tuple(metric.lstrip("-") for metric in metrics),
        negative=metrics[0].startswith("-") if len(named) == 1 and metrics else negative,
        parent=any(token.kind == Kind.PARENT for token in tokens),
        modifiers=words_of([a for a, b in pairwise(named) if b.meanings and b.start - a.end < 2]),
    )


def clauses_of(sentence: str, lexicon: Lexicon, in_files: Callable[[str], bool]) -> list[Clause]:
    """`in_files` tells whether the files print a phrase anywhere, which a stranger's name they do not."""
    tokens = lexicon.tokens(sentence)
    listing = any(token.kind == Kind.RESPECTIVELY for token in tokens)
    fragments: list[list[Token]] = []
    for token in tokens:
        if not fragments or token.kind in _SEPARATORS:
            fragments.append([])
        fragments[-1].append(token)
    marked = [_with_stranger(fragment, sentence, in_files) for fragment in fragments]
    pieces = [
        Clause([token for token in fragment if token.kind != Kind.GLUE], _sets_scene(fragment)) for fragment in marked
    ]
    pieces = [piece for piece in pieces if piece.tokens]

    clauses: list[Clause] = []
    for at, piece in enumerate(pieces):
        following = pieces[at + 1] if at + 1 < len(pieces) else None
        if clauses and _continues(clauses[-1], piece, following, listing):
            clauses[-1].tokens += piece.tokens
        else:
            clauses.append(piece)
    return [clause for clause in clauses if any(token.kind not in _SEPARATORS for token in clause.tokens)]


def _continues(clause: Clause, piece: Clause, following: Clause | None, listing: bool) -> bool:
    opening = piece.tokens[0].kind
    if not clause.names_something and not clause.predicates:
        return opening != Kind.CAUSE
    if opening in (Kind.STOP, Kind.CAUSE):
        return False
    if not piece.names_something:
        if piece.has(Kind.COMPANY) and clause.has(Kind.NUMBER):
            return False
        leads_in = following and following.names_something and following.tokens[0].kind == Kind.PAUSE
        return not (
            leads_in
            and clause.has(Kind.NUMBER)
            and not piece.predicates
            and piece.tokens[0].text != "("
            and piece.has(Kind.PERIOD)
        )
    if piece.sets_scene and not piece.predicates and not has_han(piece.tokens[-1].text) and not piece.has(Kind.PERIOD):
        return True
    if clause.has(Kind.NUMBER) or (clause.has(*SIGNS) and piece.has(*SIGNS)):
        return False
    signs = [at for at, token in enumerate(clause.tokens) if token.kind in SIGNS]
    # "Sales rose and costs were 5" is two clauses; "the rise in loans and leases was 5" is one.
    if signs and any(token.kind in NAMING for token in clause.tokens[: signs[0]]):
        return False
    return opening == Kind.AND or listing or (clause.sets_scene and not signs)


def _sets_scene(fragment: Sequence[Token]) -> bool:
    first = next((token.text for token in fragment if token.kind not in _SEPARATORS), "")
    return has_han(first) or first in ("in", "for", "at", "on", "within", "excluding", "including", "across", "among")


def _with_stranger(tokens: list[Token], sentence: str, in_files: Callable[[str], bool]) -> list[Token]:
    """Marks the name of a company that the files never mention, as a COMPANY without a meaning."""
    for first, token in enumerate(tokens):
        if token.kind != Kind.WORD or (first and tokens[first - 1].kind == Kind.WORD):
            continue
        first, last = _chinese_name(tokens, first) if has_han(token.text) else _english_name(tokens, first, sentence)
        name = sentence[tokens[first].start : tokens[last].end] if last >= first else ""
        if len(name) > 1 and not in_files(name):
            stranger = Token(Kind.COMPANY, tokens[first].start, tokens[last].end, name)
            return [*tokens[:first], stranger, *tokens[last + 1 :]]
    return tokens


def _chinese_name(tokens: Sequence[Token], first: int) -> tuple[int, int]:
    """Chinese marks no names, so only a run that leads straight up to the period or metric can be one."""
    if any(token.kind in (*NAMING, Kind.NUMBER, Kind.COMPANY, Kind.CAUSE) for token in tokens[:first]):
        return first, -1
    stop = next((at for at in range(first, len(tokens)) if tokens[at].kind in (Kind.PERIOD, Kind.METRIC)), first)
    last = max(
        (at for at in range(first, stop) if tokens[at].kind == Kind.WORD or tokens[at].text == "集团"), default=-1
    )
    if first and len(tokens[first - 1].text) == 1 and tokens[first - 1].kind not in _SEPARATORS:
        first -= 1
    run = "".join(token.text for token in tokens[first : last + 1])
    is_name = len(run) <= _LONGEST_NAME and not re.search(r"[\d了是在得很已于把被预将拟不未无没若]|调整|扣除|剔除", run)
    return first, last if is_name else -1


def _english_name(tokens: Sequence[Token], first: int, sentence: str) -> tuple[int, int]:
    last = first - 1
    while last + 1 < len(tokens) and tokens[last + 1].kind == Kind.WORD and sentence[tokens[last + 1].start].isupper():
        last += 1
    after = tokens[last + 1] if last + 1 < len(tokens) else None
    inside = first > 0 and tokens[first - 1].text in ("at", "for", "of")
    named = inside or (after and (after.kind == Kind.PERIOD or _AFTER_A_NAME.fullmatch(after.text)))
    return first, last if named else -1
