"""How finders look up facts and limits, and turn them into hits that show their arithmetic."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from jarvis_assets.core.records import Basis, BasisKind, Citation, EvidenceChunk, Stance
from jarvis_assets.tender.facts.readings import displayed
from jarvis_assets.tender.hits import Hit, NotApplicable, NotEvaluable
from jarvis_assets.tender.law import Authority
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import Found, Line, readable
from jarvis_assets.tender.profile_records import Fact, Regime
from jarvis_assets.tender.review_records import Section
from jarvis_assets.tender.tender import Tender
from jarvis_assets.tender.wording import facts_file, worded


def label(name: str) -> str:
    return facts_file().facts[name].label


def amount(fact: Fact) -> Decimal:
    return fact.number or Decimal(0)


def percent(number: Decimal) -> str:
    return displayed(round(number, 2), "%")


def stated(tender: Tender, *names: str) -> list[Fact]:
    """The facts with these names. Without any, the rule cannot be evaluated."""
    if facts := [fact for name in names for fact in tender.facts_named(name)]:
        return facts
    raise NotEvaluable(worded("not_stated", what="、".join(map(label, names))))


def lacking(tender: Tender, *names: str) -> NotEvaluable:
    """Why these facts gave no value to judge by. One that was read by lot, or several times, is not unread."""
    unread = [label(name) for name in names if not tender.facts_named(name)]
    several = [label(name) for name in names if tender.facts_named(name)]
    reasons = {"not_stated": unread, "no_single_value": several}
    return NotEvaluable("；".join(worded(key, what="、".join(what)) for key, what in reasons.items() if what))


def sole(tender: Tender, name: str, lot: str | None) -> Fact | None:
    """A lot's one value, or else the project's. None if there is none, or several that disagree."""
    facts = tender.facts_named(name)
    own = [fact for fact in facts if fact.lot == lot] or [fact for fact in facts if fact.lot is None]
    return own[0] if len(own) == 1 else None


def word_of(tender: Tender, name: str, lot: str | None = None) -> str | None:
    return fact.word if (fact := sole(tender, name, lot)) else None


def type_of(tender: Tender, lot: str | None = None) -> str | None:
    return word_of(tender, "project_type", lot) or tender.profile.project_type


def require_type(tender: Tender, *types: str) -> None:
    if tender.profile.project_type is None:
        raise NotEvaluable(worded("not_stated", what=label("project_type")))
    if tender.profile.project_type not in types:
        raise NotApplicable(worded("other_type"))


def require_procurement(tender: Tender) -> None:
    """A buyer outside the procurement law owes no policy clause, so none is missing."""
    if tender.profile.regime == Regime.OTHER:
        raise NotApplicable(worded("no_policy_due"))


def governing(tender: Tender, library: Library, *authority_ids: str) -> Authority:
    """The first of these articles that binds the tender."""
    if in_force := library.law.in_force(authority_ids, tender.profile):
        return in_force[0]
    raise NotApplicable(worded("other_method"))


def least_period(tender: Tender, library: Library, limit: str, *authority_ids: str) -> tuple[Authority, Decimal, str]:
    """The article that binds this method, its limit of that name, and whether that counts days or working days."""
    law = governing(tender, library, *authority_ids)
    unit = "day" if f"{limit}_days" in law.limits else "working_day"
    return law, law.limits[f"{limit}_{unit}s"], unit


def hit(
    *evidence: Fact | Found,
    law: Authority | None = None,
    formula: str = "",
    doubts: Iterable[str | None] = (),
    **values: str,
) -> Hit:
    """The first piece of evidence is the main place. `formula` is where every computed number comes from."""
    facts = [each for each in evidence if isinstance(each, Fact)]
    citations = [_cited(each, evidence[0]) for each in evidence]
    bases = [Basis(kind=BasisKind.FACT, text=f"{fact.lot or ''}{label(fact.name)}：{fact.display}") for fact in facts]
    bases += [Basis(kind=BasisKind.AUTHORITY, text=f"{law.name}：{law.gist}")] if law else []
    bases += [Basis(kind=BasisKind.FORMULA, text=formula)] if formula else []
    corrections = [worded("corrected", what=label(fact.name)) for fact in facts if fact.corrected]
    corrections += [worded("budget_from_ceiling") for fact in facts if (fact.name, fact.word) == ("budget", "ceiling")]
    return Hit(
        citations=tuple(dict.fromkeys(filter(None, citations))),
        values=values,
        limits=law.limits if law else {},
        bases=tuple(bases),
        doubts=tuple(filter(None, [*doubts, *corrections])),
        searched=() if any(citations) else (Section.UNKNOWN.value,),
        lot=evidence[0].lot if isinstance(evidence[0], Fact) else evidence[0].line.lot,
    )


def form_title(chunk: EvidenceChunk) -> Found:
    """A form binds nobody, so it is not among the tender's lines, but it can show what the tender expects."""
    return Line(chunk, Section.FORMS, None, readable(chunk.text)).opening()


def require_whole(tender: Tender) -> None:
    """Nothing is missing from an excerpt, a single attachment or a skeleton, or where no law says what is needed."""
    if tender.profile.regime == Regime.OTHER:
        raise NotApplicable(worded("no_required_content"))
    chapters = {chapter for profile in tender.profiles for chapter in profile.chapters}
    has_frame = not chapters.isdisjoint({Section.NOTICE, Section.INSTRUCTIONS}) and Section.TECHNICAL in chapters
    size = sum(len(line.text) for line in tender.lines.all)
    if not has_frame or size < facts_file().bars["whole_tender_characters"]:
        raise NotEvaluable(worded("excerpt"))


def absence(tender: Tender, sections: Sequence[Section] = (), **values: str) -> Hit:
    """A missing clause, with the parts of the tender that were searched for it."""
    require_whole(tender)
    present = dict.fromkeys(line.section for line in tender.lines.all)
    searched = [section for section in present if section in sections] or list(present)
    return Hit(searched=tuple(map(str, searched)), values=values)


def _cited(evidence: Fact | Found, main: Fact | Found) -> Citation | None:
    """Another value of the main fact conflicts with it; any other fact, such as the budget, only supports it."""
    if not isinstance(evidence, Fact):
        return evidence.cite_phrase()
    if evidence is main or evidence.citation is None or (isinstance(main, Fact) and main.citation is None):
        return evidence.citation
    if isinstance(main, Fact) and evidence.citation == main.citation:
        return None
    rival = isinstance(main, Fact) and (main.name, main.lot) == (evidence.name, evidence.lot)
    return evidence.citation.model_copy(update={"stance": Stance.CONFLICTING if rival else Stance.SUPPORTING})
