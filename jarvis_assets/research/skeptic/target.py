"""The insight under attack, and the figures that it rests on."""

from dataclasses import dataclass
from functools import cached_property

from jarvis_assets.core.records import Severity
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.research.analyst.books import Books, Pair
from jarvis_assets.research.analyst.draft import Draft
from jarvis_assets.research.analyst.remarks import direction
from jarvis_assets.research.analyst.rulebook import subject
from jarvis_assets.research.records import Angle, Insight, Objection

_PROFIT_TOPICS = ("profit_improved", "profit_fell", "loss_narrowed", "loss_widened", "turned_to_loss")
_TREND_TOPICS = (*_PROFIT_TOPICS, "revenue_grew", "revenue_fell", "interest_income_rose", "interest_income_fell")
_HEADLINE_METRICS = ("net_income", "revenue", "operating_cash_flow")


@dataclass(frozen=True)
class Target:
    insight: Insight
    books: Books

    @cached_property
    def pair(self) -> Pair | None:
        """A rule names its metrics. A model's insight is matched to one by its words, if it says which way it moved."""
        named = [metric for metric in self.insight.metrics if metric in catalogue().metrics]
        if self.by_rule:
            return self.books.pair(named[0]) if named else None
        text = f"{self.insight.headline} {self.insight.statement}"
        for metric in _HEADLINE_METRICS:
            pattern, pair = subject(metric), self.books.pair(metric)
            mention = pattern.search(text) if pattern else None
            if mention and pair and direction(text, mention.end()) == pair.rose:
                return pair
        return None

    @property
    def by_rule(self) -> bool:
        return self.insight.raised_by == "rule"

    @property
    def judges_trend(self) -> bool:
        """Whether it says that the business is doing better or worse, rather than why."""
        return self.insight.topic in _TREND_TOPICS or not self.by_rule

    @property
    def judges_profit(self) -> bool:
        return self.judges_trend and self.pair is not None and self.pair.metric == "net_income"


def objection(draft: Draft, angle: Angle, severity: Severity, conclusion: str, fatal: bool = False) -> Objection:
    draft.say(conclusion)
    citations = tuple(dict.fromkeys(draft.citations))
    bases = tuple(dict.fromkeys(draft.bases))
    return Objection(
        angle=angle,
        severity=severity,
        text=draft.text,
        fatal=fatal and bool(citations),
        citations=citations,
        bases=bases,
    )
