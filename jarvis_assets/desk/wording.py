"""The desk's words, from data/wording.toml."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import RootModel

from jarvis_assets.core.datafiles import load_shipped

LANGUAGES = ("en", "zh")


class _WordingFile(RootModel[dict[str, dict[str, tuple[str, str]]]]):
    """By group and name: the English, then the Chinese."""


@cache
def phrases() -> dict[str, tuple[str, str]]:
    groups = load_shipped(Path(__file__).parent / "data" / "wording.toml", _WordingFile).root
    return {f"{group}.{name}": pair for group, names in groups.items() for name, pair in names.items()}


@dataclass(frozen=True)
class Wording:
    language: str

    @classmethod
    def preferred(cls, chosen: str | None, accept_language: str) -> "Wording":
        """Browsers list their languages best first."""
        offered = re.findall(r"(?:^|,)\s*([a-z]+)", accept_language.lower())
        return cls(next((each for each in (chosen, *offered) if each and each in LANGUAGES), LANGUAGES[0]))

    def __call__(self, key: str, /, **values: object) -> str:
        return phrases()[key][LANGUAGES.index(self.language)].format(**values)

    def name(self, group: str, key: str, otherwise: str | None = None) -> str:
        """For stored values, which a user's own files can add to."""
        return self(f"{group}.{key}") if f"{group}.{key}" in phrases() else otherwise or key.replace("_", " ")
