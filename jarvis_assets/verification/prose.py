"""Finds a sentence of the files that says what a clause says."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from jarvis_assets.core.sentences import sentence_spans
from jarvis_assets.core.text import plain
from jarvis_assets.documents.document import Document, Page
from jarvis_assets.documents.tables.headings import is_title
from jarvis_assets.documents.tables.lines import row_of
from jarvis_assets.retrieval.ranking import best_first, bm25
from jarvis_assets.retrieval.terms import has_han, query_terms, searchable
from jarvis_assets.verification.assertions import Assertion, assertions_of
from jarvis_assets.verification.causes import explains
from jarvis_assets.verification.clauses import Clause, clauses_of, words_in
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.context import Context
from jarvis_assets.verification.lexicon import Lexicon
from jarvis_assets.verification.matching import Said, own_words, says, states
from jarvis_assets.verification.records import Proof
from jarvis_assets.verification.series import Series
from jarvis_assets.verification.spoken import series_in
from jarvis_assets.verification.subjects import Subject, words_of
from jarvis_assets.verification.tokens import Token

_CANDIDATES = 20
_LONGEST_SENTENCE = 1500
_GLOSS = re.compile(
    r"[(（](?:the |or )?(?:[“\"‘][^()（）]{1,40}|[A-Z&]{2,7}s?|[折即含指注][^()（）%]{1,30}"
    r"|[^\x00-\x7f（）０-９]{4,30}|(?!excl|non-|adj|before|loss|gain)[a-z][^()\d]{3,60})[)）]"
    r"|(?<=[，,])受[^，,。\d]{2,30}影响[，,]"
    r"|, (?:which|as defined|our|its)\b[^,\d.]{3,80},(?= (?:total|w[ae]|increas|decreas|amount|represent|account))"
)
_RUNS_ON = re.compile(r" (?:of|to|the|and|in|by|from|at|was|were|for|with|or|a)$")


@dataclass(frozen=True)
class _Sentence:
    file: str
    page: Page
    text: str
    company: Company | None
    heading: str

    @property
    def proof(self) -> Proof:
        return Proof(file=self.file, page=self.page.number, quote=self.text, from_ocr=self.page.from_ocr)


class ProseBook:
    def __init__(self, documents: Sequence[tuple[Document, Company | None]], lexicon: Lexicon) -> None:
        self._documents = documents
        self._lexicon = lexicon
        self._nearest, self._said = cache(self._ranked), cache(lambda at: list(self._parse(at)))
        self._series: dict[tuple[int, str], list[Series]] = {}

    @cached_property
    def _sentences(self) -> list[_Sentence]:
        return [
            _Sentence(document.name, page, text, company, heading)
            for document, company in self._documents
            for page in document.pages
            for text, heading in _prose_of(page.text)
            if len(text) < _LONGEST_SENTENCE
        ]

    @cached_property
    def _texts(self) -> list[str]:
        return [searchable(sentence.text) for sentence in self._sentences]

    def _ranked(self, text: str) -> list[int]:
        return best_first(bm25(self._texts, query_terms(text)))[:_CANDIDATES]

    def verbatim(self, statement: str) -> Proof | None:
        """The same whole sentence. A part of one could have lost its "not"."""
        nearest = (self._sentences[at] for at in self._nearest(statement))
        return next((each.proof for each in nearest if _letters(each.text) == _letters(statement)), None)

    def stating(self, assertion: Assertion, clause: Clause, text: str) -> Proof | None:
        near = self._clauses_near(text, assertion.company)
        return next((said.proof for said in near if states(said, assertion, clause)), None)

    def saying(self, clause: Clause, sentence: str, context: Context) -> tuple[Proof, list[str]] | None:
        """With the clause's words that the passage lacks."""
        near = self._clauses_near(clause.text_in(sentence), context.company)
        found = [
            (said.proof, [word.text for word in own_words(said, clause)])
            for said in near
            if says(said, clause, context, sentence)
        ]
        return min(found, key=lambda match: len(match[1]), default=None)

    def explaining(self, cause: Clause, sentence: str, effect: Context) -> Proof | None:
        query = " ".join([cause.text_in(sentence), *(subject.text for subject in effect.subjects)])
        near = self._clauses_near(query, effect.company)
        return next((said.proof for said in near if explains(said, cause, effect)), None)

    def series(self, subject: Subject, hint: str, company: Company) -> list[Series]:
        """What the sentences nearest to a subject, and to the statement about it, give to anything."""
        found = []
        for at in sorted({*self._nearest(f"{subject.text} {subject.plain}"), *self._nearest(hint)}):
            if (at, company.name) not in self._series and any(map(str.isdigit, self._sentences[at].text)):
                own = [said for said in self._said(at) if said.is_of(company.name)]
                heading = words_of(self._lexicon.label(self._sentences[at].heading))
                glosses = words_of(self._lexicon.label(" ".join(_GLOSS.findall(self._sentences[at].text))))
                self._series[at, company.name] = list(series_in(own, company, heading, glosses))
            found += self._series.get((at, company.name), [])
        return found

    def _clauses_near(self, text: str, company: Token | None) -> Iterator[Said]:
        for at in self._nearest(text):
            yield from (said for said in self._said(at) if not company or any(map(said.is_of, company.meanings)))

    def _parse(self, at: int) -> Iterator[Said]:
        sentence = self._sentences[at]
        beside = [other.text for other in self._sentences[max(at - 2, 0) : at + 3] if other.page is sentence.page]
        before = words_of(self._lexicon.label(self._sentences[at - 1].text)) if at else frozenset()
        # A line break inside a Chinese word is not a space.
        text = _GLOSS.sub(" ", re.sub(r"(?<=[^\x00-\x7f])\n|\n(?=[^\x00-\x7f])", "", sentence.text))
        near = words_of([token for each in beside for token in self._lexicon.label(each)])
        clauses = clauses_of(self._lexicon.tokens(text), text, lambda _: True)
        near |= words_in(clauses)
        context = Context(when=sentence.company.now if sentence.company else None)
        for clause in clauses:
            assertions, context = assertions_of(clause, text, context)
            yield Said(sentence.proof, sentence.company, clause, assertions, context, clauses, near, before)


def _letters(text: str) -> tuple[str, list[str]]:
    return plain(text), re.findall(r"-?\d[\d.]*\d|-?\d|%", text.replace(",", ""))


def _is_bare_row(text: str) -> bool:
    """A row that ends in a remark, such as the reason for a change, says something in words."""
    return not has_han(text[-1]) and len(row_of(text).amounts) > 1


def _prose_of(page: str) -> Iterator[tuple[str, str]]:
    """Sentences, joined across wrapped lines and kept apart from rows, each with the title that it stands under."""
    start = end = 0
    heading = ""
    lines = list(re.finditer(r".*\n?", page))
    for line, following in zip(lines, [*lines[1:], lines[-1]], strict=True):
        text = line[0].strip()
        runs_on = text.endswith((".", "。", ";", "；", ",", "，")) or _RUNS_ON.search(text)
        is_heading = not runs_on and not following[0][:1].islower() and is_title(text[:200])
        if not text or "|" in text or is_heading or (not runs_on and _is_bare_row(text)):
            yield from ((page[start + a : start + b], heading) for a, b in sentence_spans(page[start:end]))
            start, heading = line.end(), text if is_heading else heading
        end = line.end()
