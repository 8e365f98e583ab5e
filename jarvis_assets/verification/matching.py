"""Whether a clause of the files says what a clause of the draft says."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from jarvis_assets.retrieval.terms import has_han, stem
from jarvis_assets.verification.assertions import Assertion
from jarvis_assets.verification.clauses import Clause, words_in
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.context import Context
from jarvis_assets.verification.periods import When
from jarvis_assets.verification.records import Proof
from jarvis_assets.verification.roles import Role
from jarvis_assets.verification.rounding import Fit, fit, in_unit
from jarvis_assets.verification.subjects import Subject, clashes, listed_words, names_metric, words_of
from jarvis_assets.verification.tokens import MOVES, NAMING, SIGNS, Kind, Token

_FEWEST_WORDS = 2
_FEWEST_CHARACTERS = 6
_FEW_WORDS = 3
_WORDS_FOR_ONE_OWN = 3
"""A writer may add one word of their own for so many."""
_NEGATING_PREFIXES = ("un", "in", "il", "im", "ir", "non", "dis", "mis")


@dataclass(frozen=True)
class Said:
    """A clause of the files."""

    proof: Proof
    owner: Company | None
    """Whose filing it stands in."""
    clause: Clause
    assertions: Sequence[Assertion]
    context: Context
    sentence: Sequence[Clause]
    near: frozenset[str]
    """The words of its sentence, and of the two before and after."""
    before: frozenset[str]
    """The words of the sentence before."""

    @property
    def around(self) -> frozenset[str]:
        return words_in(self.sentence)

    @property
    def leading(self) -> frozenset[str]:
        """The words of its sentence up to its own end."""
        return words_in(self.sentence[: self.sentence.index(self.clause) + 1])

    @property
    def rivals(self) -> frozenset[str]:
        """The words of the sentence's other numbers."""
        return words_in(clause for clause in self.sentence if clause is not self.clause and clause.has(Kind.NUMBER))

    def is_of(self, company: str) -> bool:
        named = self.context.company
        return named.meanings == (company,) if named else self.owner is not None and self.owner.name == company


def states(said: Said, claim: Assertion, clause: Clause) -> bool:
    """The same number or direction, in the same role and period, about the same thing."""
    if len(claim.subjects) > 1 or len(claim.whens) > 1 or not _same_pivots(clause, said):
        return False
    return any(
        _same_kind(claim, theirs)
        and (not claim.number or _same_number(claim.number, theirs.number))
        and _same_periods(claim, theirs, said.owner)
        and is_about(claim.subjects[0], theirs, said, exactly=not claim.number)
        for theirs in said.assertions
    )


def _same_kind(ours: Assertion, theirs: Assertion) -> bool:
    directions = {SIGNS[each.sign.kind] if each.sign else 0 for each in (ours, theirs)}
    same_whole = ours.whole.words <= theirs.whole.words if ours.whole and theirs.whole else ours.whole == theirs.whole
    return (ours.role, ours.rival) == (theirs.role, theirs.rival) and len(directions) == 1 and same_whole


def is_about(ours: Subject, theirs: Assertion, said: Said, *, exactly: bool = False) -> bool:
    their = theirs.subjects[0]
    if len(theirs.subjects) > 1 or (ours.parent, ours.negative) != (their.parent, their.negative):
        return False
    wanted = ours.words - listed_words("optional")
    if exactly or ours.metrics or any(map(has_han, wanted)):
        return wanted == their.words - listed_words("optional")
    # "Overseas revenue" is not "revenue": what narrows a metric must be the same on both sides.
    wanted -= listed_words("framing") - ours.modifiers - ours.names
    is_shared = 2 * len(wanted & their.words) >= len(wanted) > 0
    if len(wanted) <= _FEWEST_WORDS and their.names - ours.words:
        return False
    if clashes(ours.words, their.words) or (their.words - ours.words) & listed_words("adjustments"):
        return False
    # A word of a neighbouring number cannot stand in for one that this number has of its own.
    taken = said.rivals if their.words - ours.words - listed_words("framing") else frozenset()
    known = their.words if names_metric(wanted) else their.words | (said.near - taken)
    return is_shared and their.modifiers <= ours.words and wanted <= known


def _same_number(ours: Token, theirs: Token | None) -> bool:
    if not (ours.quantity and theirs and theirs.quantity) or bool(ours.quantity.unit) != bool(theirs.quantity.unit):
        return False
    if theirs.hedge in (Kind.OVER, Kind.UNDER) and ours.hedge not in (None, theirs.hedge):
        return False
    if (ours.upper and ours.upper.value) != (theirs.upper and theirs.upper.value):
        return False
    written = in_unit(ours.quantity, theirs.quantity.unit)
    return written is not None and fit(*written, ours.hedge, theirs.quantity.value) == Fit.AGREES


def _same_periods(ours: Assertion, theirs: Assertion, company: Company | None) -> bool:
    bases = ours.base.measured_from(ours.whens[0]), theirs.base.measured_from(theirs.whens[0])
    same_base = ours.role == Role.LEVEL or same_period(*bases, company)
    return same_base and same_period(ours.whens[0], theirs.whens[0], company)


def same_period(ours: When, theirs: When, company: Company | None) -> bool:
    if not ours.year:
        return not ours.years_back or ours == theirs
    span = company.span_of(theirs) if company else None
    return ours.covers(span) if span else ours == theirs


def _same_pivots(clause: Clause, said: Said) -> bool:
    pivots = listed_words("pivots")
    ours, theirs = ({(t.kind, t.hedge) for t in each.tokens if t.kind in MOVES} for each in (clause, said.clause))
    return ours <= theirs and words_of(clause.tokens) & pivots == words_of(said.clause.tokens) & pivots


def says(said: Said, clause: Clause, context: Context, sentence: str) -> bool:
    """The words that matter, in the sentence or next to it, with the same directions, negations and period."""
    if not _same_pivots(clause, said) or not _same_time(said, clause, context):
        return False
    words = words_of(clause.tokens)
    if clause.has(Kind.NUMBER) and not clause.is_chinese and _retells(said, clause):
        return True
    if clause.has(Kind.NUMBER) or any(map(has_han, words)):
        return _repeats(said, clause) and not (clause.is_chinese and clause.has(Kind.CAUSE))
    own = own_words(said, clause)
    wanted = words - listed_words("framing")
    # A few words about a metric meet by chance in neighbouring sentences.
    if names_metric(wanted) and len(wanted) <= _FEW_WORDS and not wanted - words_of(own) <= said.around:
        return False
    if _WORDS_FOR_ONE_OWN * len(own) > len(wanted) or not all(
        _only_colours(word, clause, said, sentence) for word in own
    ):
        return False
    return _rests_on(said, clause, wanted - words_of(own)) and _same_relation(said, clause, context)


def _retells(said: Said, clause: Clause) -> bool:
    """An event with its numbers in the same order, in a sentence that has its words and no other such number."""
    ours = [token for token in clause.tokens if token.quantity]
    units = {token.quantity.unit for token in ours if token.quantity}
    told = [token for each in said.sentence for token in each.tokens]
    theirs = [token for token in told if token.quantity and token.quantity.unit in units]
    if len(ours) != len(theirs) or not all(map(_same_number, ours, theirs)) or theirs[0] not in said.clause.tokens:
        return False
    wanted = words_of(clause.tokens) - listed_words("framing") - listed_words("optional")
    is_same_way = directions(clause) == {sign for each in said.sentence for sign in directions(each)}
    is_plain = not (said.around - wanted) & (
        listed_words("adjustments") | listed_words("pivots") - words_of(clause.tokens)
    )
    return len(wanted) > _FEW_WORDS and wanted <= said.around and is_same_way and is_plain


def own_words(said: Said, clause: Clause) -> list[Token]:
    """Those that the passage does not have."""
    known = said.near | listed_words("framing")
    return [token for token in clause.tokens if not words_of([token]) <= known]


def _only_colours(word: Token, clause: Clause, said: Said, sentence: str) -> bool:
    """False for a name, a verb, an adverb, an opposite, or a word in another's place: gas lamps for solar lamps."""
    if word.kind != Kind.WORD or not sentence[word.start].islower() or word.text.endswith(("ed", "ly")):
        return False
    opposites = {stem(word.text[len(prefix) :]) for prefix in _NEGATING_PREFIXES if word.text.startswith(prefix)}
    if opposites & said.near or words_of([word]) & listed_words("narrowing"):
        return False
    unmatched = words_of(said.clause.tokens) - words_of(clause.tokens) - listed_words("framing")
    ours = [(words_of([a]), words_of([b]), a == word) for a, b in _neighbours(clause) if word in (a, b)]
    return not any(
        (words_of([b]) == right and words_of([a]) & unmatched)
        if leads
        else (words_of([a]) == left and words_of([b]) & unmatched)
        for left, right, leads in ours
        for a, b in _neighbours(said.clause)
    )


def _neighbours(clause: Clause) -> list[tuple[Token, Token]]:
    return list(pairwise(token for token in clause.tokens if token.kind in NAMING))


def _rests_on(said: Said, clause: Clause, wanted: frozenset[str]) -> bool:
    """Whether this is the clause that holds most of the words, the verbs among them."""
    core = wanted & words_of(said.clause.tokens)
    is_best = len(core) == max(len(wanted & words_of(other.tokens)) for other in said.sentence)
    has_verbs = words_of(clause.verbs) & wanted <= core
    enough = max(len(wanted), len(words_of(clause.tokens) & words_of(said.clause.tokens))) >= _FEWEST_WORDS
    return enough and 2 * len(wanted & said.around) > len(wanted) and is_best and has_verbs


def _same_relation(said: Said, clause: Clause, context: Context) -> bool:
    if directions(clause) and directions(clause) != directions(said.clause):
        return False
    if _names_company_as_object(clause) and not _names_company_as_object(said.clause):
        return False
    if not clause.has(Kind.CAUSE):
        return True
    effect = frozenset(word for subject in context.subjects for word in subject.words) - listed_words("framing")
    # That tariffs could hurt sales is no account of why sales fell.
    is_supposed = names_metric(effect) and bool(said.around & listed_words("modals"))
    return 2 * len(effect & said.near) >= len(effect) and not is_supposed


def _repeats(said: Said, clause: Clause) -> bool:
    """Chinese has no words to count, and a number of unknown role no safe paraphrase, so only glue may differ."""
    ours, theirs = _sequence(clause.tokens), _sequence(said.clause.tokens)
    same = ours == theirs if clause.has(Kind.NUMBER, Kind.METRIC) else " ".join(ours) in " ".join(theirs)
    return same and len(ours) >= _FEWEST_CHARACTERS


def _same_time(said: Said, clause: Clause, context: Context) -> bool:
    if not clause.has(Kind.PERIOD, Kind.NUMBER, *SIGNS) or not context.when:
        return True
    return said.context.when is not None and same_period(context.when, said.context.when, said.owner)


def directions(clause: Clause) -> set[int]:
    return {SIGNS[token.kind] for token in clause.tokens if SIGNS.get(token.kind)}


def _names_company_as_object(clause: Clause) -> bool:
    """Sharing words does not tell "A bought B" from "B bought A"."""
    return any(a.kind == Kind.WORD and b.kind == Kind.COMPANY for a, b in pairwise(clause.tokens))


def _sequence(tokens: Sequence[Token]) -> list[str]:
    sequence: list[str] = []
    for token in tokens:
        if token.quantity:
            sequence.append(f"{token.quantity.value.normalize()} {token.quantity.unit} {token.hedge}")
        else:
            sequence += [str(SIGNS[token.kind])] if token.kind in SIGNS else sorted(words_of([token]))
    return sequence
