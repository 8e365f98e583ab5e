"""Cuts a sentence's tokens into clauses, each about one subject or one list of subjects."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from jarvis_assets.core.quantities import PERCENT
from jarvis_assets.retrieval.terms import has_han
from jarvis_assets.verification.cues import SIGN_NOUNS
from jarvis_assets.verification.strangers import with_stranger
from jarvis_assets.verification.subjects import words_of
from jarvis_assets.verification.tokens import NAMING, SEPARATORS, SIGNS, Kind, Token

_SCENE_SETTERS = ("in", "for", "at", "on", "within", "excluding", "including", "across", "among")
_LONGEST_SCENE = 8
_OUTDOES = ("exceeded", "above", "below", "more than", "less than", "高于", "低于", "高出", "超过")


@dataclass
class Clause:
    tokens: list[Token]
    sets_scene: bool = False
    """It opens like "In the retail segment, …", and so narrows its neighbour rather than asserting anything."""

    def has(self, *kinds: Kind) -> bool:
        return any(token.kind in kinds for token in self.tokens)

    def text_in(self, sentence: str) -> str:
        return sentence[self.tokens[0].start : self.tokens[-1].end].strip(" ,:;，：；。.")

    @property
    def is_chinese(self) -> bool:
        return any(has_han(token.text) for token in self.tokens)

    @property
    def predicates(self) -> bool:
        return self.has(Kind.NUMBER, *SIGNS)

    @property
    def other(self) -> list[Token]:
        """The name of the whole of which something is a share, or of the item that it is compared with."""
        named: list[Token] = []
        inside = False
        for at, token in enumerate(self.tokens):
            if token.kind == Kind.SHARE or ((token.kind == Kind.VERSUS or token.text in _OUTDOES) and self._rival(at)):
                inside = True
            elif inside and token.kind in NAMING:
                named.append(token)
            elif token.kind in (Kind.NUMBER, Kind.PAUSE, *SIGNS) or (
                token.kind == Kind.FROM and self._opens_with_share
            ):
                inside = False
        return named

    @property
    def _opens_with_share(self) -> bool:
        """As in "14% of revenue came from Acme", where the subject comes last."""
        return next(token.kind for token in self.tokens if token.kind in (*NAMING, Kind.SHARE, Kind.FROM)) == Kind.SHARE

    def _rival(self, cue: int) -> bool:
        ahead = next((token for token in self.tokens[cue + 1 : cue + 3] if token.kind != Kind.PERIOD), self.tokens[cue])
        is_metric = ahead.kind == Kind.METRIC and ahead.text not in SIGN_NOUNS
        return is_metric and bool(earlier := words_of(self.tokens[:cue])) and not words_of([ahead]) & earlier

    @property
    def own(self) -> list[Token]:
        others = {token.start for token in self.other}
        return [token for token in self.tokens if token.start not in others]

    @property
    def names_something(self) -> bool:
        return any(token.kind in NAMING for token in self.own)

    @property
    def verbs(self) -> list[Token]:
        """Regular past tenses, the only verbs that show without a dictionary."""
        return [token for token in self.tokens if token.kind == Kind.WORD and token.text.endswith("ed")]


def words_in(clauses: Iterable[Clause]) -> frozenset[str]:
    return words_of([token for clause in clauses for token in clause.tokens])


def clauses_of(tokens: Sequence[Token], sentence: str, in_files: Callable[[str], bool]) -> list[Clause]:
    """`in_files` tells whether the files print a name, which another company's they do not."""
    listing = any(token.kind == Kind.RESPECTIVELY or token.text == "/" for token in tokens)
    fragments: list[list[Token]] = []
    for token in tokens:
        if not fragments or token.kind in SEPARATORS:
            fragments.append([])
        fragments[-1].append(token)
    marked = [with_stranger(fragment, sentence, in_files) for fragment in fragments]
    pieces = [Clause([token for token in each if token.kind != Kind.GLUE], _sets_scene(each)) for each in marked]
    pieces = [piece for piece in pieces if piece.tokens]

    clauses: list[Clause] = []
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        if clauses and _continues(clauses[-1], piece, following, listing):
            if not clauses[-1].names_something and not clauses[-1].predicates:
                clauses[-1].sets_scene = piece.sets_scene  # "In 2024," sets a period, not a scene.
            clauses[-1].tokens += piece.tokens
        else:
            clauses.append(piece)
    return _dealt_out([clause for clause in clauses if any(token.kind not in SEPARATORS for token in clause.tokens)])


def _dealt_out(clauses: list[Clause]) -> list[Clause]:
    """In "A was 1 and B was 2, against 3 and 4 respectively" each clause gets its own of the closing numbers."""
    for at, clause in enumerate(clauses):
        places = [place for place, token in enumerate(clause.tokens) if token.quantity]
        cut = next(
            (p for p, token in enumerate(clause.tokens) if places and p > places[0] and token.kind == Kind.PAUSE), 0
        )
        tail = clause.tokens[cut:]
        numbers = [token for token in tail if token.quantity]
        takers = clauses[max(at + 1 - len(numbers), 0) : at + 1]
        is_list = cut and any(token.kind == Kind.RESPECTIVELY or token.text == "/" for token in tail)
        if not is_list or len(takers) != len(numbers) or len(numbers) < 2 or len(places) - len(numbers) != 1:
            continue
        if any(token.kind in NAMING for token in tail) or not all(each.has(Kind.NUMBER) for each in takers):
            continue
        clause.tokens = clause.tokens[:cut]
        signs = [token for token in tail if token.kind in SIGNS]
        for turn, (taker, number) in enumerate(zip(takers, numbers, strict=True)):
            others = [*numbers, *(signs if len(signs) == len(numbers) else ())]
            own = [number, *signs[turn : turn + 1]]
            taker.tokens += [
                token
                for token in tail
                if token in own or not (token in others or token.kind in (Kind.AND, Kind.RESPECTIVELY))
            ]
    return clauses


def _sets_scene(fragment: Sequence[Token]) -> bool:
    first = next((token.text for token in fragment if token.kind not in SEPARATORS), "")
    return has_han(first) or first in _SCENE_SETTERS


def _continues(clause: Clause, piece: Clause, following: Clause | None, listing: bool) -> bool:
    opening = piece.tokens[0].kind
    if not clause.names_something and not clause.predicates:
        return opening != Kind.CAUSE
    if opening in (Kind.STOP, Kind.CAUSE):
        return False
    if not piece.names_something or (Clause(clause.tokens + piece.tokens).other and _only_compares(piece)):
        return not (_turns_elsewhere(clause, piece) or _leads_into(clause, piece, following))
    if not clause.names_something and (clause.tokens[0].kind in (Kind.VERSUS, Kind.FROM, *SIGNS) or _is_at(clause)):
        return True  # "Up from 4 in 2023, revenue was 5."
    if piece.sets_scene and not piece.predicates and not piece.is_chinese and not piece.has(Kind.PERIOD):
        return True
    if clause.has(Kind.NUMBER) or (clause.has(*SIGNS) and piece.has(*SIGNS)):
        return False
    if clause.verbs and piece.verbs[:1] == piece.tokens[1:2]:
        return False  # "Opened a store and closed a warehouse."
    signs = [at for at, token in enumerate(clause.tokens) if token.kind in SIGNS]
    # "Sales rose and costs were 5" is two clauses; "the rise in loans and leases was 5" is one.
    if signs and any(token.kind in NAMING for token in clause.tokens[: signs[0]]):
        return False
    return opening == Kind.AND or listing or (clause.sets_scene and not signs and not _is_long_chinese(clause))


def _only_compares(piece: Clause) -> bool:
    """As in ", against net income of 3"."""
    cue = next((at for at, token in enumerate(piece.tokens) if token.kind == Kind.VERSUS or token.text in _OUTDOES), 0)
    return bool(cue) and not words_of(piece.tokens[:cue]) and len(words_of(piece.tokens)) == 1


def _is_long_chinese(clause: Clause) -> bool:
    """Chinese opens a scene with no telltale word, so only a short opening is taken for one."""
    return clause.is_chinese and sum(token.kind in NAMING for token in clause.tokens) > _LONGEST_SCENE


def _is_at(clause: Clause) -> bool:
    """As in "At $5 million, revenue was up"."""
    return clause.sets_scene and [token.kind for token in clause.tokens] == [Kind.NUMBER]


def _turns_elsewhere(clause: Clause, piece: Clause) -> bool:
    """Whether a piece keeps the subject, but says something new of another company or period."""
    if not clause.has(Kind.NUMBER):
        return False
    if piece.has(Kind.COMPANY) and not piece.has(Kind.SHARE):
        return True
    dated = any(token.when and token.when.year for token in piece.tokens) and clause.has(Kind.PERIOD)
    gives_rate = any(token.quantity and token.quantity.unit == PERCENT for token in piece.tokens)
    names_base = piece.has(Kind.FROM, Kind.VERSUS, Kind.TO) and not (gives_rate and _ends_with_its_period(piece))
    return dated and clause.has(*SIGNS) and piece.has(Kind.NUMBER) and not names_base and piece.tokens[0].text != "("


def _ends_with_its_period(piece: Clause) -> bool:
    """As in "compared with growth of 5% in 2023"."""
    return piece.has(*SIGNS) and [token.kind for token in piece.tokens[-2:]] == [Kind.NUMBER, Kind.PERIOD]


def _leads_into(clause: Clause, piece: Clause, following: Clause | None) -> bool:
    """Whether a lone period opens the next clause rather than closing this one."""
    opens_next = following is not None and following.names_something and following.tokens[0].kind == Kind.PAUSE
    is_lone = piece.has(Kind.PERIOD) and not piece.predicates and piece.tokens[0].text != "("
    is_base = piece.has(Kind.VERSUS, Kind.FROM) and clause.has(*SIGNS)
    return opens_next and is_lone and not is_base and clause.has(Kind.NUMBER) and clause.has(Kind.PERIOD)
