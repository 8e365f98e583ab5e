"""What a conclusion asserts and concedes, read from its headline, statement and reasoning."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.research.analyst.prose import normal
from jarvis_assets.research.records import Insight
from jarvis_assets.research.templates import DATA

_QUOTED_SENTENCE = re.compile(r"[:：] ?“[^”]*”")
_A_WORD = re.compile(r"[a-z]{3}|[\u4e00-\u9fff]{2}")


class ClaimCues(DataFile):
    plain: tuple[str, ...]
    bars: dict[str, int]
    asserts: dict[str, tuple[str, ...]]
    concedes: dict[str, tuple[str, ...]]
    items: dict[str, tuple[str, ...]]
    lines: dict[str, str]


claim_cues = shipped(DATA / "rules" / "claims.toml", ClaimCues)


def kinds_in(text: str) -> list[str]:
    """The kinds of unusual item that a text names, in the order in which it names them."""
    text = normal(text)
    found = ((re.search("|".join(patterns), text), kind) for kind, patterns in claim_cues().items.items())
    return [kind for _, kind in sorted((match.start(), kind) for match, kind in found if match)]


@dataclass(frozen=True)
class Reading:
    insight: Insight

    @cached_property
    def own_words(self) -> str:
        """What management is quoted as saying is not the conclusion's to defend."""
        printed = f"{self.insight.headline}; {self.insight.statement} {self.insight.reasoning}"
        return normal(_QUOTED_SENTENCE.sub("", printed))

    def asserts(self, name: str) -> bool:
        return bool(re.search("|".join(claim_cues().asserts[name]), self.own_words))

    def concedes(self, name: str) -> bool:
        return bool(re.search("|".join(claim_cues().concedes[name]), self.own_words))

    def goes_beyond(self, names: Iterable[str]) -> bool:
        """Whether the headline says more than that the things with these names, given as patterns, moved."""
        rest = normal(self.insight.headline)
        for pattern in (*names, *map(re.escape, normal(self.insight.company).split()), *claim_cues().plain):
            rest = re.sub(pattern, " ", rest)
        return bool(_A_WORD.search(rest))

    @property
    def sets_cash_against_profit(self) -> bool:
        return self.asserts("cash") and self.asserts("profit")
