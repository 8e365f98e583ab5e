"""Chinese and English in one searchable form, in which any term or phrase is found as a substring."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from jarvis_assets.core.chinese import simplified

HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"[{HAN}]+|\d+(?:[,.]\d+)*|[^\W\d_{HAN}]+(?:&[a-z]+)?")
_HAS_HAN = re.compile(f"[{HAN}]")
_WRAP = rf"\s(?<=[{HAN}]\s)\s*(?=[{HAN}])"
_POSSESSIVE = re.compile(r"['’]s\b")
_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be been by did do does for from had has have how if in into is it its of on or our that "
        "the their there these this to was we were what when where which who why with",
    )
)


def has_han(text: str) -> bool:
    return not text.isascii() and _HAS_HAN.search(text) is not None


def normalized(text: str) -> str:
    """Lower-case, half-width and in simplified characters."""
    text = unicodedata.normalize("NFKC", text).lower()
    return simplified(text) if has_han(text) else text


def tokens(text: str) -> list[str]:
    """Stems, whole numbers such as 7.10, and runs of Chinese, which a line break does not end."""
    folded = normalized(text)
    folded = re.sub(_WRAP, "", folded) if has_han(folded) else folded
    words = _TOKEN.findall(_POSSESSIVE.sub("", folded))
    return [
        stem(word) if "a" <= word < "\u3400" else word.replace(",", "") for word in words if word not in _FUNCTION_WORDS
    ]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and the cache makes a new one for each word affordable.
    return Stemmer.Stemmer("english", 0).stemWord(word)


@lru_cache(maxsize=500)
def searchable(text: str) -> str:
    return f" {' '.join(tokens(text))} "


def phrase(text: str) -> str:
    """What to look for in searchable text. Spaces mark the ends of English words; Chinese has none."""
    joined = " ".join(tokens(text))
    return ("" if has_han(joined[:1]) else " ") + joined + ("" if has_han(joined[-1:]) else " ")


def query_terms(question: str) -> dict[str, float]:
    """Words, pairs of neighbouring words, and pairs of Chinese characters, each with its weight."""
    terms: dict[str, float] = {}
    previous = ""
    for token in tokens(question):
        if has_han(token):
            terms |= {token[start : start + 2]: 1.0 for start in range(max(len(token) - 1, 1))}
            previous = ""
            continue
        terms[f" {token} "] = 1.0
        if previous:
            terms[f" {previous} {token} "] = 0.5
        previous = token
    return terms
