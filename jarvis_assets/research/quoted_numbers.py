"""A model's number that `verify` could not settle must stand in its quotes, with the same unit and direction."""

import re
from collections.abc import Sequence

from jarvis_assets.core.quantities import PERCENT, Quantity, find_quantities
from jarvis_assets.core.records import EvidenceChunk
from jarvis_assets.research.policy import policy
from jarvis_assets.retrieval.ranking import shown
from jarvis_assets.verification.records import Check, Finding

_SCALE_WORDS = {3: "千|thousand", 4: "[万萬]", 6: "百[万萬]|million", 8: "[亿億]", 9: "十[亿億]|billion"}
_REACH = 30


def keeps_to_its_quotes(check: Check, quoted: str, chunks: Sequence[EvidenceChunk]) -> bool:
    """A table gives its unit in the header, so that is looked for in the whole of the chunks."""
    passages, printed = "\n".join(map(shown, chunks)), find_quantities(quoted)
    settled = " ".join(part.text for part in check.parts if part.verdict == Finding.SUPPORTED)

    def is_printed(said: Quantity) -> bool:
        way = _direction(check.text, said)
        return any(_same_amount(said, each, passages) and way * _direction(quoted, each) >= 0 for each in printed)

    return all(
        _is_year(said) or check.text[said.start : said.end] in settled or is_printed(said)
        for said in find_quantities(check.text)
    )


def _is_year(said: Quantity) -> bool:
    return not said.unit and not said.power and said.step == 1 and 1900 < said.value < 2100


def _same_amount(said: Quantity, source: Quantity, passages: str) -> bool:
    """The right digits under another unit are an invented number: 192.05亿 is not 192.05万, nor 192.05%."""
    if abs(said.value).scaleb(-said.power) != abs(source.value).scaleb(-source.power):
        return False
    if source.unit and said.unit and source.unit != said.unit:
        return False
    if source.power or source.unit:
        return (source.power, source.unit == PERCENT) == (said.power, said.unit == PERCENT)
    if said.unit == PERCENT:
        return "%" in passages or "percent" in passages.lower()
    return not said.power or re.search(_SCALE_WORDS.get(said.power, "$^"), passages, re.IGNORECASE) is not None


def _direction(text: str, number: Quantity) -> int:
    """By the last word of rising or falling before the number in its clause; 0 if there is none."""
    clause = re.split(r"[，。；;]|[,.]\s", text[max(number.start - _REACH, 0) : number.start])[-1]
    found = [
        (match.start(), sign)
        for name, sign in (("up", 1), ("down", -1))
        for match in re.finditer(policy().patterns[name], clause, re.IGNORECASE)
    ]
    return max(found, default=(0, 0))[1]
