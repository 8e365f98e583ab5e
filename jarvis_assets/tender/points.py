"""Runs every rule, and gathers what they find into review points."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import replace

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import Basis, BasisKind, Citation, Stance
from jarvis_assets.core.text import plain
from jarvis_assets.tender.hits import Hit, NotApplicable, NotEvaluable, TimedOut
from jarvis_assets.tender.library import Library, finder_named
from jarvis_assets.tender.matching import Matcher
from jarvis_assets.tender.profile_records import Regime
from jarvis_assets.tender.redrafting.wording import redrafts_of, replacement_of
from jarvis_assets.tender.requirements.reading import read_requirements
from jarvis_assets.tender.requirements.records import Requirement
from jarvis_assets.tender.review_records import BINDING_ROLES, ReviewPoint, RuleResult, RuleStatus
from jarvis_assets.tender.rule_files import Family, Rule
from jarvis_assets.tender.tender import Tender

WORDS_NAMED = 6
# What a pattern takes in only to anchor itself, and the spaces that a converted PDF leaves inside words.
_LOOSE_ENDS = re.compile(r"^[的，,、：:]+|[，,、：:]+$|(?<=[一-龥]) | (?=[一-龥])")
_ITEM_NUMBER = re.compile(r"^\W*(?:\d{1,2}(?:\.\d{1,2})*|[一二三四五六七八九十]+)\s*[、.．)）]")


def requirements_of(tender: Tender, library: Library) -> list[Requirement]:
    return read_requirements(tender.sentences, library.attributes, library.language(tender.profile.domains))


def raise_review_points(tender: Tender, library: Library) -> tuple[list[ReviewPoint], list[RuleResult]]:
    matcher = Matcher(tender, library) if tender.is_tender else None
    points: list[ReviewPoint] = []
    results = []
    for rule in library.rules.values():
        timed_out = False
        try:
            hits = _hits(rule, matcher, tender, library)
        except NotApplicable as why:
            status, detail = RuleStatus.NOT_APPLICABLE, str(why)
        except NotEvaluable as why:
            status, detail, timed_out = RuleStatus.NOT_EVALUABLE, str(why), isinstance(why, TimedOut)
        else:
            hits = hits if rule.finder else _with_support(hits)
            points += [_point(rule, repeats, tender, library) for repeats in _faults(rule, hits, tender, library)]
            fired = any(not hit.exclusions and _binds(hit, tender) for hit in hits)
            status = RuleStatus.FIRED if fired else RuleStatus.PASSED
            detail = library.policy.wording["all_filtered"] if hits and not fired else ""
        results.append(
            RuleResult(
                case_id=tender.case_id,
                rule_id=rule.id,
                title=rule.title,
                family=rule.family,
                core=rule.core,
                status=status,
                detail=detail,
                timed_out=timed_out,
            )
        )
    return points, results


def _hits(rule: Rule, matcher: Matcher | None, tender: Tender, library: Library) -> list[Hit]:
    wording = library.policy.wording
    if matcher is None:
        raise NotApplicable(wording["not_a_tender"])
    if not rule.core and rule.profiles.isdisjoint(tender.profile.domains):
        names = "、".join(library.profiles[profile].name for profile in sorted(rule.profiles))
        raise NotApplicable(wording["other_domain"].format(names=names))
    if tender.profile.regime == Regime.OTHER and rule.family in (Family.SME, Family.PROCEDURE):
        raise NotApplicable(wording["no_procurement_law"])
    if rule.authority and not _in_force(rule.authority, tender, library):
        raise NotApplicable(wording["not_in_force"])
    hits = finder_named(rule.finder)(tender, library) if rule.finder else matcher.hits(rule)
    hits = [replace(hit, doubts=(rule.doubt, *hit.doubts)) if rule.doubt else hit for hit in hits]
    return [
        replace(hit, doubts=(*hit.doubts, wording["struck"])) if any(map(tender.is_struck, hit.citations)) else hit
        for hit in hits
    ]


def _in_force(ids: Iterable[str], tender: Tender, library: Library) -> tuple[str, ...]:
    return tuple(authority.id for authority in library.law.in_force(ids, tender.profile))


def _binds(hit: Hit, tender: Tender) -> bool:
    roles = {tender.clause_by_id[citation.chunk_id].role for citation in hit.citations}
    return not roles or not roles.isdisjoint(BINDING_ROLES)


def _with_support(hits: list[Hit]) -> list[Hit]:
    """A doubtful hit in the same paragraph or row as a firm one is no second point: it supports the firm one."""
    firm = {hit.citations[0].chunk_id: hit for hit in hits if hit.citations and not hit.doubts and not hit.exclusions}
    support: dict[int, list[Citation]] = {id(hit): [] for hit in firm.values()}
    alone = []
    for hit in hits:
        if hit.citations and hit.doubts and not hit.exclusions and (host := firm.get(hit.citations[0].chunk_id)):
            support[id(host)].append(hit.citations[0].model_copy(update={"stance": Stance.SUPPORTING}))
        else:
            alone.append(hit)
    return [replace(hit, citations=(*hit.citations, *support.get(id(hit), ()))) for hit in alone]


def _faults(rule: Rule, hits: list[Hit], tender: Tender, library: Library) -> list[list[Hit]]:
    """Hits with the same words are one fault. So are all of a rule's hits, where it finds too many to list apart."""

    def standing(hit: Hit) -> Hashable:
        chunks = [citation.chunk_id for citation in hit.citations[:1]]
        certain = all(tender.clause_by_id[chunk].certain for chunk in chunks)
        from_ocr = any(tender.chunk_by_id[chunk].from_ocr for chunk in chunks)
        return hit.lot, hit.exclusions, hit.doubts, hit.authority, _binds(hit, tender), certain, from_ocr

    faults: list[list[Hit]] = []
    for alike in grouped(hits, standing).values():
        apart = grouped(alike, lambda hit: tuple(map(plain, hit.values.values()))).values()
        firm = not alike[0].exclusions and not alike[0].doubts and _binds(alike[0], tender)
        faults += apart if rule.finder or (firm and len(apart) <= library.policy.points_per_rule) else [alike]
    return faults


def _point(rule: Rule, repeats: list[Hit], tender: Tender, library: Library) -> ReviewPoint:
    main = repeats[0]
    citations = tuple(dict.fromkeys(citation for hit in repeats for citation in hit.citations))
    values = main.values if rule.finder else {"words": _named_words(repeats)}
    quotes = {_ITEM_NUMBER.sub("", tender.quote(cited)) for cited in citations if cited.stance == Stance.DIRECT}
    # The rule's own wording is where the thresholds in its reason, suggestion and objections come from.
    wording = " ".join(
        [rule.title, rule.reason, rule.suggestion, *(() if rule.finder else main.doubts + main.exclusions)]
    )
    wording += f" {rule.doubt or ''}"
    own = [Basis(kind=BasisKind.AUTHORITY, text=wording.strip())] if re.search(r"\d", wording) else []
    authorities = [*(rule.authority if main.authority is None else main.authority), *library.law.supporting(rule.id)]
    as_advice = library.policy.wording["as_advice"] if tender.profile.regime == Regime.OTHER else ""
    is_open = not main.exclusions and _binds(main, tender)
    vocabulary = library.language(tender.profile.domains).vocabulary
    redrafts = redrafts_of(rule, repeats, tender, vocabulary) if is_open else ()
    return ReviewPoint(
        case_id=tender.case_id,
        claim_id=content_id(
            "tender", tender.case_id, rule.id, main.lot, citations, values, main.doubts, main.exclusions
        ),
        statement=rule.title,
        citations=citations,
        bases=tuple(dict.fromkeys([*(basis for hit in repeats for basis in hit.bases), *own])),
        missing=main.missing,
        rule_id=rule.id,
        family=rule.family,
        category=rule.category,
        severity=main.severity or rule.severity,
        # Every place counts, so that dismissing a point never hides a place that a later draft adds to it.
        decision_key=f"{rule.id}:{content_id(main.lot, *sorted(set(map(plain, quotes or values.values()))))}",
        authorities=_in_force(authorities, tender, library),
        reason=as_advice + rule.reason.format_map(values),
        suggestion=rule.suggestion.format_map(values),
        replacement=replacement_of(citations[0], redrafts, tender) if redrafts else None,
        redrafts=redrafts,
        elements=main.elements,
        doubts=main.doubts,
        exclusions=main.exclusions,
        searched=main.searched,
        lot=main.lot,
    )


def _named_words(repeats: list[Hit]) -> str:
    spelled = (_LOOSE_ENDS.sub("", " ".join(hit.values["words"].split())) for hit in repeats)
    words = list({plain(word): word for word in spelled}.values())
    return "".join(f"“{word}”" for word in words[:WORDS_NAMED]) + ("等" if len(words) > WORDS_NAMED else "")
