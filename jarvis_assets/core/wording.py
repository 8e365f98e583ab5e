"""Text for readers. Each package keeps its own in TOML, and asks for a phrase by its dotted key."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from pydantic import RootModel

from jarvis_assets.core.datafiles import DataFile, load_shipped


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


class _Table(RootModel[dict[str, "str | tuple[str, ...] | _Table"]]):
    def entries(self, prefix: str = "") -> Iterator[tuple[str, str | tuple[str, ...] | Text]]:
        for name, entry in self.root.items():
            if not isinstance(entry, _Table):
                yield prefix + name, entry
            elif isinstance(entry.root.get("en"), str) and isinstance(entry.root.get("zh"), str):
                yield prefix + name, Text.model_validate(entry.root)
            else:
                yield from entry.entries(f"{prefix}{name}.")


class Phrasebook:
    """Files read on first use. An entry is a phrase, `{ en = ..., zh = ... }`, or a row such as a table's header."""

    def __init__(self, *paths: Path) -> None:
        self._paths = paths

    @cached_property
    def entries(self) -> dict[str, str | tuple[str, ...] | Text]:
        return dict(entry for path in self._paths for entry in load_shipped(path, _Table).entries())

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def __call__(self, key: str, language: str = "zh", /, *value: object, **values: object) -> str:
        phrase = self.entries[key]
        return (phrase if isinstance(phrase, str) else self.text(key)[language]).format(*value, **values)

    def chinese(self, key: str, /, *value: object, **values: object) -> str:
        return self(key, "zh", *value, **values)

    def both(self, key: str, /, **values: object) -> Text:
        return self.text(key).filled(**values)

    def text(self, key: str) -> Text:
        """In both languages, with its blanks still open."""
        phrase = self.entries[key]
        if isinstance(phrase, tuple):
            raise TypeError(f"{key} is a row, not a phrase")
        return Text.same(phrase) if isinstance(phrase, str) else phrase

    def row(self, key: str) -> tuple[str, ...]:
        row = self.entries[key]
        if not isinstance(row, tuple):
            raise TypeError(f"{key} is a phrase, not a row")
        return row

    def names(self, group: str) -> list[str]:
        return [key.removeprefix(f"{group}.") for key in self.entries if key.startswith(f"{group}.")]
