"""Reasons and amounts as readers of Chinese or English expect them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path

from jarvis_assets.core.quantities import plain_number
from jarvis_assets.core.wording import Phrasebook
from jarvis_assets.documents import wording as documents
from jarvis_assets.documents.structure.locating import SEPARATOR
from jarvis_assets.retrieval.terms import has_han
from jarvis_assets.verification.records import Proof

_SCALES = {"en": {9: " billion", 6: " million"}, "zh": {8: "亿", 4: "万"}}
PHRASES = Phrasebook(Path(__file__).parent / "data" / "reasons.toml")


@cache
def _english_places() -> list[tuple[re.Pattern[str], str]]:
    keys = (f"places.{name}" for name in PHRASES.names("places"))
    return [
        (re.compile(re.sub(r"{(\w+)}", r"(?P<\1>[ -~]+)", documents.PHRASES.text(key).zh)), PHRASES.text(key).en)
        for key in keys
    ]


def _in_english(step: str) -> str:
    found = ((pattern.fullmatch(step), english) for pattern, english in _english_places())
    return next((english.format(**match.groupdict()) for match, english in found if match), step)


@dataclass(frozen=True)
class Wording:
    language: str

    @classmethod
    def like(cls, text: str) -> "Wording":
        return cls("zh" if has_han(text) else "en")

    def __call__(self, key: str, **values: object) -> str:
        return PHRASES(f"{self.language}.{key}", **values)

    def place(self, proof: Proof) -> str:
        place = self("place", file=proof.file, page=proof.page) if proof.page else proof.file
        return f"{place}, {self('ocr')}" if proof.from_ocr else place

    def quoting(self, key: str, proof: Proof, **values: object) -> str:
        """A reason that gives the source's own words, and then their place."""
        return f"{self(key, quote=' '.join(proof.quote.split()), **values)} ({self.place(proof)})"

    def locator(self, locator: str) -> str:
        """Documents are located in Chinese, whatever they are written in."""
        return locator if self.language == "zh" else SEPARATOR.join(map(_in_english, locator.split(SEPARATOR)))

    def amount(self, written: Decimal | str | None, unit: str | None) -> str:
        """To four decimals of the largest usual scale. A proof's `value` holds the exact figure."""
        value = Decimal(written or 0)
        power, name = next((scale for scale in _SCALES[self.language].items() if abs(value) >= 10 ** scale[0]), (0, ""))
        number = f"{Decimal(plain_number(Decimal(f'{value.scaleb(-power):.4f}'))):,f}{name}"
        key = f"units.{self.language}.{unit}"
        return number + (PHRASES(key) if key in PHRASES else f" {unit}" if unit else "")
