"""Text for readers, in both languages."""

import tomllib
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Literal

from jarvis_assets.core.datafiles import DataFile

DATA = Path(__file__).parent / "data"
Language = Literal["zh", "en"]
LANGUAGES: tuple[Language, ...] = ("zh", "en")


class Text(DataFile):
    en: str
    zh: str

    @classmethod
    def same(cls, text: str) -> "Text":
        return cls(en=text, zh=text)

    def __getitem__(self, language: str) -> str:
        return self.zh if language == "zh" else self.en

    def filled(self, /, **values: object) -> "Text":
        """A value that is a Text takes the template's language."""

        def fill(language: str) -> str:
            own = {field: value[language] if isinstance(value, Text) else value for field, value in values.items()}
            return self[language].format(**own)

        return Text(en=fill("en"), zh=fill("zh"))

    def capitalized(self) -> "Text":
        return Text(en=self.en[:1].upper() + self.en[1:], zh=self.zh)

    def __add__(self, other: "Text") -> "Text":
        return Text(en=f"{self.en} {other.en}".strip(), zh=self.zh + other.zh)


@cache
def _templates() -> dict[str, dict[str, dict[str, str]]]:
    return tomllib.loads((DATA / "wording.toml").read_text(encoding="utf-8"))


def say(key: str, /, **values: object) -> Text:
    """The template `group.name`, filled in."""
    group, name = key.split(".")
    return Text(**_templates()[group][name]).filled(**values)


def name_of(group: str, name: str) -> Text:
    """A source's or currency's name, or else its code."""
    return say(f"{group}.{name}") if name in _templates()[group] else Text.same(name.upper())


def listed(items: list[Text]) -> Text:
    english = [item.en for item in items]
    joined = f"{', '.join(english[:-1])} and {english[-1]}" if len(english) > 1 else "".join(english)
    return Text(en=joined, zh="、".join(item.zh for item in items))


def shown(value: Decimal) -> str:
    """Four decimals for a usual rate, fewer for a large one and more for a small one."""
    places = 2 if abs(value) >= 20 else 4 if abs(value) >= Decimal("0.1") or not value else 4 - value.adjusted()
    return f"{value:.{places}f}"


def signed(percent: float | None) -> str:
    return "–" if percent is None else f"{percent:+.2f}%"


def exact(value: Decimal) -> str:
    """For JSON: six decimals, or six figures of a small rate, without trailing zeros."""
    return f"{round(value, max(6, 5 - value.adjusted())).normalize():f}"
