"""Verdicts, computed again from the stored rows, so that anyone can reproduce them."""

from collections.abc import Sequence

from jarvis_assets.core.records import Outcome
from jarvis_assets.research.confidence import Scales
from jarvis_assets.research.policy import Words, data_digest
from jarvis_assets.research.records import Insight, ResearchChallenge, ResearchVerdict, Round


def verdict_on(
    insight: Insight, challenges: Sequence[ResearchChallenge], rounds: Sequence[Round], scales: Scales, language: str
) -> ResearchVerdict:
    own = [challenge for challenge in challenges if challenge.claim_id == insight.claim_id]
    path = sorted((each for each in rounds if each.claim_id == insight.claim_id), key=lambda each: each.round)
    outcome, confidence = scales.judge(insight, [citation for each in path for citation in each.citations], own)
    words = Words(language)
    deciding = [each.objection for each in own if each.stands and (each.fatal or outcome != Outcome.REFUTED)]
    if outcome == Outcome.UNDETERMINED:
        reason = words("reason.undetermined", missing=words.listed(insight.missing) or words("reason.a_direct_quote"))
    else:
        reason = words.sentences(*dict.fromkeys(deciding)) or words(f"reason.{outcome}")
    return ResearchVerdict(
        case_id=insight.case_id,
        claim_id=insight.claim_id,
        outcome=outcome,
        reason=reason,
        strength=confidence,
        data_digest=data_digest(),
        falsification_path=path[-1].falsification_path if path else "",
        frozen=bool(path) and path[-1].frozen,
    )
