"""How much of sales and purchases the largest customers and suppliers make up, which filings state in sentences."""

import re
from decimal import Decimal

from jarvis_assets.documents.document import Document
from jarvis_assets.documents.tables.folding import folded
from jarvis_assets.financials.records import Figure, Unit
from jarvis_assets.financials.statements import Setting

_PERCENT = r"(?P<share>\d{1,3}(?:\.\d{1,4})?)\s?(?:%|percent)"
_TOP_FIVE = r"(?:前\s?[五5]\s?[名大]|五大)"
_LARGEST = r"(?:最大|第一[大名])"
_OF_TOTAL = r"(?:(?!关联|[。%]).){0,60}?占(?:(?!关联|[。%\d]).){2,30}"
_STATEMENTS = {
    "top_five_customers_share": rf"{_TOP_FIVE}(?:[和及与、]{_LARGEST})?客户{_OF_TOTAL}{_PERCENT}",
    "top_five_suppliers_share": rf"{_TOP_FIVE}(?:[和及与、]{_LARGEST})?供应商{_OF_TOTAL}{_PERCENT}",
    "largest_customer_share": (
        rf"{_LARGEST}(?:[和及与、]{_TOP_FIVE})?客户{_OF_TOTAL}{_PERCENT}|"
        r"(?:[Oo]ne\scustomer|[Oo]ur\slargest\scustomer|[Aa]\ssingle\scustomer|and\sits\s(?:affiliates|subsidiaries))"
        r"(?:(?!\.\s)[^%]){0,80}?(?:accounted\sfor|represented)\s(?:approximately\s|about\s)?"
        r"(?P<english>\d{1,2}(?:\.\d)?)\s?(?:%|percent)\sof\s(?:[a-zA-Z']{1,12}\s){0,4}?(?:sales|revenues?)"
    ),
}
_PARTY = re.compile(rf"{_TOP_FIVE}|{_LARGEST}")
_CLAUSE_END = re.compile(r"[。;,(]")
_CUES = ("客户", "客戶", "供应商", "供應商", "accounted", "represented")
_NEGATED = re.compile(r"(?i)\b(?:no|not|any)\b[^.]*$")


def concentration_of(document: Document, setting: Setting) -> list[Figure]:
    calendar = setting.calendar
    if not calendar.months:
        return []
    found: dict[str, Figure] = {}
    for page in (page for page in document.pages if any(cue in page.text for cue in _CUES)):
        text = folded(page.text)
        for metric, statement in _STATEMENTS.items():
            for match in re.finditer(statement, text, re.S) if metric not in found else ():
                share, end = _share(text, match)
                if share is None or share > 100 or not _is_about(calendar.year_name, text, match):
                    continue
                found[metric] = Figure(
                    **setting.filing.at(page, match.start(), end),
                    **setting.period(calendar.period_end, calendar.months),
                    metric=metric,
                    value=share,
                    unit=Unit.PERCENT,
                    step=Decimal(1).scaleb(int(share.as_tuple().exponent)),
                    filed=setting.filing.filed,
                )
                break
    return list(found.values())


def _share(text: str, match: re.Match[str]) -> tuple[Decimal | None, int]:
    """The share and where it ends. After 分别, the shares stand in the order of the parties."""
    if "分别" not in match[0]:
        return Decimal(match["share"] or match["english"]), match.end()
    start = max(text.rfind(mark, 0, match.start()) for mark in "。;,") + 1
    parties = [party.start() for party in _PARTY.finditer(text, start, text.index("分别", match.start()))]
    stop = _CLAUSE_END.search(text, match.end())
    shares = list(re.compile(_PERCENT).finditer(text, match.start("share"), stop.start() if stop else len(text)))
    if len(shares) != len(parties) or match.start() not in parties:
        return None, match.end()
    own = shares[parties.index(match.start())]
    return Decimal(own["share"]), own.end()


def _is_about(year: int, text: str, match: re.Match[str]) -> bool:
    """An English sentence must be affirmative, and name this year or none."""
    if match["share"]:
        return True
    before = re.split(r"\.\s", text[max(0, match.start() - 200) : match.start()])[-1]
    after = re.split(r"\.\s|\.$", text[match.end() : match.end() + 200])[0]
    years = re.findall(r"\b20\d\d\b", before + match[0] + after)
    return not _NEGATED.search(before) and (not years or years[0] == str(year))
