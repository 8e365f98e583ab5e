"""What a number is of, as words that can be compared with a metric's name or a table's label."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from jarvis_assets.verification.tokens import NAMING, Kind, Token, shipped_words, stems


@dataclass(frozen=True)
class Subject:
    text: str
    words: frozenset[str]
    """Stems and Chinese characters. A metric is the one word "#metric", whichever of its names is used."""
    metrics: tuple[str, ...] = ()
    """Set only when the subject is a metric's name and nothing more."""
    negative: bool = False
    """It is a loss or an outflow."""
    parent: bool = False
    modifiers: frozenset[str] = frozenset()
    """The words that lead up to a metric's name and narrow it, as "overseas" does revenue."""
    parts: tuple["Subject", ...] = ()
    """Of "A and B", which may be one row's label or the sum of two."""


@cache
def listed_words(name: str) -> frozenset[str]:
    """One of the lists under [subjects] in words.toml."""
    return frozenset(word for phrase in shipped_words().subjects[name].split("|") for word in stems(phrase))


def words_of(tokens: Sequence[Token]) -> frozenset[str]:
    return frozenset(
        word
        for token in tokens
        if token.kind in NAMING
        for word in ((f"#{token.meanings[0].lstrip('-')}",) if token.meanings else stems(token.text))
    )


def names_metric(words: frozenset[str]) -> bool:
    return any(word.startswith("#") for word in words)


def subject_of(tokens: Sequence[Token], sentence: str) -> Subject:
    named = _telling(tokens)
    meanings = {token.meanings for token in named}
    metrics = meanings.pop() if len(meanings) == 1 else ()
    says_loss = any(set(stems(token.text)) & listed_words("negative") for token in tokens if token.kind in NAMING)
    return Subject(
        text=sentence[named[0].start : named[-1].end] if named else "",
        words=words_of(named),
        metrics=tuple(metric.lstrip("-") for metric in metrics),
        negative=metrics[0].startswith("-") or (says_loss and "eps" in metrics[0]) if metrics else says_loss,
        parent=any(token.kind == Kind.PARENT for token in tokens),
        modifiers=words_of([a for a, b in pairwise(named) if b.meanings and b.start - a.end < 2]),
    )


def _telling(tokens: Sequence[Token]) -> list[Token]:
    """Less the names that give way to another: "earned $5m in revenue", "net income of $2 per diluted share"."""
    named = [token for token in tokens if token.kind in NAMING]
    per_share = [token for token in named if token.meanings and "eps" in token.meanings[0]]
    if per_share and all(token in per_share or "net_income" in "".join(token.meanings[:1]) for token in named):
        return per_share
    weak = shipped_words().subjects["verbs"].split("|")
    trailing = [b for a, b in pairwise(tokens) if a.quantity and b.text == "cash"]
    strong = [token for token in named if token.text not in weak and token not in trailing]
    return strong if any(token.meanings for token in strong) else named
