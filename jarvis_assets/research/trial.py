"""One insight's way through the rounds: what was raised against it, what was found, and where it stands."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import Citation, Outcome, Severity
from jarvis_assets.research.confidence import FOR, Scales
from jarvis_assets.research.evidence import Evidence
from jarvis_assets.research.policy import Words, data_digest, policy
from jarvis_assets.research.records import RULE, Insight, Objection, ResearchChallenge, ResearchVerdict, Round
from jarvis_assets.research.red_team import contrary, weigh_sources


@dataclass
class Trial:
    insight: Insight
    rounds: list[Round] = field(default_factory=list)
    added: list[Citation] = field(default_factory=list)
    falsification_path: str = ""
    red_team: str = RULE
    search_words: str = ""
    queries: list[str] = field(default_factory=list)
    _raised: dict[str, ResearchChallenge] = field(default_factory=dict)

    @property
    def is_open(self) -> bool:
        return not self.rounds or not self.rounds[-1].stopped

    def challenges(self, evidence: Evidence) -> list[ResearchChallenge]:
        """An objection is never withdrawn. Only the sources' standing is weighed afresh, as sources are added."""
        by_sources = weigh_sources(self.insight, self.added, evidence)
        fresh = {each.challenge_id: each for each in (self._challenge(objection, RULE) for objection in by_sources)}
        return list((fresh | self._raised).values())

    def judge(self, evidence: Evidence) -> tuple[Outcome, float]:
        return evidence.scales.judge(self.insight, self.added, self.challenges(evidence))

    def hear(self, objections: Iterable[Objection], raised_by: str) -> None:
        for objection in objections:
            challenge = self._challenge(objection, raised_by)
            self._raised.setdefault(challenge.challenge_id, challenge)

    def take(self, citations: Iterable[Citation], evidence: Evidence, weighed_by: str) -> None:
        """A passage that the insight already cites is not new evidence."""
        for citation in citations:
            if all(citation.chunk_id != held.chunk_id for held in (*self.insight.citations, *self.added)):
                self.added.append(citation)
                if citation.stance not in FOR:
                    self.hear([contrary(citation, self.insight, evidence)], weighed_by)

    def open(self, evidence: Evidence) -> None:
        self.rounds.append(self._round(evidence.scales.judge(self.insight, (), ())[1]))

    def close_round(self, evidence: Evidence, *, can_search: bool, is_last: bool) -> None:
        outcome, confidence = self.judge(evidence)
        rules = policy().loop
        path = [*(each.confidence for each in self.rounds), confidence]
        moves = [abs(after - before) for before, after in pairwise(path)][-2:]
        reasons = {
            "refuted": outcome == Outcome.REFUTED,
            "settled": confidence >= rules.settled,
            "no_search": not can_search,
            "stale": len(moves) == 2 and max(moves) < rules.stale_change,
            "limit": is_last,
        }
        stopped = next((reason for reason, applies in reasons.items() if applies), "")
        countered = any(each.stands and each.citations for each in self._raised.values())
        frozen = stopped == "no_search" and not countered and path[0] < policy().confidence.bar
        self.rounds.append(self._round(confidence).model_copy(update={"stopped": stopped, "frozen": frozen}))

    def _round(self, confidence: float) -> Round:
        recorded = sum(len(each.citations) for each in self.rounds)
        asked = sum(len(each.queries) for each in self.rounds)
        return Round(
            case_id=self.insight.case_id,
            claim_id=self.insight.claim_id,
            round=len(self.rounds),
            confidence=confidence,
            citations=tuple(self.added[recorded:]),
            queries=tuple(self.queries[asked:]),
            falsification_path=self.falsification_path,
            red_team=self.red_team if self.rounds else "",
        )

    def _challenge(self, objection: Objection, raised_by: str) -> ResearchChallenge:
        stands = objection.fatal or objection.severity in (Severity.MEDIUM, Severity.HIGH)
        return ResearchChallenge(
            case_id=self.insight.case_id,
            challenge_id=content_id(self.insight.claim_id, objection.angle, objection.text, raised_by),
            claim_id=self.insight.claim_id,
            dimension=objection.angle,
            raised_by=raised_by,
            objection=objection.text,
            severity=objection.severity,
            stands=stands,
            fatal=objection.fatal and bool(objection.citations),
            citations=objection.citations,
            round=len(self.rounds) - (not self.is_open),
            bases=objection.bases,
        )


def verdict_on(
    insight: Insight, challenges: Sequence[ResearchChallenge], rounds: Sequence[Round], scales: Scales, language: str
) -> ResearchVerdict:
    """Computed again from the stored rows, so that anyone can reproduce it."""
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
