"""Chooses each section's evidence within a token budget, and records why each chunk is in or out."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from jarvis_assets.core.records import Outcome, Stance, Verdict
from jarvis_assets.fx.brief_records import BriefChunk, ConflictCount, Finding, PackChoice
from jarvis_assets.fx.conflicts import opposing_pairs
from jarvis_assets.fx.dossier import Dossier, quality_of
from jarvis_assets.fx.policy import policy
from jarvis_assets.fx.presets import Preset, Section
from jarvis_assets.retrieval.packs import estimate_tokens, pack_context
from jarvis_assets.retrieval.ranking import ChunkIndex, Scored

SECTIONS = {
    "rate": ("fx_price",),
    "macro": ("policy_signal", "market_driver", "commodity_trade", "macro"),
    "news": ("news_event",),
    "risks": ("risk",),
}
MINOR = 0.2
_MARKET = ("market_driver", "commodity_trade")


def standing(findings: Sequence[Finding], verdicts: Sequence[Verdict]) -> list[Finding]:
    kept = {each.claim_id for each in verdicts if each.outcome in (Outcome.UPHELD, Outcome.CONTESTED)}
    return [finding for finding in findings if finding.claim_id in kept]


def build_packs(dossier: Dossier, findings: Sequence[Finding], verdicts: Sequence[Verdict]) -> list[PackChoice]:
    """Candidates are chosen by category, then scored by their metadata and by how their text matches the preset."""
    alive = standing(findings, verdicts)
    opposed = {finding.claim_id for pair in opposing_pairs(alive) for finding in pair}
    ranked = ChunkIndex(dossier.chunks).rank(_question(dossier.preset))
    matches = {each.chunk.chunk_id: each.score / ranked[0].score for each in ranked}
    living = {source_id for finding in alive for source_id in finding.source_ids}
    choices = []
    for section, categories in SECTIONS.items():
        own = [finding for finding in alive if finding.category in categories]
        scored = []
        for chunk in dossier.chunks:
            citing = [finding for finding in own if chunk.chunk_id in _direct(finding)]
            is_story = dossier.source[chunk.source_id].role == "story"
            if citing or (section == "news" if is_story else chunk.category in categories):
                scored.append(_scored(dossier, section, chunk, citing, matches.get(chunk.chunk_id, 0), opposed))
        usable = [each for each in scored if dossier.chunk[each.chunk_id].source_id in living]
        choices += _fill(dossier, section, usable, _reserved(dossier, own, usable) if section == "macro" else [])
        choices += [each.model_copy(update={"reason": "no_standing_finding"}) for each in scored if each not in usable]
    return choices


def shown_in(section: str, findings: Sequence[Finding], packs: Sequence[PackChoice]) -> list[Finding]:
    """The standing findings whose evidence made it into the section's pack."""
    chosen = {choice.chunk_id for choice in packs if choice.section == section and choice.chosen}
    return [each for each in findings if each.category in SECTIONS[section] and not chosen.isdisjoint(_direct(each))]


def count_conflicts(case_id: str, alive: Sequence[Finding], packs: Sequence[PackChoice]) -> ConflictCount:
    shown = [finding for section in SECTIONS for finding in shown_in(section, alive, packs)]
    distinct, reportable = (
        len({frozenset((up.source_ids[0], down.source_ids[0])) for up, down in opposing_pairs(among)})
        for among in (alive, shown)
    )
    return ConflictCount(case_id=case_id, raw=len(opposing_pairs(alive)), distinct=distinct, reportable=reportable)


def _question(preset: Preset) -> str:
    return " ".join([preset.title.en, preset.title.zh, *preset.terms, *(each.name.en for each in preset.drivers)])


def _direct(finding: Finding) -> list[str]:
    return [citation.chunk_id for citation in finding.citations if citation.stance == Stance.DIRECT]


def _scored(
    dossier: Dossier, section: str, chunk: BriefChunk, citing: Sequence[Finding], match: float, opposed: Collection[str]
) -> PackChoice:
    routing = policy().routing
    half_life = timedelta(hours=routing.half_life_hours.get(chunk.category, routing.half_life_hours["other"]))
    parts = {
        "importance": max((finding.importance for finding in citing), default=0),
        "confidence": max((finding.confidence for finding in citing), default=0),
        "recency": 0.5 ** (max(dossier.as_of - chunk.published_at, timedelta(0)) / half_life),
        "source_quality": quality_of(chunk.tier),
        "user_relevance": match,
        "conflict_value": float(any(finding.claim_id in opposed for finding in citing)),
    }
    return PackChoice(
        case_id=dossier.case_id,
        section=section,
        chunk_id=chunk.chunk_id,
        subject=f"{chunk.file}, {chunk.locator}",
        category=chunk.category,
        score=round(sum(routing.weights[name] * part for name, part in parts.items()), 4),
        chosen=False,
        reason="section_full",
        tokens=estimate_tokens(chunk.text),
        start=0,
        end=len(chunk.text),
        **{name: round(part, 4) for name, part in parts.items()},
    )


def _reserved(dossier: Dossier, findings: Sequence[Finding], scored: Sequence[PackChoice]) -> list[str]:
    """A place each for a valid policy signal, a market driver, and either side of a disagreement."""
    routing, scores = policy().routing, {each.chunk_id: each.score for each in scored}

    def is_valid_policy(finding: Finding) -> bool:
        chunk = dossier.chunk[_direct(finding)[0]]
        sure = (
            finding.confidence >= routing.valid_policy_confidence
            or scores[chunk.chunk_id] >= routing.valid_policy_score
        )
        return finding.category == "policy_signal" and chunk.tier <= routing.major_tier and sure

    pairs = opposing_pairs(findings)
    groups = [list(filter(is_valid_policy, findings)), [each for each in findings if each.category in _MARKET]]
    best = [max((_direct(each)[0] for each in group), key=scores.__getitem__) for group in groups if group]
    if pairs:
        best += max(
            ([_direct(each)[0] for each in pair] for pair in pairs), key=lambda ids: sum(map(scores.__getitem__, ids))
        )
    return list(dict.fromkeys(best))


def _fill(dossier: Dossier, section: str, scored: Sequence[PackChoice], reserved: Sequence[str]) -> list[PackChoice]:
    routing = policy().routing
    budgets: dict[str, Section] = {name: budget for name, budget in dossier.preset.sections.items()}  # noqa: C416
    budget = budgets.get(section) or Section(tokens=routing.tokens[section], chunks=routing.chunks[section])
    # A series that did not move, or context that no finding cites, only fills the room that is left.
    ranked = sorted(scored, key=lambda each: (each.chunk_id not in reserved, each.importance < MINOR, -each.score))
    places = max(budget.chunks, len(reserved))
    candidates = [
        Scored(dossier.chunk[each.chunk_id], each.score + (each.importance >= MINOR)) for each in ranked[:places]
    ]
    pack = pack_context(
        candidates, budget.tokens, question=_question(dossier.preset), reserved=[(reserved, len(reserved))]
    )
    changes: dict[str, dict[str, object]] = {
        entry.chunk_id: {"chosen": entry.included, "reason": str(entry.reason), "tokens": entry.tokens}
        for entry in pack.entries
    }
    for piece in pack.pieces:
        changes[piece.chunk.chunk_id] |= {"start": piece.start, "end": piece.end}
    return [each.model_copy(update=changes.get(each.chunk_id, {})) for each in ranked]
