"""A mark is one place where a tender gives something points. Tables and prose are both read into marks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from jarvis_assets.core.quantities import whole_number
from jarvis_assets.tender.lines import Found, Line, compiled, says

FULL_MARKS = Decimal(100)
LONGEST_NAME = 40
SHORT_NAME = 20
FIGURE = r"(?<![\d.])\d{1,3}(?:\.\d{1,4})?"
PRICE, BONUS = "价格", "加分"

_SERIAL = (
    r"(?P<open>[(第]?)(?:(?P<arabic>\d{1,2}(?:\.\d{1,2}){0,3})(?![\d分%])"
    r"|(?P<chinese>[一二三四五六七八九十]{1,2})(?=[)、.]|部分|$)|(?P<circled>[①-⑳])|(?P<letter>[A-Ha-h])(?=[).、]|$))"
    r"(?P<close>\)|部分|)[、.:]?"
)
_WEIGHT = rf"权[重值](?:系数|比例)?[为:]?(?P<points>{FIGURE})%?"
_BRACKETED = (
    r"[(\[](?![^()]{0,6}[每扣减])(?:[A-Z]\d=)?[^()\d]{0,8}(?:\d{1,2}分?[-~—至])?"
    rf"(?P<points>{FIGURE})[分%](?!钟)[^()]{{0,12}}[)\]]"
)
_TRAILING = (
    r"[:,…-]*(?:满分|总分|分值|共计?|最高|占){0,2}[为:]?(?:0[-~—至])?"
    rf"(?<![得加扣减])(?P<points>{FIGURE})(?P<unit>[分%])(?=$|[:。;,(\n])"
)
_GRADE = r"^第?[一二三四五]档|^(?:优秀?|良好?|中等?|较?[好差]|一般|不?合格)$"
_MOST = rf"(?:最高|最多|满分|共计?|总分|分值)(?:不超过|累计|可|得|加|计|分|值|为|:){{0,4}}({FIGURE})分"
_STEM = "技术|商务|资信|服务|综合实力|综合|诚信|信用|其[他它]|客观|主观|详细|施工组织设计|项目管理机构"
_SUFFIX = (
    r"(?:部分|评[分审价标]|得分|分值?|标准?|细则|办法|表|项目?|因素|文件|情况|需求|指标|权[重值]|的|计算|\([^()]*\))"
)
_PRICE = r"(?:价格|报价|投标总?价|评[标审]价|总价|经济|下浮率|折扣率?|费率)"
_OF_THE_BID = "(?:投标人?|供应商|磋商|谈判|响应|应答|[比参]选|竞标|最[后终]|有效|不?含税|项目|商务|总)"


class Serial(NamedTuple):
    style: str
    """Alike for 1 and 2, and unlike for 1, 1.1, (1) and 一."""
    number: int


class Title(NamedTuple):
    name: str
    figures: tuple[Decimal, ...]
    end: int


@dataclass(eq=False)
class Mark:
    name: str
    figures: tuple[Decimal, ...]
    """What its points may be, the likeliest first. Empty for a title that gives none."""
    found: Found
    serial: Serial | None = None
    column: int | None = None
    """Where its name stands. None in prose."""
    heads: bool = True
    """Whether it is written as a title over other marks, rather than beside criteria of its own."""
    guessed: bool = False
    """Whether its figures were gathered from its criteria."""
    criteria: list[Line] = field(default_factory=list)
    reach: int = -1
    """The position of the last row that its cell spans."""

    @property
    def position(self) -> int:
        return self.found.line.chunk.position

    @property
    def lot(self) -> str | None:
        return self.found.line.lot

    @property
    def block(self) -> tuple[str, int | None]:
        """Its table, or else the prose of its file."""
        return self.found.line.chunk.source_id, self.found.line.chunk.table

    @property
    def is_paged(self) -> bool:
        """Whether its table was rebuilt from a page, rather than read from a file that knows its cells."""
        return self.found.line.chunk.page is not None

    @cached_property
    def topics(self) -> frozenset[str]:
        """An item that is marked by a price formula is about price, whatever its name."""
        formulas = [line.text for line in self.criteria if is_price_formula(line.text)]
        if self.heads and formulas:
            # The paragraphs after a title may have gone on to another subject.
            formulas = [
                text for text in formulas for figure in self.figures if says(rf"(?:[×*]|满分){figure}(?!\d)", text)
            ]
        return frozenset([PRICE]) if formulas else topics_of(self.name)

    @property
    def is_price(self) -> bool:
        return PRICE in self.topics

    @property
    def is_part(self) -> bool:
        return self.heads and bool(self.topics)

    @property
    def is_total(self) -> bool:
        return says(r"^\w{0,6}(?:合计|总计|小计)|^(?:评[标审分]|综合)?(?:总得?分|满分|共计)值?$", self.name)

    def spans(self, other: "Mark") -> bool:
        return self.block == other.block and self.position <= other.position <= self.reach

    def follows(self, other: "Mark") -> bool:
        """Whether it bears the next number of the same list."""
        return other.serial is not None and self.serial == (other.serial.style, other.serial.number + 1)


def topics_of(name: str) -> frozenset[str]:
    """What a part such as 商务技术部分 covers. Empty for a name that is no part's."""
    if compiled(rf"{_OF_THE_BID}*{_PRICE}+{_SUFFIX}*").fullmatch(name):
        return frozenset([PRICE])
    if says(r"^\w{0,6}(?:加分|附加分)", name):
        return frozenset([BONUS])
    stems = compiled(rf"((?:(?:{_STEM})(?:部分)?[与及和、/]?)+){_SUFFIX}*").fullmatch(name)
    return frozenset(compiled(_STEM).findall(stems[1])) if stems else frozenset()


def is_price_formula(text: str) -> bool:
    formula = r"基准价?\)?[/÷]|[/÷]\(?\w{0,4}基准价|(?:最低|平均)[^。]{0,24}为\w{0,4}基准价"
    return "基准" in text and "价" in text and says(formula, text)


def numbered(text: str) -> tuple[Serial | None, str]:
    """The number that opens a text, and the rest."""
    if not (found := compiled(_SERIAL).match(text)):
        return None, text
    if found["arabic"]:
        *above, last = found["arabic"].split(".")
        style, number = ".".join([*above, "1"]), int(last)
    elif found["chinese"]:
        style, number = "一", whole_number(found["chinese"])
    else:
        style = "①" if found["circled"] else "A" if found["letter"].isupper() else "a"
        number = ord(found["circled"] or found["letter"]) - ord(style) + 1
    return Serial(found["open"] + style + found["close"], number), text[found.end() :]


def is_name(text: str, longest: int = LONGEST_NAME) -> bool:
    return len(text) <= longest and says(r"[^\W\d]", text) and not says(r"[得加扣]\d|\d分|[。;=]", text)


def shortened(text: str) -> str:
    """A name for what is described at length: its first phrase."""
    if len(text) <= LONGEST_NAME and not says("[。;\n]", text):
        return text
    phrase = compiled(r"(?<=.{6})[,。;:(\n]").split(text.replace("\n", ""), maxsplit=1)[0]
    return phrase if len(phrase) <= LONGEST_NAME else phrase[:LONGEST_NAME] + "…"


def titled(text: str, longest: int = LONGEST_NAME) -> Title | None:
    """What a text opens with, if that is a name and its points, such as 业绩(6分) or 业绩:6分."""
    opening = text[: longest + LONGEST_NAME]
    if not says("[分%权]", opening):
        return None
    bracketed, trailing, weight = (compiled(each).search(opening) for each in (_BRACKETED, _TRAILING, _WEIGHT))
    if not (first := min(filter(None, (bracketed, trailing, weight)), key=lambda each: each.start(), default=None)):
        return None
    name = opening[: first.start()].replace("\n", "").strip(":,(、")
    if not is_name(name, longest) or says(f":.{{8}}|(?:[得加扣减为]|[的者,]计)$|每|不[低少]于|{_GRADE}", name):
        return None
    # Without brackets, only a short name is told from a sentence that ends in its award.
    is_sentence = len(name) > SHORT_NAME or says("[,的]|^根据|进行|者$", name)
    if first is trailing and not topics_of(name) and (is_sentence or first["unit"] == "%"):
        return None
    # A part that is marked out of 100 counts by its weight.
    points = weight if weight and Decimal(first["points"]) == FULL_MARKS else first
    return Title(shortened(name), (Decimal(points["points"]),), first.end())


def figures_in(criteria: Sequence[Line]) -> tuple[Decimal, ...]:
    """What an item may be worth, by its criteria alone."""
    overall = [each for line in criteria for each in _figures(rf"[本此该]项\w{{0,4}}?{_MOST}", line.text[line.own :])]
    return tuple(dict.fromkeys([*(overall if len(overall) == 1 else []), *sums_in(criteria)]))


def sums_in(criteria: Sequence[Line]) -> tuple[Decimal, ...]:
    """What criteria award at most, if their clauses add up or are grades of one scale."""
    text = "\n".join(line.text[line.own :] for line in criteria)
    if "分" not in text:
        return ()
    award = rf"(?:[得加计]满?分?|\()(?:{FIGURE}分?[-~—至])?({FIGURE})分"
    clauses = compiled(r"(?:\n|(?<=[。;]))(?=\(?\d{1,2}[)、.](?!\d)|[①-⑳])").split(text)
    worth = [max(found) for clause in clauses if (found := _figures(_MOST, clause) or _figures(award, clause))]
    stated = _figures(_MOST, text) or _figures(rf"\(({FIGURE})分\)", text)
    sums = [sum(each, Decimal(0)) for each in (worth, stated, _figures(award, text)) if each]
    return tuple(dict.fromkeys([*sums[:1], *sorted(worth)[-1:], *sums[1:]]))


def _figures(pattern: str, text: str) -> list[Decimal]:
    return [Decimal(figure) for figure in compiled(pattern).findall(text)]
