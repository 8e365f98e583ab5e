"""What the lines above a table say: its title, its unit and its currency."""

import re
from functools import lru_cache

from jarvis_assets.core.text import HAN
from jarvis_assets.documents.tables.amounts import POWERS
from jarvis_assets.documents.tables.headed import Scope, Statement, Title

_CHINESE_TITLE = re.compile(
    r"(?:.{2,24}有限公司)?(?:[\d一二三四五六七八九十(][\d一二三四五六七八九十、.()]{0,4})?(?:\d{4}年[\d半年度月日—-]{0,8})?(?:未经审[核计]|中期|简明){0,3}"
    r"(?P<scope>合并(?:[及和与](?:母?公司|银行))?|综合|母?公司|本公司|银行|本行)?(?:中期|简明|年初[到至]报告期末|(?P<quarter>本报告期))?"
    r"(?:(?P<balance>资产负债表|财务状况表)|(?P<cash_flow>现金流[量动]表)|(?P<income>(?:利润|损益|收益|全面收[益入]|损益[及与和]其他(?:全面|综合)收[益入])表))"
    r"(?:[(-]{1,2}[^()]{0,24}\)?){0,2}(?:截至|于)?(?:\d{4}年[\d半年月日度止六个—-]{0,14})?(?:(?:金额单位|单位|人民币|会[企合]|编制).{0,30})?"
)
_ENGLISH_TITLE = re.compile(
    r"(?P<balance>balancesheets?|statements?of(?:consolidated)?(?:financial)?(?:position|condition))"
    r"|(?P<cash_flow>statements?of(?:consolidated)?cashflows?|cashflows?statements?)"
    r"|(?P<income>statements?of(?:consolidated)?\(?(?:operations|income|earnings|loss|net|profit|(?:total)?comprehensive"
    r"|financialperformance)|(?:income|earnings|profit(?:and|or)loss)statements?|profitandlossaccounts?)"
)
_NOT_A_TITLE = re.compile(
    r"\b(?:see|following|our|we|in the|on the|to the|notes?|data|information|off|selected|summar\w+|location|line)\b",
    re.I,
)
_PARENT = re.compile(
    r"parent|companyonly|^[\d.]*(?:the)?company|ofthecompany|registrant|^separate|standalone|(?:un|non-)consolidated|\Wcompany\W*$"
)
_GROUP = re.compile(r"(?<!un)(?<!non-)consolidated|^[\d.]*(?:the)?group|\Wgroup\W*$")
NUMBERED = re.compile(r"\(?[\d一二三四五六七八九十]{1,3}[、)]|\d{1,2}\. ?[^\d\s]|note \d", re.I)
_SENTENCE = re.compile(r"。|□|√|☑|如下:?$|\.(?<=[a-z]{3}\.)(?:$| [A-Z][a-z]* [a-z]+ )")

_CHINESE_UNIT = re.compile(
    r"(?:单位[:均为是 ]{0,4}|^\(?|[(|] ?|以)(?:人民币|港币|美元)? ?(?P<a>十亿|百万|[千万亿])?[港美]?元(?![/每])"
    r"(?=[ )|列,为]|币种|人民币|$)"
    r"|(?:人民币|港币) ?(?P<b>十亿|百万|[千万亿])元(?=[ )|]|$)|(?<![\d ])(?P<c>百万|千)[港美]元| (?P<d>百万"
    r"|千)[港美]元 "
)
_CURRENCIES = {
    "CNY": r"人民币|\brmb|renminbi",
    "HKD": r"港[元币]|hk\$|hong kong dollars?",
    "AUD": r"\bau?\$|\$a\b|australian dollars?|澳元",
    "CAD": r"\b(?:c|ca|cdn|can)\$|\$ ?cdn|(?:canadian|cdn\.?) (?:dollars?|\$)",
    "NZD": r"nz\$|\$nz|new zealand dollars?",
    "SGD": r"(?<![\w.])s\$|singapore dollars?|新加坡元",
    "TWD": r"nt\$|(?:taiwan|\bnt) dollars?|新台币",
    "BRL": r"\br\$|\breais\b",
    "EUR": r"€|\beuros\b|\b(?:in|of) euro\b|\beuro(?= ?(?:[(')]|000|thou|mill|$))|欧元",
    "GBP": r"£|英镑|(?:in|of|pounds?) sterling|british pounds?",
    "JPY": r"\byen\b|日元",
    "CHF": r"swiss francs?",
    "SEK": r"swedish kron[ao]",
    "NOK": r"norwegian krone",
    "DKK": r"danish krone",
    "PLN": r"\bz[lł]oty",
    "ZAR": r"african rands?|\br ?(?:'000|million)|\brm rm\b",
    "INR": r"₹|indian rupees?",
    "KRW": r"₩|korean won|of won\b",
    "MYR": r"ringgit|\brm ?'000",
    "MXN": r"mexican pesos?",
    "ILS": r"\bnis\b|shekels?",
    "USD": r"美元|\bu\.?s\.? ?(?:\$|dollars?)|\$ ?us\b|united states dollars?",
}
_CODES = "|".join(_CURRENCIES).lower()
_CURRENCY = re.compile(
    "|".join(rf"(?P<{code}>{words}|\b[kmt]?{code.lower()}(?:[km]|mn)?\b)" for code, words in _CURRENCIES.items())
)
_MAY_NAME_ONE = re.compile(
    rf"[$£€₹₩币元镑]|{_CODES}|dollar|pound|sterling|yen|franc|kron|oty|rand|rupee|won|ringgit|peso|shekel|reais|renminbi"
    r"|\bnis|\br(?:m| ?'| mil)"
)
_DOLLAR = re.compile(r"\$|dollars")
_MONEY = rf"(?:[$€£¥₹]|\b(?:{_CODES}|rmb|euros?))"
_ENGLISH_UNIT = re.compile(
    r"(?P<shares>shares? (?:data |amounts )?(?:are |reflected |which )*in )?"
    r"(?<![\d.] )(?<![\d.])(?P<scale>thousand|million|billion)(?!s? of shares)"
    rf"|{_MONEY} ?\(?'?(?P<short>000|1[,. ]?000(?=\)|$)|k|m|m[mn]|mi[lo]l?|bn)(?:'?s)?(?![\w,]|\.\d)"
    rf"|\b(?P<prefix>[ktm])(?:(?:{_CODES})\b|[€$£])|(?<![\d,.])(?:'000|000'?s|\(000\))(?![\d,])"
)


def title_of(text: str) -> Title | None:
    if len(text) > 170:
        return None
    if HAN.search(text):
        match = "表" in text and _CHINESE_TITLE.fullmatch(re.sub(r"[\s|]|[A-Za-z][A-Za-z ,']*", "", text))
        if not match:
            return None
        named = match["scope"]
        scope = (Scope.CONSOLIDATED if named[:2] in ("合并", "综合") else Scope.PARENT) if named else None
        return Title(_statement(match), scope, bool(match["quarter"]))
    squeezed = "".join(text.split()).replace("|", "").lower()
    match = any(map(squeezed.__contains__, ("statement", "sheet", "account"))) and _ENGLISH_TITLE.search(squeezed)
    if not match or _NOT_A_TITLE.search(re.sub(r"\(.*", "", text)) or text[0].islower() or is_sentence(text):
        return None
    group, parent = _GROUP.search(squeezed), _PARENT.search(squeezed)
    both = group and parent and re.search("(?:and|&)(?:the)?(?:parent|company|consolidated|group)", squeezed)
    scope = Scope.PARENT if parent and not both else Scope.CONSOLIDATED if group else None
    return Title(_statement(match), scope)


def _statement(match: re.Match[str]) -> Statement:
    return "balance" if match["balance"] else "cash_flow" if match["cash_flow"] else "income"


def is_title(text: str) -> bool:
    """Whether the line is shaped like a title of any kind."""
    text = text.strip()
    if HAN.search(text):
        return len(text) < 45 and not re.search("[。,;]", text) and (len(text) < 25 or bool(NUMBERED.match(text)))
    return len(text) < 90 and not text[:1].islower() and len(re.findall(r" [a-z]{4}", text)) < 4


def is_sentence(text: str) -> bool:
    return bool(_SENTENCE.search(text))


@lru_cache(maxsize=2000)
def power_of(text: str) -> int | None:
    """The power of ten that a line such as 单位：万元 or "(in millions)" gives to the amounts below it."""
    if match := _CHINESE_UNIT.search(text):
        return POWERS.get(match["a"] or match["b"] or match["c"] or match["d"], 0)
    lowered = text.lower()
    # In prose, only a bracket speaks of the table: "as follows (in thousands):".
    scope = " ".join(re.findall(r"\([^()]*\)|in \w+ons:|in thousands:", lowered[-300:])) if len(text) > 170 else lowered
    scales = sorted(_ENGLISH_UNIT.finditer(scope), key=lambda match: _counts_shares(match, scope))
    if not scales or _counts_shares(scales[0], scope):
        return None
    letter = (scales[0]["short"] or scales[0]["prefix"] or "k")[0]
    return POWERS.get(scales[0]["scale"]) or {"m": 6, "b": 9}.get(letter, 3)


def _counts_shares(match: re.Match[str], text: str) -> bool:
    return bool(match["shares"]) and not text[: match.start()].endswith(("and ", "& "))


def currency_of(text: str, dollar: str | None = "USD") -> str | None:
    """`dollar` is what a bare $ stands for. Beside another currency, US dollars are a translation."""
    named = {code for line in text.split("\n") for code in _currencies_in(line)}
    return next((code for code in _CURRENCIES if code in named), dollar if _DOLLAR.search(text.lower()) else None)


@lru_cache(maxsize=2000)
def _currencies_in(line: str) -> tuple[str | None, ...]:
    lowered = line.lower()
    return tuple(match.lastgroup for match in _CURRENCY.finditer(lowered)) if _MAY_NAME_ONE.search(lowered) else ()
