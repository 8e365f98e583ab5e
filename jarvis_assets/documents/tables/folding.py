"""Text in one spelling, at its original length, so that offsets still fit the page."""

import re
from functools import lru_cache

from jarvis_assets.core.chinese import simplified
from jarvis_assets.core.text import fold_width

_VARIANTS = {"−": "-", "‐": "-", "\u200b": " ", "\t": "|", "’": "'", "´": "'", "`": "'", "‘": "'", "﹕": ":", "︰": ":"}
# Translating a whole page costs ten times as much as finding the few characters that need it.
_UNUSUAL = re.compile("[\uff01-\uff5e\u3000\xa0" + "".join(_VARIANTS) + "]")
_TRADITIONAL = re.compile("[資產負債報務為與額綜營於長減業潤運價現動費獲較虧約貨幣銷開們這個]")


@lru_cache(maxsize=1000)
def folded(text: str) -> str:
    """Half-width, with plain signs and in simplified characters."""
    for sign in set(_UNUSUAL.findall(text)):
        text = text.replace(sign, _VARIANTS.get(sign) or fold_width(sign))
    if _TRADITIONAL.search(text) and len(converted := simplified(text)) == len(text):
        return converted
    return text
