"""Whose filing it is."""

import re
from collections import Counter

from jarvis_assets.documents.document import Document
from jarvis_assets.documents.tables.folding import folded

_CHINESE_NAME = r"[\u4e00-\u9fff()A-Z]{2,30}?(?:股份)?有限(?:责任)?公司"
_CHINESE_NAMES = (
    rf"(?:公司的?(?:法定)?中文名称|法定名称|编制单位|公司名称)[:\s|]{{1,4}}({_CHINESE_NAME})",
    r"^([A-Z][A-Za-z&.,' -]{2,60}|[\u4e00-\u9fff ]{4,40}司) ?\(「本 ?公 ?司",
    rf"^(?!\()({_CHINESE_NAME})",
)
_REGISTRANT = re.compile(
    r"^(?:\| )?([^\n]{2,80})\n[\s_]{0,200}\(?\s*Exact\s+name\s+of\s+(?:the\s+)?registrant", re.I | re.M
)
_LEGAL_FORM = (
    r"(?:(?i:Inc|Corp|Ltd)\b\.?|(?i:Corporation|Incorporated|Limited|plc|LLC|Aktiengesellschaft|Oyj|Berhad|Bancorp)\b"
    r"|(?:L\.P|N\.V|S\.A|S\.p\.A|Co|CO)\.|(?:AG|SE|ASA|AB|NV|SA|A/S|Company|COMPANY|Trust|REIT)\b)"
)
_ENGLISH_NAME = rf"((?:(?:[A-Z0-9]|[a-z]{{1,3}}[A-Z])[\w&.'()-]*,? (?:(?:&|of|and) )?){{1,6}}{_LEGAL_FORM})"
_OWN_NAME = {
    rf"(?:[Mm]embers|holders|owners|statements) of\s(?:the )?{_ENGLISH_NAME}": 2,
    rf"^(?:To )?{_ENGLISH_NAME}(?i:$| ?[(|]| annual)": 1,
    rf"^{_ENGLISH_NAME}(?i: and (?:its )?subsidiar"
    r"|\s+(?:unaudited |condensed |notes to |\| .*\n)*(?:consolidated|balance|statements))": 3,
}
_LEAD = re.compile(r"^\d+ (?=\w+ \w)|^.*(?i:holders|directors|members)(?: of)? ")
_SOMEONE_ELSE = re.compile(
    r"交易及结算所|联合交易所|证券交易所|会计师|注册成立|(?i:stock exchange|nominees|custod|registr|computershare"
    r"|^(?:the|parent|by|our) compan"
    r"|^(?:the )?(?:parent|group|holding|public limited|consolidated)\b|\b(?:kpmg|deloitte|ernst|pricewater|bdo))"
)


def company_of(document: Document, front: str, chinese: bool) -> str | None:
    if name := document.on_cover("EntityRegistrantName"):
        return name
    if chinese:
        names = (name for pattern in _CHINESE_NAMES for name in re.findall(pattern, front, re.M))
        return next((name.strip() for name in names if not _SOMEONE_ELSE.search(name)), None)
    cover = _REGISTRANT.search(front)
    # Some covers show the name as a logo, which leaves the file number above the caption.
    if cover and not re.search(r"(?i)commission|file n|transition|^[\W_]+$", cover[1]):
        return cover[1].strip(" |_")
    return _most_named(document)


def _most_named(document: Document) -> str | None:
    """The name that heads most pages, or that the directors and the auditor speak of."""
    votes: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for page in document.pages:
        text = folded(page.text)
        for pattern, weight in _OWN_NAME.items():
            for found in re.findall(pattern, text, re.M):
                if not _SOMEONE_ELSE.search(name := _LEAD.sub("", found)):
                    votes[name.lower()] += weight
                    spellings.setdefault(name.lower(), name)
    return next((spellings[name] for name, count in votes.most_common(1) if count > 2), None)
