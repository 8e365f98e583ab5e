"""A finished case, indexed for the report and the JSON."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from jarvis_assets.core.records import Basis, BasisKind, Citation, Decision, Outcome
from jarvis_assets.research.analyst.stakes import stake_of
from jarvis_assets.research.evidence import Evidence
from jarvis_assets.research.policy import Words
from jarvis_assets.research.records import DraftScore, Insight, Note, Plan, ResearchChallenge, ResearchVerdict, Round


@dataclass(frozen=True)
class Card:
    insight: Insight
    verdict: ResearchVerdict
    challenges: Sequence[ResearchChallenge]
    rounds: Sequence[Round]

    @classmethod
    def of(
        cls,
        insight: Insight,
        verdict: ResearchVerdict,
        challenges: Iterable[ResearchChallenge],
        rounds: Iterable[Round],
    ) -> "Card":
        """With those of the case's challenges and rounds that are its own."""
        path = sorted((each for each in rounds if each.claim_id == insight.claim_id), key=lambda each: each.round)
        return cls(insight, verdict, [each for each in challenges if each.claim_id == insight.claim_id], path)

    @property
    def stands(self) -> bool:
        return self.verdict.outcome != Outcome.REFUTED

    @property
    def citations(self) -> list[Citation]:
        """The analyst's, then those that later rounds added."""
        return [*self.insight.citations, *(citation for each in self.rounds for citation in each.citations)]

    @property
    def all_citations(self) -> list[Citation]:
        return list(dict.fromkeys([*self.citations, *(c for each in self.challenges for c in each.citations)]))

    @property
    def bases(self) -> list[Basis]:
        return [*self.insight.bases, *(basis for each in self.challenges for basis in each.bases)]


@dataclass(frozen=True)
class Dossier:
    evidence: Evidence
    insights: Sequence[Insight]
    challenges: Sequence[ResearchChallenge]
    rounds: Sequence[Round]
    verdicts: Sequence[ResearchVerdict]
    scores: Sequence[DraftScore]
    notes: Sequence[Note]
    dismissals: Mapping[str, Decision] = field(default_factory=dict)

    @property
    def plan(self) -> Plan:
        return self.evidence.plan

    @property
    def words(self) -> Words:
        return Words(self.plan.language)

    @cached_property
    def cards(self) -> list[Card]:
        """What has most at stake first, and without those that a person dismissed."""
        verdicts = {verdict.claim_id: verdict for verdict in self.verdicts}
        return [
            Card.of(insight, verdicts[insight.claim_id], self.challenges, self.rounds)
            for insight in sorted(
                self.insights, key=lambda each: -stake_of(each, self.evidence.filers.get(each.company))
            )
            if insight.claim_id not in self.dismissals
        ]

    @property
    def dismissed(self) -> list[Insight]:
        return [insight for insight in self.insights if insight.claim_id in self.dismissals]

    @property
    def final_scores(self) -> list[DraftScore]:
        last = max((score.round for score in self.scores), default=0)
        return [score for score in self.scores if score.round == last]

    def citing(self, citations: Iterable[Citation]) -> dict[str, Any]:
        """The fields that give a block its marks, and each mark the spans that it opens."""
        spans = tuple(dict.fromkeys(citations))
        sources = tuple(dict.fromkeys(self.evidence.chunk(span).source_id for span in spans))
        return {"citations": spans, "source_ids": sources}


def stored(**fields: object) -> Basis:
    """Values of the case's own rows, such as its date or a confidence, as the source of the numbers printed."""
    return Basis(kind=BasisKind.FACT, text="; ".join(f"{name} = {value}" for name, value in fields.items()))
