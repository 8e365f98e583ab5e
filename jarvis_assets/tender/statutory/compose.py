"""A filled-in record as the blocks of a report, and as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from jarvis_assets.core.records import Stance
from jarvis_assets.core.wording import Phrasebook
from jarvis_assets.reporting.blocks import Block, BlockKind, Report, Tone
from jarvis_assets.tender.findings import Finding, Standing
from jarvis_assets.tender.law import Authority
from jarvis_assets.tender.letterhead import letterhead_of
from jarvis_assets.tender.profile_records import Fact
from jarvis_assets.tender.reports import wording as shared
from jarvis_assets.tender.reports.bases import counted, identity, legal, stored
from jarvis_assets.tender.reports.blocks import numbered
from jarvis_assets.tender.reports.compose import report_of
from jarvis_assets.tender.reports.summary import (
    callout,
    profile_blocks,
    say_reservations,
    say_why_advice,
    unread_blocks,
)
from jarvis_assets.tender.review import Review
from jarvis_assets.tender.review_records import RuleStatus
from jarvis_assets.tender.statutory.forms import DATA, Entry, Form, Lead, fill, form_of
from jarvis_assets.tender.wording import facts_file

PHRASES = Phrasebook(DATA / "wording.toml")
say = PHRASES.chinese
_ROOM_TO_WRITE = "\n\n"


def compose_record(kind: str, review: Review) -> Report:
    form = form_of(kind)
    entries = fill(form, review)
    remaining = iter(entries)
    sections = {part.title: [_table(list(islice(remaining, len(part.items))), form, review)] for part in form.parts}
    sections[say("unread_section")] = list(_unreviewed(review))
    sections[say("conclusion_section")] = [_signatures(form)]
    title = say("title", project=letterhead_of(review.tender).project or review.title, form=form.title)
    return report_of(review, kind, title, (*_opening(form, entries, review), *numbered(sections)))


def record_document(kind: str, review: Review) -> dict[str, Any]:
    form = form_of(kind)
    items = [
        {
            "number": entry.number,
            "question": entry.item.question,
            "authority_ids": entry.item.authorities,
            "lead": entry.lead,
            "findings": [each.point.claim_id for each in entry.findings if each.standing != Standing.DISMISSED],
            "dismissed": [each.point.claim_id for each in entry.findings if each.standing == Standing.DISMISSED],
            "evidence": list(_evidence(entry, review)),
        }
        for entry in fill(form, review)
    ]
    return {"kind": kind, "title": form.title, "reservations": _reservations(form, review), "items": items}


def _opening(form: Form, entries: Sequence[Entry], review: Review) -> Iterator[Block]:
    authorities = [review.library.law[name] for name in form.instruments]
    bases = (*map(legal, authorities), stored(law_date=review.tender.profile.law_date))
    yield _summary(entries, review)
    if reservations := _reservations(form, review):
        warning = callout(review, reservations, Tone.WARNING)
        yield warning.model_copy(update={"label": shared.say("caution"), "bases": (*warning.bases, *bases)})
    names = letterhead_of(review.tender)._asdict()
    rows = [(say(name), value or say("blank")) for name, value in names.items()]
    rows.append((say("instruments"), "\n".join(map(_say_instrument, authorities))))
    profile, *cautions = profile_blocks(review)
    yield profile.model_copy(
        update={"rows": (*rows, *profile.rows), "bases": (*profile.bases, *bases, stored(**names))}
    )
    yield from cautions
    yield Block(kind=BlockKind.NOTE, text=form.about + say("numbering"))


def _summary(entries: Sequence[Entry], review: Review) -> Block:
    numbers = {lead: [str(entry.number) for entry in entries if entry.lead == lead] for lead in Lead}
    which = {lead: say("which", shared.say("separator").join(each)) if each else "" for lead, each in numbers.items()}
    shown = {finding.point.claim_id for entry in entries for finding in entry.findings}
    counts = {lead.value: len(each) for lead, each in numbers.items()}
    counts |= {"items": len(entries), "beyond": len(review.numbers.keys() - shown)}
    text = say("summary", faults=which[Lead.FAULT], doubts=which[Lead.DOUBT], **counts)
    return Block(
        kind=BlockKind.CALLOUT,
        label=say("status"),
        text=text + (say("beyond", **counts) if counts["beyond"] else ""),
        tone=Tone.ALERT if numbers[Lead.FAULT] else Tone.PLAIN,
        bases=(counted(**counts), stored(faults=which[Lead.FAULT], doubts=which[Lead.DOUBT])),
    )


def _say_instrument(authority: Authority) -> str:
    name, source = authority.instrument.name, authority.instrument.second_hand
    return say("second_hand", name=name, source=source) if source else name


def _reservations(form: Form, review: Review) -> str:
    """Why the form does not bind this purchase, and what the review behind it lacked."""
    profile, said = review.tender.profile, say_why_advice(review)
    for authority in (review.library.law[name] for name in form.instruments):
        name = authority.instrument.name
        if profile.regime not in authority.regimes:
            regime = shared.name_of_choice("regime", profile.regime)
            said += say("no_law", name=name) if review.advice_only else say("other_law", regime=regime, name=name)
        elif not authority.binds(profile):
            said += say("not_yet", day=shared.say_day(profile.law_date), name=name)
    return said + say_reservations(review)


def _table(entries: Sequence[Entry], form: Form, review: Review) -> Block:
    rows, bases = [PHRASES.row("columns")], []
    for entry in entries:
        authorities = [review.library.law[name] for name in entry.item.authorities]
        question = "\n".join([entry.item.question, shared.say("bracket", text=_say_articles(authorities))])
        boxes = "\n".join(say("box", choice) for choice in entry.item.choices or form.choices)
        rows.append((str(entry.number), question, "\n\n".join(_evidence(entry, review)), boxes))
        bases += [
            counted(item=entry.number, passed=len(_titles(entry, RuleStatus.PASSED))),
            *map(legal, authorities),
            *(identity(finding, review) for finding in entry.findings),
            *(counted(further_places=len(finding.direct_places[1:])) for finding in entry.findings),
            *(stored(value=shared.say_fact_in_full(fact, review)[1], lot=fact.lot) for fact in entry.facts),
            *(stored(rule=result.title) for result in entry.results if result.status != RuleStatus.PASSED),
        ]
    return Block(
        kind=BlockKind.TABLE,
        rows=tuple(rows),
        claim_ids=tuple(finding.point.claim_id for entry in entries for finding in entry.findings),
        chunk_ids=tuple(fact.citation.chunk_id for entry in entries for fact in entry.facts if fact.citation),
        bases=tuple(bases),
    )


def _say_articles(authorities: Sequence[Authority]) -> str:
    return shared.say("list_separator").join(
        say(f"short.{instrument}") + shared.say("separator").join(each.article.label for each in articles)
        for instrument, articles in groupby(authorities, lambda each: each.instrument.id)
    )


def _evidence(entry: Entry, review: Review) -> Iterator[str]:
    for finding in entry.findings:
        yield "\n".join(_say_finding(finding, review))
    if entry.facts:
        yield "\n".join(_say_fact(fact, review) for fact in entry.facts)
    if remarks := "".join(_remarks(entry, review)):
        yield remarks


def _remarks(entry: Entry, review: Review) -> Iterator[str]:
    """What was looked for in vain, what could not be judged, and what only a person can look at."""
    joined = shared.say("separator").join
    if unread := [name for name in entry.item.facts if name not in {fact.name for fact in entry.facts}]:
        yield say("facts_unread", names=joined(facts_file().facts[name].label for name in unread))
    passed, unjudged = _titles(entry, RuleStatus.PASSED), _titles(entry, RuleStatus.NOT_EVALUABLE)
    elsewhere = _titles(entry, RuleStatus.FIRED)
    if elsewhere:
        yield say("elsewhere", titles=joined(elsewhere))
    if unjudged:
        yield say("unjudged", titles=joined(unjudged))
    if passed and not (entry.findings or elsewhere):
        yield say("searched" if review.is_whole else "searched_in_part", count=len(passed))
    judged = passed or unjudged or elsewhere or entry.findings
    if entry.item.look_at:
        yield say("check_too" if judged else "look_at", entry.item.look_at)
    elif not judged:
        yield say("by_hand")


def _titles(entry: Entry, status: RuleStatus) -> list[str]:
    """Of the item's rules that ended so and have no finding to show."""
    shown = {finding.point.rule_id for finding in entry.findings}
    return [result.title for result in entry.results if result.status == status and result.rule_id not in shown]


def _say_finding(finding: Finding, review: Review) -> Iterator[str]:
    point, where = finding.point, shared.say_where(finding, review)
    title = point.statement + (shared.say("bracket", text=point.lot) if point.lot else "")
    if finding.standing == Standing.DISMISSED:
        yield say("dismissed", title=title)
    else:
        standing = say("suggestion") if review.advice_only else shared.name_of("standing", finding.standing)
        yield say("finding", standing=standing, number=review.numbers[point.claim_id], title=title)
    further = len(finding.direct_places[1:])
    place = say("quote", quote=finding.main.quote, where=where) if finding.main else where
    yield place + (say("more_places", count=further) if further else "") + (say("from_ocr") if finding.from_ocr else "")
    for other in [each for each in finding.other_places if each.citation.stance != Stance.DIRECT][:1]:
        yield say("against", quote=other.quote, where=shared.say_locator(other.chunk, review))
    if finding.decision:
        yield shared.say_decision(finding.decision)


def _say_fact(fact: Fact, review: Review) -> str:
    name, value = shared.say_fact_in_full(fact, review)
    if not fact.citation:
        return say("fact", name=name, value=value)
    where = shared.say_locator(review.tender.chunk_by_id[fact.citation.chunk_id], review)
    return say("fact_at", name=name, value=value, where=where)


def _unreviewed(review: Review) -> Iterator[Block]:
    yield from unread_blocks(review)
    if count := len(review.tender.not_understood):
        text = say("not_understood", count=count)
        yield Block(kind=BlockKind.PARAGRAPH, text=text, bases=(counted(not_understood=count),))


def _signatures(form: Form) -> Block:
    conclusion = (say("conclusion"), "\n".join(say("box", choice) for choice in form.conclusions))
    rows = (conclusion, (say("remarks"), _ROOM_TO_WRITE * 2), *((name, _ROOM_TO_WRITE) for name in form.signers))
    return Block(kind=BlockKind.FIELDS, rows=rows)
