"""Requirements that contradict themselves, cannot be met in time, or are missing."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from jarvis_assets.core.grouping import grouped
from jarvis_assets.tender.facts.readings import displayed
from jarvis_assets.tender.finders.evidence import absence, hit, require_type, sole
from jarvis_assets.tender.hits import Hit
from jarvis_assets.tender.item_lists import required_credentials, specified_items
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import Found, Lines, says
from jarvis_assets.tender.review_records import Section
from jarvis_assets.tender.tender import Tender
from jarvis_assets.tender.wording import facts_file

_NEEDS = (Section.TECHNICAL, Section.COMMERCIAL)
_AT_LEAST = "≥|>=|不[得能应]?(?:低于|小于|少于)"
_AT_MOST = "≤|<=|不[得能应]?(?:高于|大于|超过|多于)"
_MEASURE = (
    r"(?P<{0}>\d{{1,7}}(?:\.\d{{1,4}})?)(?P<{0}_unit>[A-Za-z%℃°]{{1,4}}+"
    r"|[毫厘]?米|[年天人个台升吨克]|公斤|小时|分钟)(?![/*×x\d])"
)
_TEST = "盐雾|老化|耐候|腐蚀|耐湿热|氙灯|紫外|试验|连续通电"
_NOT_A_TEST = "寿命|MTBF|无故障(?:时间|工作|运行)|待机|续航|存储|录像|培训|学时|保存|响应"


def conflicting_ranges(tender: Tender, library: Library) -> Iterator[Hit]:
    needs = tender.lines.within(*_NEEDS)
    low, high = _MEASURE.format("low"), _MEASURE.format("high")
    joined = ",?[且并]且?"
    for pattern in (
        f"(?:{_AT_LEAST}){low}{joined}(?:{_AT_MOST}){high}",
        f"(?:{_AT_MOST}){high}{joined}(?:{_AT_LEAST}){low}",
    ):
        for found in needs.find("且≤ 且不 且≥ 且<= 且>= 并不", pattern):
            if found["low_unit"] == found["high_unit"] and Decimal(found["low"]) > Decimal(found["high"]):
                yield hit(found)
    for rows in specified_items(tender.lines).values():
        yield from _crossed_bounds(Lines(rows))


def long_tests(tender: Tender, library: Library) -> Iterator[Hit]:
    """A report cannot be had in time if its test takes most of the bidding period."""
    if not tender.lines.having("检测报告 检验报告 测试报告 试验报告"):
        return
    issued, deadline = (sole(tender, name, None) for name in ("issued_on", "bid_deadline"))
    bar = facts_file().bars["long_test_hours"]
    if issued and issued.day and deadline and deadline.day:
        bar = max(bar, Decimal((deadline.day - issued.day).days * 12))
    hours = r"(?<![\d.A-Za-z*×/-])(?P<hours>\d{3,4}) ?(?:[hH](?![A-Za-z])|小时)"
    tests = [
        found
        for found in tender.lines.within(*_NEEDS, Section.SCORING).find("h H 小时", hours)
        if int(found["hours"]) >= bar
        and says(_TEST, near := found.before[-50:] + found.after[:20])
        and not says(_NOT_A_TEST, near[-45:])
    ]
    if tests:
        longest = max(tests, key=lambda found: int(found["hours"]))
        places = [longest, *(found for found in tests if found is not longest)]
        time = displayed(Decimal(longest["hours"]), "hour")
        yield replace(hit(longest, hours=time), citations=tuple(found.cite_phrase(12) for found in places))


def no_core_product(tender: Tender, library: Library) -> Iterator[Hit]:
    require_type(tender, "goods")
    # The general rule on bids of one brand mentions core products without naming one.
    names_one = any(not says("同一?品牌|品牌相同|非单一产品", line.text) for line in tender.lines.having("核心产品"))
    items = specified_items(tender.lines)
    products = Counter(lot for lot, name in items if not says("服务|安装|调试|费|项目|改造|拆除", name))
    # One product in each of several lots needs no core product.
    if max(products.values(), default=0) > 1 and not names_one and not tender.facts_named("core_product"):
        yield absence(tender, (*_NEEDS, Section.NOTICE, Section.INSTRUCTIONS))


def no_acceptance_standard(tender: Tender, library: Library) -> Iterator[Hit]:
    standard = (
        r"验收(?:标准|要求|方[案式法]|条件|程序|依据|办法|内容)|关于验收|履约验收|考核(?:标准|办法|细则|方案)"
        r"|验收(?:[及与和、]\w{2,6})?[:|]"
        r"|(?:按|依据|根据|符合)[^。]{0,60}验收|验收[^。]{0,40}(?:标准|规范|为准)"
    )
    if not any(tender.lines.outside(Section.SCORING).find("验收 考核", standard)):
        yield absence(tender, (*_NEEDS, Section.CONTRACT))


def no_technical_standard(tender: Tender, library: Library) -> Iterator[Hit]:
    require_type(tender, "goods", "mixed")
    standard = r"[A-Z]{2,3}/T|GB|ISO|IEC|(?:国家|行业|地方|强制性?|技术|质量|执行)[^,。;]{0,10}(?:标准|规范)|国标"
    if not any(tender.lines.within(*_NEEDS, Section.CONTRACT).find("标准 规范 国标 GB /T ISO IEC", standard)):
        yield absence(tender, (*_NEEDS, Section.CONTRACT))


def catch_all_qualification(tender: Tender, library: Library) -> Iterator[Hit]:
    """The law's own six conditions end with the same words, so only the special conditions are looked at."""
    pattern = (
        r"特[定殊](?:的)?资格(?:要求|条件)[:|]{1,2}[^。;\n]{0,12}"
        r"(?:法律、?(?:行政)?法规|国家)[^,。;\n]{0,8}(?:其他|相关|相应)(?:条件|资质|资格)"
    )
    if not any(required_credentials(tender.lines)):
        yield from map(hit, tender.lines.find("特定 特殊", pattern))


def _crossed_bounds(item: Lines) -> Iterator[Hit]:
    """One item's parameter with a minimum above its maximum."""
    if not item.having("≤ <= 高于 大于 超过 多于"):
        return

    def bounds(words: str, signs: str) -> dict[tuple[str, str], list[Found]]:
        pattern = rf"(?<![^\W\d])(?P<name>[^\W\d]{{2,10}}?):?(?:应|须)?(?:{signs}){_MEASURE.format('value')}"
        return grouped(item.find(words, pattern), lambda found: (found["name"], found["value_unit"]))

    minima, maxima = bounds("≥ >= 低于 小于 少于", _AT_LEAST), bounds("≤ <= 高于 大于 超过 多于", _AT_MOST)
    for name in sorted(minima.keys() & maxima.keys()):
        # A name with several bounds belongs to several parts of the item.
        (low, *more_low), (high, *more_high) = minima[name], maxima[name]
        if not more_low and not more_high and Decimal(low["value"]) > Decimal(high["value"]):
            yield hit(low, high)
