"""The currency in which a filing says that it reports."""

import re
from collections import Counter

from jarvis_assets.documents.document import Document
from jarvis_assets.documents.tables.folding import folded
from jarvis_assets.documents.tables.headings import currency_of

DOLLARS = ("USD", "AUD", "CAD", "NZD", "SGD", "HKD", "TWD")
_NAMED = re.compile(
    r"(?:presented|expressed|stated|reported|prepared|amounts are) in ([^,;]{3,45})"
    r"|(?:presentation(?:al)?|reporting) currenc(?:y|ies)[^.,]{0,50}? (?:is|are) ([^,;]{3,30})"
    r"|\(in ((?:thousands|millions) of [^,;)]{3,25})"
)
_CUES = ("resented", "xpressed", "tated in", "eported in", "urrency", "mounts are", "ns of", "ds of")
_ELSEWHERE = re.compile(r"Corporations Act 2001|IFRS|International Financial Reporting|AASB|ASX|TSX|Canadian GAAP")
_AT_HOME = re.compile(r"(?i)\b(?:form\s(?:10-[KQ]|8-K)|section\s1[35])\b")
_US_RULES = re.compile(
    r"GAAP|accepted\sin\sthe\sUnited\sStates|[Ss]tockholders|FASB|NYSE|Nasdaq|I(?:nc|NC)\.|C(?:orp|ORP)\."
)
_COVER_CHARACTERS = 5000


def reporting_currency(document: Document) -> str | None:
    """A filer under US rules reports in US dollars unless it says otherwise. Nobody else's $ speaks for itself."""
    named: Counter[str] = Counter()
    for page in document.pages:
        text = " ".join(page.text.lower().split()) if any(cue in page.text for cue in _CUES) else ""
        named.update(filter(None, (currency_of("in " + folded("".join(said)), None) for said in _NAMED.findall(text))))
    front = "".join(page.text[:_COVER_CHARACTERS] for page in document.pages[:3])
    if _AT_HOME.search(front[:_COVER_CHARACTERS]) and not re.search("[24]0-F|6-K", front) and named.total() < 3:
        return "USD"
    if named:
        return named.most_common(1)[0][0]
    text = "".join(page.text for page in document.pages)
    return "USD" if "$" in text and len(_US_RULES.findall(text)) > 4 * len(_ELSEWHERE.findall(text)) else None


def bare_dollar(reporting: str | None) -> str | None:
    """What $ stands for. Beside euros or yen, it is the US dollar."""
    return reporting if reporting is None or reporting in DOLLARS else "USD"
