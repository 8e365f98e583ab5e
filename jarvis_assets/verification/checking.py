"""Checks statements against evidence. Plain functions: no model, network or database."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from jarvis_assets.verification.assertions import Assertion, Context, assertions_of
from jarvis_assets.verification.clauses import Clause, clauses_of
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.comparing import Comparison, compare, likely_slip, other_period
from jarvis_assets.verification.evidence import Evidence
from jarvis_assets.verification.records import Check, Finding, Part, Proof, worst
from jarvis_assets.verification.sentences import sentence_spans
from jarvis_assets.verification.subjects import listed_words, subject_of, words_of
from jarvis_assets.verification.tokens import Kind
from jarvis_assets.verification.values import Value
from jarvis_assets.verification.wording import Wording

LONGEST_STATEMENT = 2000
_LONGEST_HEADING = 200
_PASSING_MENTIONS = 5


@dataclass(frozen=True)
class Statement:
    text: str
    locator: str = ""
    reading: str | None = None
    """What is parsed, if not the text: a table's cell with its row, column and unit."""
    headings: tuple[str, ...] = ()
    """They may name the company and the period."""
    follows: bool = False
    """It goes on from the previous statement, in the same paragraph."""


def check_statements(statements: Sequence[Statement | str], evidence: Evidence) -> list[Check]:
    """One check for each statement. A string may hold several sentences, and is supported only if all are."""
    checks = []
    context = Context()
    for each in statements:
        statement = Statement(each) if isinstance(each, str) else each
        context = context if statement.follows else _understood(statement.headings, evidence)
        text = statement.reading or statement.text
        parts: list[Part] = []
        for start, end in sentence_spans(text):
            sentence = _SentenceCheck(text[start:end], evidence, context)
            parts += sentence.parts()
            context = sentence.context
        checks.append(Check.of(statement.text, statement.locator, parts))
    return checks


def _understood(headings: Sequence[str], evidence: Evidence) -> Context:
    context = Context()
    for heading in headings:
        heading = heading[:_LONGEST_HEADING]
        clauses = clauses_of(evidence.lexicon.tokens(heading), heading, lambda name: evidence.mentions(name) > 0)
        tokens = [token for clause in clauses for token in clause.tokens]
        companies = sorted(
            (token for token in tokens if token.kind == Kind.COMPANY), key=lambda token: not token.meanings
        )
        whens = [token.when for token in tokens if token.when and token.when.year]
        # A heading's unknown words are seldom a company, so they do not displace one that was named.
        company = companies[0] if companies and (companies[0].meanings or not context.company) else context.company
        subject = subject_of(tokens, heading)
        context = Context(company, whens[0] if len(whens) == 1 else context.when, (subject,) if subject.metrics else ())
    return context


class _SentenceCheck:
    def __init__(self, text: str, evidence: Evidence, context: Context) -> None:
        self.text = text
        self.evidence = evidence
        self.context = context
        self.say = Wording.like(text)
        self._narrowed = False
        """An earlier clause spoke of a segment or product, and a bare "revenue" may still mean that one's."""

    def parts(self) -> list[Part]:
        whole = [self._unsaid(self.text, numeric=any(map(str.isdigit, self.text)))]
        if len(self.text) > LONGEST_STATEMENT:
            return whole
        before = self.context
        parts = self._parts(lambda name: self.evidence.mentions(name) > 0) or whole
        if worst(part.verdict for part in parts) != Finding.UNVERIFIABLE:
            return parts
        if (not before.company or before.company.meanings) and (proof := self.evidence.prose.verbatim(self.text)):
            return [self._printed(self.text, proof)]
        # A filing mentions other companies in passing: a rival, or where a director once worked.
        again = _SentenceCheck(self.text, self.evidence, before)
        misnamed = again._parts(lambda name: self.evidence.mentions(name) > _PASSING_MENTIONS, only_strangers=True)
        return misnamed if worst(part.verdict for part in misnamed) == Finding.CONTRADICTED else parts

    def _parts(self, in_files: Callable[[str], bool], *, only_strangers: bool = False) -> list[Part]:
        clauses = clauses_of(self.evidence.lexicon.tokens(self.text), self.text, in_files)
        tokens = [token for clause in clauses for token in clause.tokens]
        named = next((token for token in tokens if token.kind == Kind.COMPANY), None)
        if only_strangers and (not named or named.meanings):
            return []
        # "Revenue rose and costs fell at Acme in 2024": what is named late holds for the first clause too.
        late = [
            b.when for a, b in pairwise(tokens) if b.when and b.when.year and a.kind not in (Kind.FROM, Kind.VERSUS)
        ]
        when = max(late, key=lambda each: each.order) if late and not clauses[0].has(Kind.PERIOD) else None
        self.context = Context(named or self.context.company, when or self.context.when, self.context.subjects)
        return [part for clause in clauses for part in self._clause(clause)]

    def _clause(self, clause: Clause) -> list[Part]:
        text = self.text[clause.tokens[0].start : clause.tokens[-1].end].strip(" ,;，；。.")
        before = self.context
        assertions, self.context = assertions_of(clause, self.text, before)
        parts = [self._assertion(assertion, clause, text) for assertion in assertions]
        numeric = clause.has(Kind.NUMBER)
        if not clause.predicates and words_of(clause.tokens) <= listed_words("framing"):
            return []  # "Despite the challenges" asserts nothing of its own.
        is_open = worst(part.verdict for part in parts) == Finding.UNVERIFIABLE and not (numeric and parts)
        if is_open and (
            proof := self.evidence.prose.saying(clause, text, replace(self.context, subjects=before.subjects))
        ):
            parts = [self._printed(text, proof)]
        self._narrowed |= any(
            subject.modifiers or subject.words & listed_words("parts") for subject in self.context.subjects
        )
        return list(dict.fromkeys(parts)) or [self._unsaid(text, numeric=numeric)]

    def _assertion(self, assertion: Assertion, clause: Clause, text: str) -> Part:
        company, named = self._company(assertion), assertion.company
        found = compare(assertion, company, self.evidence, self.say.language) if company else None
        if named and not named.meanings:
            return self._of_stranger(assertion, named.text, text, company, found)
        verdict = found.verdict if found else Finding.UNVERIFIABLE
        # A table's row may be the wrong one of several with that label; a main figure may not.
        from_table = verdict == Finding.CONTRADICTED and not all(subject.metrics for subject in assertion.subjects)
        if (from_table or verdict == Finding.UNVERIFIABLE) and (
            proof := self.evidence.prose.stating(assertion, clause, text)
        ):
            return self._printed(text, proof)
        if not company or not found:
            several = not company and len(self.evidence.companies) > 1
            reason = self.say("which_company") if several else self.say("no_value", subject=assertion.subjects[0].text)
            return Part(text=text, verdict=Finding.UNVERIFIABLE, reason=reason, numeric=bool(assertion.number))
        return self._compared(assertion, text, company, found)

    def _company(self, assertion: Assertion) -> Company | None:
        known = self.evidence.companies
        if assertion.company and assertion.company.meanings:
            return known.get(assertion.company.meanings[0])
        return next(iter(known.values())) if len(known) == 1 else None

    def _compared(self, assertion: Assertion, text: str, company: Company, found: Comparison) -> Part:
        verdict, value, slip = found.verdict, found.value, ""
        key = {Finding.SUPPORTED: "agrees", Finding.OUTDATED: "restated", Finding.CONTRADICTED: "shows"}.get(
            verdict, "in_doubt"
        )
        if verdict == Finding.CONTRADICTED:
            undated = not assertion.whens[0].year
            if undated and (other := other_period(assertion, company, self.evidence, self.say.language)):
                verdict, value, key = Finding.UNVERIFIABLE, other.value, "no_period"
            elif self._narrowed:
                verdict, key = Finding.UNVERIFIABLE, "in_doubt"
            else:
                slip = likely_slip(assertion, value, company, self.evidence, self.say)
        reason = f"{self.say(key, working=self._working(value))} {slip}".strip()
        return Part(text=text, verdict=verdict, reason=reason, sources=_proofs(value), numeric=bool(assertion.number))

    def _of_stranger(
        self, assertion: Assertion, stranger: str, text: str, company: Company | None, found: Comparison | None
    ) -> Part:
        """Another company's figure cannot be checked, unless it is evidently this company's under the wrong name."""
        quantity = assertion.number.quantity if assertion.number else None
        telling = quantity and abs(quantity.value) >= 30 * quantity.step
        if (
            company
            and found
            and found.verdict == Finding.SUPPORTED
            and telling
            and stranger in text
            and not company.may_be_called(stranger)
        ):
            reason = self.say(
                "other_company", company=company.name, stranger=stranger, working=self._working(found.value)
            )
            return Part(
                text=text, verdict=Finding.CONTRADICTED, reason=reason, sources=_proofs(found.value), numeric=True
            )
        return Part(
            text=text,
            verdict=Finding.UNVERIFIABLE,
            reason=self.say("stranger", stranger=stranger),
            numeric=bool(quantity),
        )

    def _working(self, value: Value) -> str:
        inputs = [
            f"{name} {proof.period} {self.say.amount(proof.value, proof.unit)} ({self.say.place(proof)})"
            for name, proof in value.inputs
        ]
        if value.formula == "{}":
            return inputs[0]
        return f"{self.say.amount(value.amount, value.unit)} = {value.formula.format(*inputs)}"

    def _printed(self, text: str, proof: Proof) -> Part:
        reason = f"{self.say('printed', quote=' '.join(proof.quote.split()))} ({self.say.place(proof)})"
        return Part(text=text, verdict=Finding.SUPPORTED, reason=reason, sources=(proof,))

    def _unsaid(self, text: str, *, numeric: bool) -> Part:
        return Part(
            text=text, verdict=Finding.UNVERIFIABLE, reason=self.say("no_passage", clause=text[:200]), numeric=numeric
        )


def _proofs(value: Value) -> tuple[Proof, ...]:
    return tuple(dict.fromkeys(proof for _, proof in value.inputs))
