"""Checks statements against evidence. Plain functions: no model, network or database."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from jarvis_assets.core.sentences import sentence_spans
from jarvis_assets.verification.assertions import assertions_of
from jarvis_assets.verification.clauses import Clause, clauses_of
from jarvis_assets.verification.context import Context
from jarvis_assets.verification.evidence import Evidence
from jarvis_assets.verification.idioms import reworded
from jarvis_assets.verification.outlook import is_attributed, is_own_view, looks_ahead
from jarvis_assets.verification.parties import is_turned_round
from jarvis_assets.verification.records import Check, Finding, Part, worst
from jarvis_assets.verification.ruling import Ruling, as_printed
from jarvis_assets.verification.subjects import listed_words, subject_of, words_of
from jarvis_assets.verification.tokens import Kind
from jarvis_assets.verification.wording import Wording

LONGEST_SENTENCE = 1000
_LONGEST_HEADING = 200
_PASSING_MENTIONS = 5


@dataclass(frozen=True)
class Statement:
    text: str
    locator: str = ""
    reading: str | None = None
    """What is parsed, if not the text: a table's cell with its row, column and unit."""
    headings: tuple[str, ...] = ()
    """They may name the company, the period and the metric."""
    follows: bool = False
    """It goes on from the previous statement, in the same paragraph."""


def check_statements(statements: Sequence[Statement | str], evidence: Evidence) -> list[Check]:
    """One check for each statement. A string may hold several sentences, and is supported only if all are."""
    checks = []
    context = Context()
    paragraph: list[Statement] = []
    for each in statements:
        statement = Statement(each) if isinstance(each, str) else each
        if not statement.follows:
            context = _opening(statement, paragraph, context, evidence)
            paragraph = []
        paragraph.append(statement)
        text = statement.reading or statement.text
        parts: list[Part] = []
        for start, end in sentence_spans(text):
            found, context = _check_sentence(text[start:end], evidence, context)
            parts += found
        checks.append(Check.of(statement.text, statement.locator, parts))
    return checks


def _clauses(text: str, evidence: Evidence, passing_mentions: int = 0) -> list[Clause]:
    return clauses_of(evidence.lexicon.tokens(text), text, lambda name: evidence.mentions(name) > passing_mentions)


def _opening(statement: Statement, previous: Sequence[Statement], left: Context, evidence: Evidence) -> Context:
    """Under one heading, a paragraph about one of several companies leaves it understood in the next."""
    context = _understood(statement.headings, evidence)
    goes_on = previous and statement.locator and previous[-1].headings == statement.headings
    if context.company or evidence.only_company or not goes_on or not left.company or not left.company.meanings:
        return context
    tokens = [token for each in previous for token in evidence.lexicon.tokens(each.text[:LONGEST_SENTENCE])]
    named = {token.meanings for token in tokens if token.kind == Kind.COMPANY}
    return replace(context, company=left.company) if len(named) < 2 else context


def _understood(headings: Sequence[str], evidence: Evidence) -> Context:
    context = Context()
    for heading in headings:
        tokens = [token for clause in _clauses(heading[:_LONGEST_HEADING], evidence) for token in clause.tokens]
        named = [token for token in tokens if token.kind == Kind.COMPANY]
        whens = [token.when for token in tokens if token.when and token.when.year]
        subject = subject_of(tokens, heading)
        company = next((token for token in named if token.meanings), named[0] if named else context.company)
        context = Context(company, whens[0] if len(whens) == 1 else context.when, (subject,) if subject.metrics else ())
    return context


def _check_sentence(text: str, evidence: Evidence, before: Context) -> tuple[list[Part], Context]:
    if len(text) > LONGEST_SENTENCE:
        reason, numeric = Wording.like(text)("too_long", limit=LONGEST_SENTENCE), any(map(str.isdigit, text))
        return [Part(text=text, verdict=Finding.UNVERIFIABLE, reason=reason, numeric=numeric)], before
    if plain := reworded(text):
        parts, after = _check_wording(plain, text, evidence, before)
        if worst(part.verdict for part in parts) != Finding.UNVERIFIABLE:
            return parts, after
    return _check_wording(text, text, evidence, before)


def _check_wording(text: str, written: str, evidence: Evidence, before: Context) -> tuple[list[Part], Context]:
    say = Wording.like(text)
    numeric = any(map(str.isdigit, text))
    clauses = _clauses(text, evidence)
    parts, after = _check_clauses(clauses, text, evidence, before)
    verdict = worst(part.verdict for part in parts)
    if verdict in (Finding.SUPPORTED, Finding.OUTDATED):
        return parts, after
    proof = evidence.prose.verbatim(written) if not before.company or before.company.meanings else None
    if proof and verdict == Finding.UNVERIFIABLE:
        return [as_printed(text, proof, say)], after
    if proof and evidence.owner_of(proof.file):
        reason = say("out_of_context", place=say.place(proof))
        return [Part(text=text, verdict=Finding.UNVERIFIABLE, reason=reason, sources=(proof,), numeric=numeric)], after
    if verdict == Finding.CONTRADICTED:
        return parts, after
    # A filing mentions other companies in passing: a rival, or where a director once worked.
    if (stricter := _clauses(text, evidence, _PASSING_MENTIONS)) != clauses:
        misnamed, context = _check_clauses(stricter, text, evidence, before)
        if worst(part.verdict for part in misnamed) == Finding.CONTRADICTED:
            return misnamed, context
    return parts or [_unsaid(text, say, numeric=numeric)], after


def _check_clauses(
    clauses: Sequence[Clause], sentence: str, evidence: Evidence, context: Context
) -> tuple[list[Part], Context]:
    context = _looking_ahead(clauses, context)
    parts: list[Part] = []
    narrowed = is_cause = False
    effect = context.subjects
    for clause in clauses:
        effect = effect if is_cause else context.subjects
        is_cause = clause.has(Kind.CAUSE) or (is_cause and clause.tokens[0].kind == Kind.AND)
        is_future = _is_future(clause, context, evidence)
        guided = is_future and looks_ahead(sentence)
        assertions, context = assertions_of(_as_guidance(clause) if guided else clause, sentence, context)
        if not clause.predicates and words_of(clause.tokens) <= listed_words("framing"):
            continue  # "Despite the challenges" asserts nothing of its own.
        text, say, numeric = clause.text_in(sentence), Wording.like(sentence), clause.has(Kind.NUMBER)
        if is_own_view(sentence[: clause.tokens[-1].end]):
            parts.append(_own_view(text, say, numeric=numeric))
            continue
        may_be_part = narrowed and not clause.has(Kind.COMPANY)
        own = [Ruling(each, clause, text, evidence, say, may_be_part, assertions, guided).part() for each in assertions]
        own = _by_prose(clause, sentence, evidence, replace(context, subjects=effect), own, is_cause=is_cause) or own
        own = [_with_parties_checked(part, evidence, say) for part in own] or [_unsaid(text, say, numeric=numeric)]
        is_settled = all(part.verdict == Finding.SUPPORTED for part in own)
        is_forecast = guided and not is_settled and not is_attributed(sentence)
        parts += [_own_view(text, say, numeric=numeric)] if is_forecast else own
        is_unknown = (numeric or not clause.predicates) and not (is_settled or is_cause)
        narrowed |= any(
            (is_unknown and not subject.metrics) or bool(subject.modifiers or subject.names_part)
            for subject in context.subjects
        )
    return list(dict.fromkeys(parts)), context


def _is_future(clause: Clause, context: Context, evidence: Evidence) -> bool:
    company = evidence.company_of(context.company)
    whens = [token.when for token in clause.tokens if token.when and token.when.year]
    return company is not None and any(map(company.is_future, whens or filter(None, [context.when])))


def _by_prose(
    clause: Clause, sentence: str, evidence: Evidence, effect: Context, ruled: Sequence[Part], *, is_cause: bool
) -> list[Part]:
    """A sentence of the files may settle a cause, or a clause that no value was compared with."""
    text, say, numeric = clause.text_in(sentence), Wording.like(sentence), clause.has(Kind.NUMBER)
    if is_cause and not numeric and (proof := evidence.prose.explaining(clause, sentence, effect)):
        return [as_printed(text, proof, say)]
    is_in_doubt = numeric and any(part.sources for part in ruled if part.verdict == Finding.UNVERIFIABLE)
    if worst(part.verdict for part in ruled) != Finding.UNVERIFIABLE or is_in_doubt:
        return []
    match = evidence.prose.saying(clause, sentence, effect)
    return [as_printed(text, match[0], say, lacking=match[1])] if match else []


def _as_guidance(clause: Clause) -> Clause:
    """Without the words that only say that it is a target."""
    forward = listed_words("forward")
    return replace(clause, tokens=[t for t in clause.tokens if t.kind != Kind.WORD or not words_of([t]) <= forward])


def _with_parties_checked(part: Part, evidence: Evidence, say: Wording) -> Part:
    quotes = [proof for proof in part.sources if part.verdict == Finding.SUPPORTED]
    turned = next((proof for proof in quotes if is_turned_round(part.text, proof.quote, evidence.lexicon)), None)
    if not turned:
        return part
    verdict = Finding.CONTRADICTED if any(map(str.isdigit, part.text)) else Finding.UNVERIFIABLE
    return part.model_copy(update={"verdict": verdict, "reason": say.quoting("turned_round", turned)})


def _own_view(text: str, say: Wording, *, numeric: bool) -> Part:
    return Part(text=text, verdict=Finding.UNVERIFIABLE, reason=say("is_own_view"), numeric=numeric, own_view=True)


def _looking_ahead(clauses: Sequence[Clause], context: Context) -> Context:
    """In "Revenue rose and costs fell at Acme in 2024", what is named late holds for the first clause too."""
    tokens = [token for clause in clauses for token in clause.tokens]
    company = next((token for token in tokens if token.kind == Kind.COMPANY), context.company)
    late = [b.when for a, b in pairwise(tokens) if b.when and b.when.year and a.kind not in (Kind.FROM, Kind.VERSUS)]
    when = max(late, key=lambda each: each.order) if late and not clauses[0].has(Kind.PERIOD) else context.when
    return Context(company, when, context.subjects)


def _unsaid(text: str, say: Wording, *, numeric: bool) -> Part:
    return Part(text=text, verdict=Finding.UNVERIFIABLE, reason=say("no_passage", clause=text), numeric=numeric)
