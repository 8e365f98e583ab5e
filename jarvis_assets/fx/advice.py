"""Finds advice and forecasts, which no brief or alert may hold."""

from jarvis_assets.core.text import fold_width
from jarvis_assets.fx.policy import any_of, lexicon


def advice_in(text: str) -> str | None:
    found = any_of(lexicon().advice).search(fold_width(text))
    return found[0] if found else None
