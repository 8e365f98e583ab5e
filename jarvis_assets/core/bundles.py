"""A claim's evidence bundle, and the outcome that follows from it. Bundles are computed, never stored."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import Challenge, Citation, Claim, Outcome, Severity, Stance


@dataclass(frozen=True)
class EvidenceBundle:
    direct: tuple[Citation, ...]
    supporting: tuple[Citation, ...]
    conflicting: tuple[Citation, ...]
    missing: tuple[str, ...]
    open_challenges: tuple[Challenge, ...]
    fatal_challenges: tuple[Challenge, ...]


def standing_challenge(
    claim: Claim, dimension: str, objection: str, *, fatal: bool = False, **fields: Any
) -> Challenge:
    """A rule's, unless `fields` say who raised it. Its id follows from its words, unless they give one."""
    fields = {"challenge_id": content_id(claim.claim_id, dimension, objection), "raised_by": "rule", **fields}
    return Challenge(
        case_id=claim.case_id,
        claim_id=claim.claim_id,
        dimension=dimension,
        objection=objection,
        severity=Severity.HIGH if fatal else Severity.MEDIUM,
        stands=True,
        fatal=fatal,
        **fields,
    )


def bundle_of(claim: Claim, challenges: Iterable[Challenge]) -> EvidenceBundle:
    standing = [challenge for challenge in challenges if challenge.claim_id == claim.claim_id and challenge.stands]
    citations = [*claim.citations, *(citation for challenge in standing for citation in challenge.citations)]

    def taking(stance: Stance) -> tuple[Citation, ...]:
        return tuple(citation for citation in citations if citation.stance == stance)

    return EvidenceBundle(
        direct=taking(Stance.DIRECT),
        supporting=taking(Stance.SUPPORTING),
        conflicting=taking(Stance.CONFLICTING),
        missing=claim.missing,
        open_challenges=tuple(challenge for challenge in standing if not challenge.fatal),
        fatal_challenges=tuple(challenge for challenge in standing if challenge.fatal),
    )


def outcome_of(bundle: EvidenceBundle, strength: float, bar: float) -> Outcome:
    if bundle.fatal_challenges:
        return Outcome.REFUTED
    if not bundle.direct or bundle.missing:
        return Outcome.UNDETERMINED
    if bundle.open_challenges or bundle.conflicting or strength < bar:
        return Outcome.CONTESTED
    return Outcome.UPHELD
