"""A claim's evidence bundle, and the outcome that follows from it. Bundles are computed, never stored."""

from collections.abc import Iterable
from dataclasses import dataclass

from jarvis_assets.core.records import Challenge, Citation, Claim, Outcome, Stance


@dataclass(frozen=True)
class EvidenceBundle:
    direct: tuple[Citation, ...]
    supporting: tuple[Citation, ...]
    conflicting: tuple[Citation, ...]
    missing: tuple[str, ...]
    open_challenges: tuple[Challenge, ...]
    fatal_challenges: tuple[Challenge, ...]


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
