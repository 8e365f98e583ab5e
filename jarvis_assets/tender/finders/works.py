"""What only works and the Bidding Law demand: retention, progress payments, guarantees and the buyer's estimate."""

from collections.abc import Iterator
from decimal import Decimal

from jarvis_assets.tender.facts.readings import IS, PERIOD, SHARE, displayed, in_days, quantified, quantity
from jarvis_assets.tender.finders.evidence import amount, governing, hit, percent, require_type, stated
from jarvis_assets.tender.hits import Hit
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import Found, compiled, says
from jarvis_assets.tender.tender import Tender
from jarvis_assets.tender.wording import worded

_RETENTION = "(?:质量保[证修]金|质保金|保修金)"
_RETENTION_WORDS = "质量保证金 质量保修金 质保金 保修金"
_KEPT_AS = rf"的?(?:\w{{0,6}}?(?:[作做为]|[预扣]留))?(?:工程)?{_RETENTION}"
_VOIDS = "无效|废标|否决|不予"


def retention(tender: Tender, library: Library) -> Iterator[Hit]:
    require_type(tender, "works")
    law = governing(tender, library, "works-retention#7")
    for found, share, formula in _retained(tender):
        if law.limits["max_percent"] < share < 50:
            doubts = [worded("only_a_cap") if says("不得?[超高][过于]", found.before[-20:]) else None]
            yield hit(found, law=law, formula=formula, doubts=doubts, share=formula or found[0])


def defects_period(tender: Tender, library: Library) -> Iterator[Hit]:
    """The statutory warranty, five years for a roof, may well be longer. Only the money may not be held for it."""
    require_type(tender, "works")
    law = governing(tender, library, "works-retention#2")
    elapsed = rf"(?P<value>{PERIOD})(?:\w{{0,4}}满)?后"
    patterns = [
        ("缺陷责任期", rf"缺陷责任期(?:的具体期限|限)?(?:自[^,。;\n]{{0,20}}起计?算?,?)?{IS}(?P<value>{PERIOD})"),
        (_RETENTION_WORDS, rf"{_RETENTION}[^,。;\n]{{0,30}}?{elapsed}[^,。;\n]{{0,16}}?(?:[退返]还|支付|付清)"),
        (_RETENTION_WORDS, rf"{elapsed}[^。;\n]{{0,12}}?[退返]还[^,。;\n]{{0,6}}{_RETENTION}"),
    ]
    for found, period in quantified(found for search in patterns for found in tender.lines.find(*search)):
        if in_days(period.value, period.unit) > law.limits["max_years"] * 366:
            yield hit(found, law=law, period=found["value"])


def retention_beside_bond(tender: Tender, library: Library) -> Iterator[Hit]:
    require_type(tender, "works")
    law = governing(tender, library, "works-retention#6")
    bonds = [bond for bond in tender.facts_named("performance_bond") if bond.number]
    from_instalments = rf"每[期次月笔][^。;\n]{{0,20}}[扣留][^。;\n]{{0,12}}{SHARE}{_KEPT_AS}"
    for found in tender.lines.find(_RETENTION_WORDS, from_instalments) if bonds else ():
        yield hit(found, bonds[0], law=law)


def progress_payments(tender: Tender, library: Library) -> Iterator[Hit]:
    """Only a share of the work done compares with the floor. A share of the whole price depends on the milestone."""
    require_type(tender, "works")
    law = governing(tender, library, "caijian-2022-183#1")
    done = r"(?:已完成?|完成|确认|核定|审核)的?(?:合格)?(?:工程[量价款造]|工作量|产值)|计量(?:金额|价款|款)"
    # "50% done" followed by 时 or 后 is a milestone, and no share of a payment.
    pattern = rf"(?:{done})(?:(?!达)[^\d,。;\n]){{0,12}}的(?P<value>{SHARE})(?![时后]|以[上后])"
    for found, share in quantified(tender.lines.find("完+% 工程量+% 产值+% 计量+%", pattern)):
        phrase = found.before.rpartition(",")[2] + found[0] + found.after.partition(",")[0]
        paid = says("支付|付至|拨付|进度款", phrase) and not says("工资|人工费|预付|违约|扣|解除", found.sentence)
        if paid and 30 < share.value < law.limits["min_percent"]:
            doubts = [None if tender.profile.fiscal_funds else worded("maybe_private_owner")]
            yield hit(found, law=law, doubts=doubts, share=found["value"])


def bid_bond_cap(tender: Tender, library: Library) -> Iterator[Hit]:
    require_type(tender, "works", "goods")
    law = governing(tender, library, "works-tendering#37", "works-goods-tendering#27")
    for bond in stated(tender, "bid_bond"):
        if bond.unit == "CNY" and amount(bond) > (limit := law.limits["max_yuan"]):
            doubts = [worded("maybe_not_for_works") if tender.profile.project_type == "goods" else None]
            yield hit(bond, law=law, doubts=doubts, bond=bond.display, limit=displayed(limit, "CNY"))


def bid_bond_interest(tender: Tender, library: Library) -> Iterator[Hit]:
    free = "(?:无息|不计(?:付|算|取)?利?息|不支付利息)"
    between = r"(?:(?!履约|质量|质保)[^。;\n])"
    pattern = rf"投标保证金{between}{{0,40}}?{free}|{free}(?:退还|退回|返还){between}{{0,12}}投标保证金"
    for found in tender.lines.find("投标保证金+息", pattern):
        if not says("保函|保单", found.sentence):
            yield hit(found)


def no_payment_guarantee(tender: Tender, library: Library) -> Iterator[Hit]:
    require_type(tender, "works")
    bonds = [bond for bond in tender.facts_named("performance_bond") if bond.number]
    refused = rf"是否提供(?:工程款)?支付担保{IS}(?:否|不提供|无)|(?:发包|招标)人不(?:向承包人)?提供(?:工程款)?支付担保"
    for found in tender.lines.find("支付担保", refused) if bonds else ():
        yield hit(found, bonds[0])


def judged_by_estimate(tender: Tender, library: Library) -> Iterator[Hit]:
    """标底, the buyer's secret estimate. A benchmark computed from the bids themselves is lawful."""
    pattern = (
        rf"(?:[低高]于|超[出过]|偏离|不在)标底[^。;\n]{{0,30}}?(?:{_VOIDS})"
        r"|最?接近标底[^。;\n]{0,16}?(?:中标|第一)"
    )
    for found in tender.lines.find("标底", pattern):
        if not says("不得以|不以|不作为|说明|澄清|证明", found.sentence):
            yield hit(found)


def _retained(tender: Tender) -> Iterator[tuple[Found, Decimal, str]]:
    """Each share kept back, whether it is stated or is what the last instalment leaves, with its arithmetic."""
    for found in tender.lines.find(f"{_RETENTION_WORDS} 缺陷责任期+% 质保期+% 保修期+%", SHARE):
        if _is_retained(found) and (share := quantity(found[0])):
            yield found, share.value, ""
    rest = rf"付[至到][^\d,。;\n]{{0,14}}(?P<value>{SHARE})[,。;](?:余款|其余|剩余|尾款){_KEPT_AS}"
    for found, paid in quantified(tender.lines.find(_RETENTION_WORDS, rest)):
        yield found, 100 - paid.value, f"100% − {percent(paid.value)} = {percent(100 - paid.value)}"


def _is_retained(share: Found) -> bool:
    """What a share is of, and what is done with it, stand in its own phrase and after any earlier share."""
    before, after = compiled("[,%]").split(share.before)[-1], compiled("[,%]").split(share.after)[0]
    if says(rf"{_RETENTION}(?:总额)?(?:中|的$)|占\w{{0,4}}{_RETENTION}|退还|返还|利率|违约|付[至到]", before):
        return False
    if says(f"^{_KEPT_AS}", after):
        return True
    if says("余|尾款", before) and says(r"^\w{0,8}(?:缺陷责任|质保|保修)期\w{0,4}(?:满|结束)", after):
        return True
    return says(rf"{_RETENTION}(?:(?!履约|预付|进度|支付).){{0,24}}$", before) and not says("^的?(?:履约|违约)", after)
