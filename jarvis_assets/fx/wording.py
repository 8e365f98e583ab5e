"""Text for readers, in both languages."""

from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from jarvis_assets.core.wording import Phrasebook, Text

if TYPE_CHECKING:
    from jarvis_assets.fx.quotes import Dated

DATA = Path(__file__).parent / "data"
PHRASES = Phrasebook(DATA / "wording.toml")
say = PHRASES.both
Language = Literal["zh", "en"]
LANGUAGES: tuple[Language, ...] = ("zh", "en")


def name_of(group: str, name: str) -> Text:
    """A source's or currency's name, or else its code."""
    return say(key) if (key := f"{group}.{name}") in PHRASES else Text.same(name.upper())


def zone_name(zone: str) -> Text:
    """As people say it, such as 北京时间, or else by its identifier."""
    return say(key) if (key := f"zone.{zone}") in PHRASES else Text.same(zone)


def listed(items: list[Text]) -> Text:
    english = [item.en for item in items]
    joined = f"{', '.join(english[:-1])} and {english[-1]}" if len(english) > 1 else "".join(english)
    return Text(en=joined, zh="、".join(item.zh for item in items))


def in_lines(*texts: Text) -> Text:
    return Text(en="\n".join(text.en for text in texts), zh="\n".join(text.zh for text in texts))


def shown(value: Decimal) -> str:
    """Four decimals for a usual rate, fewer for a large one and more for a small one."""
    places = 2 if abs(value) >= 20 else 4 if abs(value) >= Decimal("0.1") or not value else 4 - value.adjusted()
    return f"{value:.{places}f}"


def quoted(quote: "Dated") -> str:
    """A bank's rate keeps every digit that the bank gave."""
    return max(shown(quote.value), exact(quote.value), key=len) if quote.kind == "bank_sell" else shown(quote.value)


def signed(percent: float | None) -> str:
    return "–" if percent is None else f"{percent:+.2f}%"


def exact(value: Decimal) -> str:
    """For JSON: six decimals, or six figures of a small rate, without trailing zeros."""
    return f"{round(value, max(6, 5 - value.adjusted())).normalize():f}"
