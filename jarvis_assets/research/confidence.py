"""Confidence from the evidence's count, tier, age, independence and consistency, and from standing challenges."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from math import prod

from jarvis_assets.core.bundles import bundle_of, outcome_of
from jarvis_assets.core.records import Challenge, Citation, EvidenceChunk, Outcome, Stance
from jarvis_assets.core.text import plain
from jarvis_assets.research.policy import policy
from jarvis_assets.research.publishers import GENERAL_MEDIA
from jarvis_assets.research.records import Insight, ResearchSource

FOR = (Stance.DIRECT, Stance.SUPPORTING)


def weight_of(source: ResearchSource, as_of: date) -> float:
    tier = policy().tiers[source.tier or GENERAL_MEDIA]
    if source.published_at is None:
        return tier.weight * tier.floor
    age_days = max((as_of - source.published_at.date()).days, 0)
    return tier.weight * (tier.floor + (1 - tier.floor) * 0.5 ** (age_days / tier.half_life_days))


@dataclass(frozen=True)
class Scales:
    sources: Mapping[str, ResearchSource]
    chunks: Mapping[str, EvidenceChunk]
    as_of: date

    @classmethod
    def of(cls, sources: Iterable[ResearchSource], chunks: Iterable[EvidenceChunk], as_of: date) -> "Scales":
        return cls({each.source_id: each for each in sources}, {each.chunk_id: each for each in chunks}, as_of)

    def original(self, citation: Citation) -> ResearchSource:
        """A reprint weighs what its original does, wherever it appeared."""
        return self.sources[self.sources[self.chunks[citation.chunk_id].source_id].origin]

    def originals(self, citations: Iterable[Citation]) -> list[ResearchSource]:
        return list({source.source_id: source for source in map(self.original, citations)}.values())

    def judge(
        self, insight: Insight, added: Sequence[Citation], challenges: Sequence[Challenge]
    ) -> tuple[Outcome, float]:
        """`added` is what later rounds found. Only the challenges to this insight are passed."""
        rules = policy().confidence
        citations = [*insight.citations, *added]
        against = [c for c in citations if c.stance not in FOR]
        worst: dict[str, float] = defaultdict(lambda: 1.0)
        for challenge in challenges:
            # One doubt, however often and by whomever it is raised, counts once.
            worst[challenge.dimension] = min(worst[challenge.dimension], rules.kept[challenge.severity])
        confidence = (
            min(self._support([c for c in citations if c.stance in FOR]), rules.most)
            * prod(1 - rules.conflict * weight_of(source, self.as_of) for source in self.originals(against))
            * prod(worst.values())
        )
        outcome = outcome_of(bundle_of(insight, challenges), confidence, rules.bar)
        caps = {Outcome.REFUTED: rules.most_refuted, Outcome.UNDETERMINED: rules.most_untestable}
        cap = min(caps.get(outcome, 1), rules.most_untestable if insight.missing else 1)
        return outcome, round(min(confidence, cap), 3)

    def _support(self, citations: Sequence[Citation]) -> float:
        rules = policy().confidence
        voices: dict[str, list[Citation]] = defaultdict(list)
        for citation in citations:
            source = self.original(citation)
            # A company's filings and announcements are one voice, and so are one publisher's articles.
            voices[source.about if source.is_filing else source.publisher or source.source_id].append(citation)

        def strength(spoken: list[Citation]) -> float:
            passages = {plain(citation.quote(self.chunks[citation.chunk_id])) for citation in spoken}
            further = rules.each_further_passage * min(len(passages) - 1, rules.most_further_passages)
            return max(
                weight_of(self.original(citation), self.as_of)
                * ((rules.direct if citation.stance == Stance.DIRECT else rules.supporting) + further)
                for citation in spoken
            )

        return 1 - prod(1 - strength(spoken) for spoken in voices.values())
