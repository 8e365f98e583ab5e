"""Which metric a row's caption names."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from jarvis_assets.core.text import HAN
from jarvis_assets.documents.blocks import Row
from jarvis_assets.financials.metrics import catalogue

LONGEST_CAPTION = 220
_RESULT = r"earnings|loss(?:es)?|profits?|income|deficit|equity|亏损|溢利|盈利|利润"
# Brackets hold notes, units and the opposite sign's wording, except these, which change or complete the meaning.
_KEPT_BRACKET = re.compile(
    rf"[\s/]*(?:{_RESULT})[\s/]*|.*(?:扣除|扣非|non-gaap|adjusted).*|(?:benefit|provision|expense|increase|decrease)s?"
)
_BRACKET = re.compile(r"\(([^()]*)(?:\)|$)")
_TRANSLATION = re.compile(r"\([A-Za-z &]+\)")
_NUMBERING = re.compile(
    r"^(?:[一二三四五六七八九十]{1,2}[、.]|\d{1,2}[、.](?!\d)|\d{1,3} \||[ivx]{1,4}\.\s)?\s*"
    r"(?:(?:其中|[加减]|less|add|plus)\s*:\s*)*"
)
_NOTE_REFERENCE = re.compile(
    r"(?:\s(?:附注)?[一二三四五六七八九十]{1,3}[、.\s(][\d一二三四五六七八九十、.()\s,/-]*|[\s|][\d、.,\s|]{1,20}"
    r"|(?:[\s,&/]+(?:notes? |[a-z]\.?)?\d{1,2}(?:\.\d\d?){0,2}[a-z]?){1,6}[\s,]*|\s*\|[^|]*元[^|]*|\[[^]]*\]"
    r"|[-—–]+\s*notes? \d.*|注\d?|\*+)$"
)
_MAY_REFER = re.compile(r"[\d|*\]注一二三四五六七八九十]")
_SAME_WORDS = (
    (r"earnings|loss(?:es)?|profits?|results?", "income"),
    (r"(?:gain)?income(?:(?:or)?income|gain(?=for|after|before|per|$))+|gainincome", "income"),
    (r"(?:equity|share|stock|unit|security)?holders?|(?:equity|share)?owners?|members?", "shareholders"),
    (r"(?:equity|deficit)(?:equity|deficit)", "equity"),
    (r"(revenue|expense|cost|interest|provision)s", r"\1"),
    (r"taxes|taxation", "tax"),
    (r"(?:净?(?:亏损|溢利|盈利|利润)){2}", lambda match: "净利润" if "净" in match[0] else "利润"),
    (r"亏损|溢利|盈利", "利润"),
    (r"所有者|拥有人|(?:权益|股权|股份)持有[人者]|权益股东", "股东"),
    (r"的", ""),
)
_SAME = [(re.compile(pattern), word, pattern.isascii()) for pattern, word in _SAME_WORDS]
_LOSS = re.compile(r"loss|used (?:in|for|by)|outflow|absorbed|亏损|所用|使用|动用")
_GAIN = re.compile(
    r"income|earnings|profit|gain|provided|inflow|(?<!outflow )(?<!outflows )from (?!operations|continuing)"
    r"|generated|利润|溢利|盈利|所得|产生"
)


@dataclass(frozen=True)
class Match:
    metric: str
    rank: int
    """0 for the metric's most preferred caption."""


@lru_cache(maxsize=20_000)
def cleaned(caption: str) -> str:
    """Lower case, no spaces, numbering, notes or punctuation, and one word for profit and loss."""
    text = _NUMBERING.sub("", caption.lower().replace("&", "and").strip(" |"))
    text = _BRACKET.sub(
        lambda match: f" {match[1]} " if _KEPT_BRACKET.fullmatch(match[1]) else " ", _without_note(text)
    )
    text = "".join(filter(str.isalnum, _without_note(text.rstrip()))).rstrip("0123456789¹²³⁴⁵")
    for pattern, word, english in _SAME:
        if (english or not text.isascii()) and pattern.search(text):
            text = pattern.sub(word, text)
    return text


def _without_note(text: str) -> str:
    return _NOTE_REFERENCE.sub("", text) if _MAY_REFER.search(text) else text


@lru_cache(maxsize=20_000)
def metric_named(caption: str) -> Match | None:
    if not caption or len(caption) > LONGEST_CAPTION:
        return None
    text = cleaned(caption)
    # Hong Kong's reports print each caption in both languages.
    spellings = [text, "".join(HAN.findall(text)), re.sub("[^a-z]", "", text)] if _is_bilingual(text) else [text]
    for spelling in filter(None, spellings):
        labels, patterns, matches = _vocabulary(bool(re.search("[a-z]", spelling)))
        if spelling in labels:
            return labels[spelling]
        if found := patterns.fullmatch(spelling):
            return matches[str(found.lastgroup)]
    return None


def full_caption(row: Row) -> tuple[str, int]:
    """A row's caption with the line before it, if it plainly starts there, and its offset."""
    caption, start = row.caption, row.start
    for line in reversed(row.above[-4:]):
        opens = not caption or caption[0].islower() or caption.count(")") > caption.count("(")
        opens = opens or bool(HAN.search(line.text) and _TRANSLATION.fullmatch(caption.strip()))
        wraps = HAN.match(caption) and len(HAN.findall(line.text)) >= 8 and len(caption) <= len(line.text)
        if line.page is not row.page or line.text.endswith((":", "。", ".")) or not (opens or wraps):
            break
        caption, start = f"{line.text}{'' if HAN.search(line.text) else ' '}{caption}", line.start
    return caption, start


def _is_bilingual(text: str) -> bool:
    return bool(HAN.search(text) and re.search("[a-z]{4}", text))


def speaks_only_of_loss(caption: str) -> bool:
    """ "Net loss" or "cash used in", under which some filers print a positive number."""
    lowered = caption.lower().replace("income tax", "").replace("comprehensive income", "")
    return bool(_LOSS.search(lowered)) and not _GAIN.search(lowered)


@cache
def _vocabulary(english: bool) -> tuple[dict[str, Match], re.Pattern[str], dict[str, Match]]:
    """Most of it is English, which a caption without Latin letters is spared."""
    labels: dict[str, Match] = {}
    patterns: list[tuple[str, Match]] = []
    for name, metric in catalogue().metrics.items():
        for rank, label in enumerate(metric.labels):
            if english or not label.isascii():
                labels.setdefault(cleaned(label), Match(name, rank))
        patterns += [(pattern, Match(name, rank)) for rank, pattern in enumerate(metric.patterns, len(metric.labels))]
    patterns = [each for each in patterns if english or not each[0].isascii()]
    joined = "|".join(f"(?P<p{number}>{pattern.replace(' ', '')})" for number, (pattern, _) in enumerate(patterns))
    return labels, re.compile(joined), {f"p{number}": match for number, (_, match) in enumerate(patterns)}
