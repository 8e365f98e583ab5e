"""The verdict on one assertion, and its reason."""

from collections.abc import Sequence
from dataclasses import dataclass

from jarvis_assets.verification.assertions import Assertion
from jarvis_assets.verification.clauses import Clause
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.comparing import Comparison, compare, is_telling, likely_slip, other_period
from jarvis_assets.verification.evidence import Evidence
from jarvis_assets.verification.records import Finding, Part, Proof
from jarvis_assets.verification.values import Value
from jarvis_assets.verification.wording import Wording

_REASONS = {
    Finding.SUPPORTED: "agrees",
    Finding.OUTDATED: "restated",
    Finding.CONTRADICTED: "shows",
    Finding.UNVERIFIABLE: "in_doubt",
}


def as_printed(text: str, proof: Proof, say: Wording, lacking: Sequence[str] = ()) -> Part:
    reason = f"{say('printed', quote=' '.join(proof.quote.split()))} ({say.place(proof)})"
    reason += f" {say('lacking', words=', '.join(lacking))}" if lacking else ""
    return Part(text=text, verdict=Finding.SUPPORTED, reason=reason, sources=(proof,))


@dataclass(frozen=True)
class Ruling:
    assertion: Assertion
    clause: Clause
    text: str
    evidence: Evidence
    say: Wording
    narrowed: bool
    """An earlier clause spoke of a segment or another party, whose "revenue" this may still be."""

    def part(self) -> Part:
        named, known = self.assertion.company, self.evidence.companies
        company = known.get(named.meanings[0]) if named and named.meanings else self.evidence.only_company
        found = compare(self.assertion, company, self.evidence, self.say.language) if company else None
        if named and not named.meanings:
            return self._of_stranger(named.text, company, found)
        if found and found.verdict in (Finding.SUPPORTED, Finding.OUTDATED):
            return self._from_value(found.verdict, found.value)

        proof = self.evidence.prose.stating(self.assertion, self.clause, self.text)
        if company and found and found.verdict == Finding.CONTRADICTED:
            return self._contradicted(company, found.value, proof)
        if proof:
            return as_printed(self.text, proof, self.say)
        if found:
            return self._from_value(found.verdict, found.value)
        if not company and len(known) > 1:
            return self._part(Finding.UNVERIFIABLE, self.say("which_company"))
        return self._part(Finding.UNVERIFIABLE, self.say("no_value", subject=self.assertion.subjects[0].text))

    def _contradicted(self, company: Company, value: Value, proof: Proof | None) -> Part:
        """An accusation stands only if the statement cannot fairly mean something else."""
        assertion = self.assertion
        # A table's row may be the wrong one of several with that label; a main figure may not.
        if proof and not all(subject.metrics for subject in assertion.subjects):
            return as_printed(self.text, proof, self.say)
        undated = not assertion.whens[0].year
        if undated and (other := other_period(assertion, company, self.evidence, self.say.language)):
            return self._from_value(Finding.UNVERIFIABLE, other.value, "no_period")
        filing_says_so = proof and assertion.number and self.evidence.owner_of(proof.file)
        # In an interim report, a statement without a period may mean the quarter or the year so far.
        if self.narrowed or filing_says_so or (undated and company.now.elapsed):
            return self._from_value(Finding.UNVERIFIABLE, value)
        slip = likely_slip(assertion, value, company, self.evidence, self.say)
        return self._from_value(Finding.CONTRADICTED, value, note=slip)

    def _of_stranger(self, name: str, company: Company | None, found: Comparison | None) -> Part:
        """Another company's figure cannot be checked, unless it is evidently this company's under the wrong name."""
        agrees = found and found.verdict == Finding.SUPPORTED and is_telling(self.assertion, digits=2)
        if company and found and agrees and name in self.text and not company.may_be_called(name):
            reason = self.say("other_company", company=company.name, stranger=name, working=self._working(found.value))
            return self._part(Finding.CONTRADICTED, reason, found.value)
        return self._part(Finding.UNVERIFIABLE, self.say("stranger", stranger=name))

    def _from_value(self, verdict: Finding, value: Value, reason: str = "", *, note: str = "") -> Part:
        said = self.say(reason or _REASONS[verdict], working=self._working(value))
        return self._part(verdict, f"{said} {note}".strip(), value)

    def _part(self, verdict: Finding, reason: str, value: Value | None = None) -> Part:
        sources = tuple(dict.fromkeys(proof for _, proof in value.inputs)) if value else ()
        numeric = self.assertion.number is not None
        return Part(text=self.text, verdict=verdict, reason=reason, sources=sources, numeric=numeric)

    def _working(self, value: Value) -> str:
        inputs = [f"{name} {proof.period} {self.say.amount(proof.value, proof.unit)}" for name, proof in value.inputs]
        result = "" if value.formula == "{}" else f"{self.say.amount(value.amount, value.unit)} = "
        places = dict.fromkeys(self.say.place(proof) for _, proof in value.inputs)
        return f"{result}{value.formula.format(*inputs)} ({'; '.join(places)})"
