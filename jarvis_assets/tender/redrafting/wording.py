"""Follows a rule's recipe at each place of a finding."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.quantities import find_quantities, plain_number
from jarvis_assets.core.records import Citation, Stance
from jarvis_assets.core.sentences import Span
from jarvis_assets.tender.hits import Hit
from jarvis_assets.tender.patterns import Vocabulary, compiled
from jarvis_assets.tender.quoting import phrase_around
from jarvis_assets.tender.redrafting.changes import applied, combined, sentences_around
from jarvis_assets.tender.redrafting.criteria import criterion
from jarvis_assets.tender.redrafting.dropping import drop
from jarvis_assets.tender.redrafting.faults import Edit, Fault, Mending, printed, shape, worded
from jarvis_assets.tender.redrafting.recipes import Step, recipes
from jarvis_assets.tender.review_records import Change, Redraft
from jarvis_assets.tender.rule_files import Rule
from jarvis_assets.tender.tender import Tender

LONGEST_SENTENCE = 600
REPEATED = 12
"""A phrase of more characters that recurs is the same term, stated again."""


def redrafts_of(rule: Rule, hits: Sequence[Hit], tender: Tender, vocabulary: Vocabulary) -> tuple[Redraft, ...]:
    """One for each passage that changes, and one for each place that is left to the buyer."""
    changes: dict[str, dict[Change, str]] = defaultdict(dict)
    left: dict[Citation, Redraft] = {}
    offending = grouped((each for hit in hits for each in _offending(hit)), lambda each: each.chunk_id)
    for hit in hits:
        for fault in _faults(hit, offending, tender, vocabulary):
            edits, note = _mending(fault, _steps(rule, hit))
            for citation, text in edits:
                changes[citation.chunk_id][Change(start=citation.start, end=citation.end, text=text)] = note
            if not edits:
                words = fault.sentence.cite(*fault.words)
                left[words] = Redraft(citation=next(filter(words.overlaps, hit.citations), words), note=note)
    redrafts = [each for chunk_id, own in changes.items() for each in _passages(chunk_id, own, tender)]
    for words, unworded in left.items():
        if not any(each.start <= words.start and words.end <= each.end for each in changes.get(words.chunk_id, ())):
            redrafts.append(unworded)
    return tuple(dict.fromkeys(redrafts))


def replacement_of(quote: Citation, redrafts: Sequence[Redraft], tender: Tender) -> str | None:
    """Wording to paste over the quote, if its sentence needs no change outside it but to punctuation."""
    text = tender.chunk_by_id[quote.chunk_id].text
    changes = [change for each in redrafts if each.citation.overlaps(quote) for change in each.changes]
    outside = "".join(text[each.start : quote.start] + text[quote.end : each.end] for each in changes)
    if not changes or re.search(r"\w", outside):
        return None
    return applied(text, (quote.start, quote.end), changes).removesuffix("。")


def _steps(rule: Rule, hit: Hit) -> Sequence[Step]:
    if hit.replacement is not None:
        return [Step(edit="replace", text=hit.replacement.replace("{", "{{").replace("}", "}}"))]
    return recipes().recipes.get(rule.redraft or ("drop" if rule.strike else ""), ())


def _offending(hit: Hit) -> Sequence[Citation]:
    return hit.words or [each for each in hit.citations if each.stance == Stance.DIRECT]


def _faults(
    hit: Hit, offending: Mapping[str, list[Citation]], tender: Tender, vocabulary: Vocabulary
) -> Iterator[Fault]:
    values = {name: plain_number(limit) for name, limit in hit.limits.items()} | dict(hit.values)
    for citation in _offending(hit):
        # A fact is cited from its label, and its value comes last.
        if sentence := tender.sentence_at(citation.model_copy(update={"start": citation.end - 1})):
            spans = _runs(sentence.text, [sentence.span_of(each) for each in offending[citation.chunk_id]])
            words = sentence.span_of(citation)
            if hit.replacement is None:
                words = next((span for span in spans if span[0] <= words[0] < span[1]), words)
            yield Fault(sentence, words, spans, values, tender, vocabulary)


def _runs(text: str, spans: list[Span]) -> list[Span]:
    """Words that are listed together are mended together."""
    runs: list[Span] = []
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        if runs and not text[runs[-1][1] : start].strip("、/或和及"):
            runs[-1] = runs[-1][0], max(end, runs[-1][1])
        else:
            runs.append((start, end))
    return runs


def _mending(fault: Fault, steps: Sequence[Step]) -> Mending:
    for step in steps if len(fault.sentence.text) <= LONGEST_SENTENCE else ():
        if (step.pattern and not fault.find(step.pattern)) or (
            step.unless and compiled(step.unless).search(fault.sentence.line.text)
        ):
            continue
        if mending := _KINDS[step.edit](fault, step):
            return mending
    return Mending(note=worded("entangled" if steps else "needs_judgement"))


def _replace(fault: Fault, step: Step) -> Mending | None:
    span, groups = (fault.find(step.pattern) if step.pattern else None) or (fault.words, {})
    values = {**fault.values, **{name: printed(words) for name, words in groups.items()}}
    for text in [step.text] if isinstance(step.text, str) else step.text:
        with suppress(KeyError):
            return Mending([fault.edit(span, text.format_map(values))], step.note)
    return None


def _limit(fault: Fault, step: Step) -> Mending | None:
    """The law's limit for the amount that the finding names. A fact is cited once, so its repeats are looked for."""
    text, named = fault.sentence.text, [value for value in fault.values.values() if "=" not in value]
    sizes = {(each.value, each.unit) for value in named for each in find_quantities(value)}
    amounts = [
        found.span()
        for found in compiled(step.pattern).finditer(text, *fault.words)
        if found[0] in fault.values.get("words", "")
        or any((each.value, each.unit) in sizes for each in find_quantities(found[0]))
    ]
    if len(amounts) != 1 or not (mending := _replace(fault, step)):
        return None
    (start, end), limit = amounts[0], mending.edits[0].text
    left, right = phrase_around(text, amounts[0])
    left = max(left, start - 1) if right - end > REPEATED else left
    phrase = text[left:right]
    repeats = [
        Edit(each.cite(at + start - left, at + end - left), limit)
        for each in (fault.tender.sentences if len(phrase) > REPEATED else ())
        if (at := each.text.find(phrase)) >= 0 and each.clause.lot == fault.sentence.clause.lot
    ]
    return Mending([fault.edit(amounts[0], limit), *repeats], step.note)


_KINDS: dict[str, Callable[[Fault, Step], Mending | None]] = {
    "replace": _replace,
    "limit": _limit,
    "drop": drop,
    "criterion": criterion,
    "none": lambda _, step: Mending(note=step.note),
}


def _passages(chunk_id: str, notes: dict[Change, str], tender: Tender) -> Iterator[Redraft]:
    text = tender.chunk_by_id[chunk_id].text
    passages: list[tuple[Span, list[Change]]] = []
    for change in combined(text, notes):
        start, end = sentences_around(text, change)
        if passages and start < passages[-1][0][1]:
            passages[-1] = (passages[-1][0][0], end), [*passages[-1][1], change]
        else:
            passages.append(((start, end), [change]))
    for (start, end), changes in passages:
        own = [note for change, note in notes.items() if change.start < end and start < change.end]
        if shape("numbered").match(text, start) and not applied(text, (start, end), changes).strip():
            own.append(worded("renumber"))
        citation = Citation(chunk_id=chunk_id, start=start, end=end)
        yield Redraft(citation=citation, changes=tuple(changes), note="".join(dict.fromkeys(own)))
