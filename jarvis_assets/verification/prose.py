"""Finds a sentence of the files that says what a clause says. Prose can support a statement, never contradict it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from jarvis_assets.core.quantities import plain_number
from jarvis_assets.core.text import plain
from jarvis_assets.documents.pages_records import Page, PagedDocument
from jarvis_assets.retrieval.layout import is_title, split_row
from jarvis_assets.retrieval.ranking import best_first, bm25
from jarvis_assets.retrieval.terms import has_han, query_terms, searchable
from jarvis_assets.verification.assertions import Assertion, Context, assertions_of
from jarvis_assets.verification.clauses import Clause, clauses_of
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.periods import When, period_label
from jarvis_assets.verification.records import Proof
from jarvis_assets.verification.roles import Role
from jarvis_assets.verification.rounding import Fit, fit, in_unit
from jarvis_assets.verification.sentences import sentence_spans
from jarvis_assets.verification.subjects import Subject, listed_words, words_of
from jarvis_assets.verification.tokens import SIGNS, Kind, Lexicon, Token
from jarvis_assets.verification.values import Value

_CANDIDATES = 20
_LONGEST_SENTENCE = 1500
_FEWEST_WORDS = 2
_FEWEST_CHARACTERS = 6


@dataclass(frozen=True)
class _Sentence:
    file: str
    page: Page
    text: str
    company: Company | None

    @property
    def proof(self) -> Proof:
        return Proof(file=self.file, page=self.page.number, quote=self.text, from_ocr=self.page.from_ocr)


@dataclass(frozen=True)
class _Said:
    """A clause of the files."""

    sentence: _Sentence
    clause: Clause
    assertions: list[Assertion]
    clauses: Sequence[Clause]
    """All of its sentence's."""
    around: frozenset[str]
    """The words of its sentence."""
    near: frozenset[str]
    """Those, and the words of the two sentences before and after."""
    when: When | None
    speaker: tuple[str, ...]

    def best_overlap(self, words: frozenset[str]) -> int:
        return max(len(words & words_of(clause.tokens)) for clause in self.clauses)


class ProseBook:
    def __init__(self, documents: Sequence[tuple[PagedDocument, Company | None]], lexicon: Lexicon) -> None:
        self._documents = documents
        self._lexicon = lexicon
        self._ranked: dict[str, list[int]] = {}
        self._parsed: dict[int, list[_Said]] = {}

    @cached_property
    def _sentences(self) -> list[_Sentence]:
        return [
            _Sentence(document.name, page, text, company)
            for document, company in self._documents
            for page in document.pages
            for text in _prose_of(page.text)
            if len(text) < _LONGEST_SENTENCE
        ]

    @cached_property
    def _texts(self) -> list[str]:
        return [searchable(sentence.text) for sentence in self._sentences]

    def _nearest(self, text: str) -> list[int]:
        if text not in self._ranked:
            self._ranked[text] = best_first(bm25(self._texts, query_terms(text)))[:_CANDIDATES]
        return self._ranked[text]

    def verbatim(self, statement: str) -> Proof | None:
        """The same whole sentence. A part of one could have lost its "not"."""
        nearest = (self._sentences[at] for at in self._nearest(statement))
        return next((each.proof for each in nearest if _letters(each.text) == _letters(statement)), None)

    def stating(self, assertion: Assertion, clause: Clause, text: str) -> Proof | None:
        return self._first(text, assertion.company, lambda said: _states(said, assertion, clause))

    def saying(self, clause: Clause, text: str, context: Context) -> Proof | None:
        return self._first(text, context.company, lambda said: _says(said, clause, context))

    def values(self, subject: Subject, when: When, company: Company) -> Iterator[Value]:
        """Amounts that sentences give the subject in that period, as inputs for a change or a share."""
        for said in self._clauses_near(f"{subject.text} {when.year}"):
            dated = said.sentence.company == company and any(clause.has(Kind.PERIOD) for clause in said.clauses)
            for theirs in said.assertions if dated and said.speaker == (company.name,) else ():
                quantity = theirs.number.quantity if theirs.number and theirs.role == Role.LEVEL else None
                span = company.span_of(theirs.whens[0])
                if quantity and span and when.covers(span) and not theirs.whole and _is_about(subject, theirs, said):
                    written = {
                        "value": plain_number(quantity.value),
                        "unit": quantity.unit,
                        "period": period_label(span),
                    }
                    inputs = ((subject.text, said.sentence.proof.model_copy(update=written)),)
                    span = replace(span, months=None)
                    yield Value(quantity.value, quantity.unit, inputs=inputs, span=span, firm=False, guessed=True)

    def _first(self, text: str, company: Token | None, test: Callable[[_Said], bool]) -> Proof | None:
        spoken = (said for said in self._clauses_near(text) if not company or company.meanings == said.speaker != ())
        return next((said.sentence.proof for said in spoken if test(said)), None)

    def _clauses_near(self, text: str) -> Iterator[_Said]:
        for at in self._nearest(text):
            if at not in self._parsed:
                self._parsed[at] = list(self._parse(at))
            yield from self._parsed[at]

    def _parse(self, at: int) -> Iterator[_Said]:
        sentence = self._sentences[at]
        beside = " ".join(
            other.text for other in self._sentences[max(at - 2, 0) : at + 3] if other.page is sentence.page
        )
        near = words_of(self._lexicon.label(beside))
        # A line break inside a Chinese word is not a space.
        text = re.sub(r"(?<=[^\x00-\x7f])\n|\n(?=[^\x00-\x7f])", "", sentence.text)
        clauses = clauses_of(self._lexicon.tokens(text), text, lambda _: True)
        around = words_of([token for clause in clauses for token in clause.tokens])
        context = Context(when=sentence.company.now if sentence.company else None)
        for clause in clauses:
            assertions, context = assertions_of(clause, text, context)
            owner = (sentence.company.name,) if sentence.company else ()
            yield _Said(
                sentence,
                clause,
                assertions,
                clauses,
                around,
                near | around,
                context.when,
                context.company.meanings if context.company else owner,
            )


def _letters(text: str) -> tuple[str, list[str]]:
    return plain(text), re.findall(r"-?\d[\d.]*\d|-?\d|%", text.replace(",", ""))


def _prose_of(page: str) -> Iterator[str]:
    """Sentences, joined across wrapped lines and kept apart from rows and titles."""
    start = end = 0
    for line in re.finditer(r".*\n?", page):
        text = line[0].strip()
        ends_sentence = text.endswith((".", "。", ";", "；", ",", "，"))
        if not text or "|" in text or (not ends_sentence and (len(split_row(text)[1]) > 1 or is_title(text[:200]))):
            yield from (page[start + a : start + b] for a, b in sentence_spans(page[start:end]))
            start = line.end()
        end = line.end()


def _states(said: _Said, claim: Assertion, clause: Clause) -> bool:
    """The same number or direction, in the same role and period, about the same thing."""
    for theirs in said.assertions:
        same_move = (SIGNS[claim.sign.kind] if claim.sign else 0) == (SIGNS[theirs.sign.kind] if theirs.sign else 0)
        if (
            claim.role != theirs.role
            or not same_move
            or bool(claim.whole) != bool(theirs.whole)
            or claim.rival != theirs.rival
        ):
            continue
        if claim.number and not (theirs.number and _same_number(claim.number, theirs.number)):
            continue
        company = said.sentence.company
        if len(claim.whens) > 1 or not _same_period(claim.whens[0], theirs.whens[0], company):
            continue
        if claim.role != Role.LEVEL:
            bases = claim.base.measured_from(claim.whens[0]), theirs.base.measured_from(theirs.whens[0])
            if not _same_period(*bases, company):
                continue
        if _same_subject(claim, theirs, said) and _same_pivots(clause, said):
            return True
    return False


def _same_subject(claim: Assertion, theirs: Assertion, said: _Said) -> bool:
    if len(claim.subjects) > 1 or (claim.whole and theirs.whole and not claim.whole.words <= theirs.whole.words):
        return False
    return _is_about(claim.subjects[0], theirs, said, exactly=not claim.number)


def _is_about(ours: Subject, theirs: Assertion, said: _Said, *, exactly: bool = False) -> bool:
    their = theirs.subjects[0]
    if len(theirs.subjects) > 1 or (ours.parent, ours.negative) != (their.parent, their.negative):
        return False
    wanted = ours.words - listed_words("optional")
    if exactly or ours.metrics or any(map(has_han, wanted)):
        return wanted == their.words - listed_words("optional")
    # "Overseas revenue" is not "revenue": what narrows the source's subject must be in the claim too.
    wanted -= listed_words("framing")
    is_shared = 2 * len(wanted & their.words) >= len(wanted) > 0
    return is_shared and their.modifiers <= ours.words and wanted <= said.near


def _same_number(ours: Token, theirs: Token) -> bool:
    if not ours.quantity or not theirs.quantity or (ours.quantity.unit is None) != (theirs.quantity.unit is None):
        return False
    written = in_unit(ours.quantity, theirs.quantity.unit)
    if theirs.hedge in (Kind.OVER, Kind.UNDER) and ours.hedge != theirs.hedge:
        return False
    return written is not None and fit(*written, ours.hedge, theirs.quantity.value) == Fit.AGREES


def _same_period(ours: When, theirs: When, company: Company | None) -> bool:
    if not ours.year:
        return not ours.years_back or ours == theirs
    span = company.span_of(theirs) if company else None
    return ours.covers(span) if span else ours == theirs


def _same_pivots(clause: Clause, said: _Said) -> bool:
    pivots = listed_words("pivots")
    return words_of(clause.tokens) & pivots == words_of(said.clause.tokens) & pivots


def _says(said: _Said, clause: Clause, context: Context) -> bool:
    """Every word that matters, in the sentence or next to it, with the same directions and negations."""
    words = words_of(clause.tokens)
    wanted = words - listed_words("framing")
    if clause.has(Kind.NUMBER) or any(map(has_han, words)):
        return _repeats(said, clause) and _same_time(said, clause, context)
    core = wanted & words_of(said.clause.tokens)
    if (
        len(wanted) < _FEWEST_WORDS
        or not wanted <= said.near
        or not core
        or 2 * len(wanted & said.around) <= len(wanted)
    ):
        return False
    if len(core) < said.best_overlap(wanted) or not _same_pivots(clause, said) or not _same_time(said, clause, context):
        return False
    if not words_of(clause.verbs) & wanted <= core:
        return False
    if _directions(clause) and _directions(clause) != _directions(said.clause):
        return False
    if _names_company_as_object(clause) and not _names_company_as_object(said.clause):
        return False
    effect = frozenset(word for subject in context.subjects for word in subject.words) - listed_words("framing")
    return not clause.has(Kind.CAUSE) or 2 * len(effect & said.near) >= len(effect)


def _repeats(said: _Said, clause: Clause) -> bool:
    """Chinese has no words to count, and a number of unknown role no safe paraphrase, so only glue may differ."""
    ours, theirs = _sequence(clause.tokens), _sequence(said.clause.tokens)
    same = ours == theirs if clause.has(Kind.NUMBER, Kind.METRIC) else " ".join(ours) in " ".join(theirs)
    return same and len(ours) >= _FEWEST_CHARACTERS and _same_pivots(clause, said)


def _same_time(said: _Said, clause: Clause, context: Context) -> bool:
    if not clause.has(Kind.PERIOD, Kind.NUMBER, *SIGNS) or not context.when:
        return True
    return said.when is not None and _same_period(context.when, said.when, said.sentence.company)


def _directions(clause: Clause) -> set[int]:
    return {SIGNS[token.kind] for token in clause.tokens if SIGNS.get(token.kind)}


def _names_company_as_object(clause: Clause) -> bool:
    """Sharing words does not tell "A bought B" from "B bought A"."""
    return any(a.kind == Kind.WORD and b.kind == Kind.COMPANY for a, b in pairwise(clause.tokens))


def _sequence(tokens: Sequence[Token]) -> list[str]:
    return [
        word
        for token in tokens
        for word in (
            [f"{token.quantity.value.normalize()} {token.quantity.unit} {token.hedge}"]
            if token.quantity
            else [str(SIGNS[token.kind])]
            if token.kind in SIGNS
            else sorted(words_of([token]))
        )
    ]
