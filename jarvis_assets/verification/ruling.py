"""The verdict on one assertion, and its reason."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from jarvis_assets.verification.assertions import Assertion
from jarvis_assets.verification.clauses import Clause
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.comparing import Comparison, compare, is_telling
from jarvis_assets.verification.evidence import Evidence
from jarvis_assets.verification.lookup import Lookup
from jarvis_assets.verification.records import Finding, Part, Proof
from jarvis_assets.verification.slips import likely_slip, other_period
from jarvis_assets.verification.values import Value
from jarvis_assets.verification.wording import Wording

_REASONS = {
    Finding.SUPPORTED: "agrees",
    Finding.OUTDATED: "restated",
    Finding.CONTRADICTED: "shows",
    Finding.UNVERIFIABLE: "in_doubt",
}


def as_printed(text: str, proof: Proof, say: Wording, lacking: Sequence[str] = ()) -> Part:
    reason = say.quoting("printed", proof)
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
    others: Sequence[Assertion] = ()
    """All that its clause asserts."""
    guided: bool = False

    def part(self) -> Part:
        named, known = self.assertion.company, self.evidence.companies
        company = self.evidence.company_of(named)
        lookup = Lookup(self.evidence, company, self.say.language, self.text, self.guided) if company else None
        found = self._compared(lookup) if lookup else None
        if named and not named.meanings:
            return self._of_stranger(named.text, company, found)
        if found and found.verdict in (Finding.SUPPORTED, Finding.OUTDATED):
            return self._from_value(found.verdict, found.value)

        proof = self.evidence.prose.stating(self.assertion, self.clause, self.text)
        if lookup and found and found.verdict == Finding.CONTRADICTED:
            return self._contradicted(lookup, found.value, proof)
        if proof and not (found and found.value.outranked):
            return as_printed(self.text, proof, self.say)
        if found:
            return self._from_value(found.verdict, found.value)
        if not company and len(known) > 1:
            return self._part(Finding.UNVERIFIABLE, self.say("which_company"))
        return self._part(Finding.UNVERIFIABLE, self.say("no_value", subject=self.assertion.subjects[0].text))

    def _compared(self, lookup: Lookup) -> Comparison | None:
        """In "Cloud revenue rose, and the margin was 30%" the margin is the segment's, if the files give it one."""
        assertion = self.assertion
        others = [each for each in self.others if each.subjects == assertion.subjects]
        found = compare(assertion, lookup, others)
        implied = tuple(subject.implied or subject for subject in assertion.subjects)
        is_fuller = implied != assertion.subjects
        fuller = compare(replace(assertion, subjects=implied), lookup, others) if is_fuller else None
        if not fuller or (fuller.verdict == Finding.UNVERIFIABLE and (fuller.value.guessed or not found)):
            return found
        if found and found.verdict == Finding.SUPPORTED != fuller.verdict:
            is_in_doubt = assertion.subjects[0].metrics and fuller.verdict == Finding.CONTRADICTED
            return replace(fuller, verdict=Finding.UNVERIFIABLE) if is_in_doubt else found
        return fuller

    def _contradicted(self, lookup: Lookup, value: Value, proof: Proof | None) -> Part:
        """An accusation stands only if the statement cannot fairly mean something else."""
        assertion = self.assertion
        undated = not assertion.whens[0].year
        if undated and (other := other_period(assertion, lookup)):
            return self._from_value(Finding.UNVERIFIABLE, other.value, "no_period")
        filing_says_so = proof and assertion.number and self.evidence.owner_of(proof.file)
        may_be_a_part = self.narrowed and assertion.subjects[0].metrics and not value.own
        # In an interim report, a statement without a period may mean the quarter or the year so far.
        if may_be_a_part or filing_says_so or (undated and lookup.company.now.elapsed):
            return self._from_value(Finding.UNVERIFIABLE, value)
        return self._from_value(Finding.CONTRADICTED, value, note=likely_slip(assertion, value, lookup, self.say))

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
        upper = "" if value.upper is None else f" – {self.say.amount(value.upper, value.unit)}"
        files = dict.fromkeys(proof.file for _, proof in value.inputs)
        owners = dict.fromkeys(owner.name for file in files if (owner := self.evidence.owner_of(file)))
        whose = [
            self.say("parent_only", company=name) if self.assertion.subjects[0].parent else name for name in owners
        ]
        return f"{result}{value.formula.format(*inputs)}{upper} ({'; '.join([*whose, *places])})"
