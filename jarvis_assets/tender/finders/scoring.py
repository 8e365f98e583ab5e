"""Faults in the structure of the scoring table."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from jarvis_assets.tender.facts.readings import displayed
from jarvis_assets.tender.finders.evidence import hit, require_whole, word_of
from jarvis_assets.tender.hits import Hit, NotApplicable, NotEvaluable
from jarvis_assets.tender.item_lists import required_credentials
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import Found, Lines, compiled, says
from jarvis_assets.tender.review_records import Section
from jarvis_assets.tender.scoring_table import Factor, Scheme, numbered_in_order
from jarvis_assets.tender.tender import Tender
from jarvis_assets.tender.wording import facts_file, worded

FULL_MARKS = 100
# A total further from full marks than this is more likely a table that was only partly rebuilt.
LIKELY_SLIP = 15
_PART = (
    r"(?P<name>价格|报价|技术|商务|服务|资信|诚信|综合实力|其他)"
    r"(?:部分|评审|因素|得?分值?|权重|标){0,3}[:为占(]{0,2}(?P<points>\d{1,2}(?:\.\d)?)[分%]"
)
_BAND = (
    r"(?<![\d.])(?P<low>\d{1,5})(?P<unit>[年人个名台项辆次]|万元)?[-~至到](?P<high>\d{1,5})"
    r"(?P<measure>[年人个名台项辆次]|万元|小时)[^\d。;\n含]{0,8}得(?P<points>\d{1,3}(?:\.\d)?)分"
)
_NEEDS = {
    "样品": "样品 样板 样件",
    "演示": "演示",
    "培训": "培训",
    "售后": "售后 保修 质保 维修",
    "驻场": "驻场 驻点 常驻",
}


def sums(tender: Tender, library: Library) -> list[Hit]:
    hits = [*_stated_parts(tender.lines)] or [*_titled_parts(tender)]
    for scheme in tender.schemes:
        hits += [*_parts(scheme), *_total(scheme), *_maxima(scheme)]
    if not hits and not any(scheme.total == FULL_MARKS for scheme in _schemes(tender)):
        raise NotEvaluable(worded("table_not_rebuilt"))
    return hits


def bands(tender: Tender, library: Library) -> Iterator[Hit]:
    found = list(tender.lines.within(Section.SCORING).find("得", _BAND))
    for pair in pairwise(found):
        lower, upper = sorted(pair, key=lambda band: int(band["low"]))
        if lower.line is not upper.line or lower["measure"] != upper["measure"] or lower["low"] == upper["low"]:
            continue
        step = int(upper["low"]) - int(lower["high"])
        # A shared end is often settled by a note such as "含本数".
        overlaps = step < 0 or (step == 0 and "含" not in lower.nearby)
        if overlaps or step > 1 or lower["points"] == upper["points"]:
            yield hit(*pair, fault=worded("bands_overlap" if overlaps else "bands_gap" if step > 1 else "bands_equal"))


def heavy_certificates(tender: Tender, library: Library) -> Iterator[Hit]:
    for scheme in _schemes(tender):
        paper = [
            factor
            for factor in scheme.leaves
            if says("认证|证书|资质|荣誉|获奖|奖项|信用等级", factor.name)
            and not says("人员|团队|负责人|经理|节能|环保|业绩", factor.name)
        ]
        if _sum(paper) >= facts_file().bars["certificate_points"] and scheme.total <= FULL_MARKS + LIKELY_SLIP:
            formula = _addition(paper)
            yield hit(*(factor.found for factor in paper), formula=formula, sum=formula)


def qualification_scored(tender: Tender, library: Library) -> Iterator[Hit]:
    scoring = tender.lines.within(Section.SCORING)
    for required in required_credentials(tender.lines):
        name = required["name"]
        for scored in scoring.find(name, name):
            other_lot = None not in (scored.line.lot, required.line.lot) and scored.line.lot != required.line.lot
            if (
                not other_lot
                and says(r"^[^。]{0,40}?(?<!不)[得加计](?:\d|满分)", scored.after)
                and "业绩" not in scored.after
            ):
                # A higher grade than the threshold, or a certificate of the staff, is not the same condition.
                differs = says("级|人员|负责人|经理|制造商|厂家", scored.sentence + required.sentence)
                differs |= not says(r"^(?:证?书)?[》”]?(?:复印件|扫描件)?[的者]?,?可?[得加计]", scored.after)
                yield hit(scored, required, doubts=[worded("maybe_other_grade") if differs else None], name=name)


def scored_but_not_required(tender: Tender, library: Library) -> Iterator[Hit]:
    require_whole(tender)
    needs = tender.lines.outside(Section.SCORING)
    for factor in (leaf for scheme in _schemes(tender) for leaf in scheme.leaves):
        for topic, words in _NEEDS.items():
            if topic in factor.name and not needs.having(words):
                yield hit(factor.found, topic=topic)


def samples_without_standard(tender: Tender, library: Library) -> Iterator[Hit]:
    demand = (
        r"(?:投标人|供应商)[^,。;\n]{0,12}(?<![无不])(?:须|应|需要?)"
        r"[^,。;\n]{0,14}(?:提供|提交|递交)[^,。;\n]{0,10}样品"
    )
    demands = [
        found
        for found in tender.lines.outside(Section.CONTRACT).find("样品", demand)
        if not says("中标|成交|如|若|检测报告|验收", found.sentence)
    ]
    judged = r"样品[^。]{0,30}(?:评审|评分|评判|评定)|(?:评审|评分)[^。]{0,12}样品"
    if (
        demands
        and not tender.lines.within(Section.SCORING).having("样品")
        and not any(tender.lines.find("样品", judged))
    ):
        if not tender.schemes:
            require_whole(tender)
        yield hit(*demands)


def _schemes(tender: Tender) -> list[Scheme]:
    if tender.schemes:
        return tender.schemes
    if word_of(tender, "evaluation_method") == "lowest_price":
        raise NotApplicable(worded("price_not_weighted"))
    raise NotEvaluable(worded("table_not_rebuilt"))


def _sum(factors: list[Factor]) -> Decimal:
    return sum((factor.points for factor in factors), Decimal(0))


def _addition(factors: list[Factor]) -> str:
    return f"{' + '.join(displayed(factor.points, None) for factor in factors)} = {displayed(_sum(factors), 'point')}"


def _is_certain(scheme: Scheme, factors: list[Factor]) -> bool:
    """Whether the table's own numbering shows that every row was counted, and none twice."""
    return scheme.whole and scheme.tables == 1 and numbered_in_order(factors)


def _mismatch(scheme: Scheme, factors: list[Factor], whole: Factor | None) -> Hit:
    expected = displayed(whole.points if whole else Decimal(FULL_MARKS), "point")
    name = whole.name if whole else worded("full_marks")
    return hit(
        *(factor.found for factor in ([whole] if whole else []) + factors),
        formula=f"{_addition(factors)} ≠ {expected}",
        doubts=[None if _is_certain(scheme, factors) else worded("rows_may_be_missing")],
        fault=worded("does_not_add_up", name=name, expected=expected, sum=_addition(factors)),
    )


def _parts(scheme: Scheme) -> Iterator[Hit]:
    for part in scheme.factors:
        # A part may be marked out of 100 and then weighted.
        slip = abs(_sum(part.parts) - part.points)
        if part.parts and scheme.whole and _sum(part.parts) != FULL_MARKS and 0 < slip <= LIKELY_SLIP:
            yield _mismatch(scheme, part.parts, part)


def _total(scheme: Scheme) -> Iterator[Hit]:
    expected = scheme.stated_total.points if scheme.stated_total else FULL_MARKS
    is_complete = scheme.stated_total or (scheme.price and len(scheme.factors) > 1)
    bonus = _sum([factor for factor in scheme.factors if says("加分|附加|政策|优先采购|节能", factor.name)])
    adds_up = FULL_MARKS in (scheme.total, scheme.total - bonus)
    slip = LIKELY_SLIP * (2 if _is_certain(scheme, scheme.factors) and scheme.total > expected else 1)
    if is_complete and scheme.whole and not adds_up and 0 < abs(scheme.total - expected) <= slip:
        yield _mismatch(scheme, scheme.factors, scheme.stated_total)


def _maxima(scheme: Scheme) -> Iterator[Hit]:
    """A factor whose own wording gives another maximum than its column does."""
    for factor in scheme.leaves:
        row = Lines([factor.found.line.row()])
        maxima = list(
            row.find(
                "本项 此项", r"[本此]项(?:累计)?(?:最高|最多|满分)(?:得分|可?得|分)?为?(?P<points>\d{1,2}(?:\.\d)?)分"
            )
        )
        if len(maxima) == 1 and Decimal(maxima[0]["points"]) != factor.points and "100" not in row.all[0].text:
            points = {"expected": displayed(factor.points, "point"), "written": maxima[0]["points"]}
            fault = worded("other_maximum", name=factor.name, **points)
            yield hit(
                maxima[0],
                factor.found,
                formula=" ≠ ".join(points.values()),
                doubts=[worded("maybe_converted")],
                fault=fault,
            )


def _stated_parts(lines: Lines) -> Iterator[Hit]:
    """A sentence that shares out the marks, such as 价格30分，技术50分，商务15分."""
    for line in lines.outside(Section.CONTRACT, Section.TECHNICAL).having("价格 报价"):
        if "技术" not in line.text or "商务" not in line.text:
            continue
        parts = [
            Factor(match["name"], Decimal(match["points"]), Found(line, match))
            for match in compiled(_PART).finditer(line.text)
        ]
        names = [part.name for part in parts]
        all_counted = len(compiled(r"(?<!100)(?<=\d)[分%]").findall(line.text)) == len(parts) == len(set(names)) >= 3
        if all_counted and 0 < abs(_sum(parts) - FULL_MARKS) <= LIKELY_SLIP:
            yield _mismatch(Scheme(line.lot), parts, None)


def _titled_parts(tender: Tender) -> Iterator[Hit]:
    """Scoring written as prose, under titles such as 一、价格分（30分）."""
    by_lot: dict[str | None, list[Factor]] = defaultdict(list)
    for line in [] if tender.schemes else tender.lines.within(Section.SCORING).having("分"):
        if title := compiled(rf"[\W\d一二三四五六]{{0,5}}(?:投标)?{_PART}").match(line.text, line.own):
            by_lot[line.lot].append(Factor(title["name"], Decimal(title["points"]), Found(line, title)))
    for lot, parts in by_lot.items():
        names = {part.name for part in parts}
        if (
            len(names) == len(parts) >= 3
            and names & {"价格", "报价"}
            and 0 < abs(_sum(parts) - FULL_MARKS) <= LIKELY_SLIP
        ):
            yield _mismatch(Scheme(lot), parts, None)
