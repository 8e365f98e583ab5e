"""Support for small firms, and energy saving."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from jarvis_assets.tender.facts.policy import SECTORS
from jarvis_assets.tender.facts.readings import SHARE, is_conditional, quantified
from jarvis_assets.tender.finders.evidence import (
    absence,
    amount,
    form_title,
    governing,
    hit,
    label,
    lacking,
    percent,
    require_procurement,
    require_type,
    require_whole,
    sole,
    stated,
    type_of,
    word_of,
)
from jarvis_assets.tender.hits import Hit, NotApplicable
from jarvis_assets.tender.item_lists import specified_items
from jarvis_assets.tender.law import Authority
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import readable, says
from jarvis_assets.tender.profile_records import Fact
from jarvis_assets.tender.review_records import Section
from jarvis_assets.tender.tender import Tender
from jarvis_assets.tender.wording import worded

_BANDS = {
    "sme_deduction": ("caiku-2022-19#small", "caiku-2020-46#9.works"),
    "sme_joint_deduction": ("caiku-2022-19#joint", "caiku-2020-46#9.works-joint"),
}
# Items that the energy-saving list marks as compulsory.
_MUST_SAVE_ENERGY = (
    r"(?:台式(?:计算机|电脑|机)|(?:便携式|笔记本)(?:计算机|电脑)"
    r"|平板电脑|(?:激光|针式)打印机|液晶显示器|空调机?|电热水器|电视机)$"
)


def deduction_in_reserved_lot(tender: Tender, library: Library) -> Iterator[Hit]:
    stated(tender, "sme_reserved")
    waived = r"不再?(?:执行|享受|进行|适用|给予|实行)[^,。;]{0,12}(?:扣除|优惠)|(?:扣除|优惠)[^。]{0,12}不适用"
    for deduction in tender.facts_named("sme_deduction"):
        reserved = sole(tender, "sme_reserved", deduction.lot)
        # Standard text often states the rate for unreserved projects beside the exemption for reserved ones.
        applies = deduction.number and not says("[非不]专门面向|[未非]预留|不适用", _clause(tender, deduction))
        if reserved and reserved.word == "yes" and applies:
            doubts = [
                worded("also_waived") if any(tender.lines.find("扣除 优惠", waived)) else None,
                worded("maybe_standard_text") if _is_standard_text(tender, deduction) else None,
            ]
            yield hit(deduction, reserved, doubts=doubts, rate=deduction.display)


def deduction_band(tender: Tender, library: Library) -> Iterator[Hit]:
    for deduction in stated(tender, *_BANDS):
        if word_of(tender, "sme_reserved", deduction.lot) == "yes":
            continue
        what = label(deduction.name)
        for law in library.law.in_force(_BANDS[deduction.name], tender.profile)[:1]:
            if not _within(deduction, law):
                earlier = library.law.get(law.article.replaces or "")
                may_predate = (tender.profile.earliest_date or date.max) < (law.in_force_from or date.min)
                was_lawful = earlier and _within(deduction, earlier) and may_predate
                band = f"{percent(law.limits['min_percent'])}至{percent(law.limits['max_percent'])}"
                doubts = [
                    worded("undated") if was_lawful else None,
                    None if type_of(tender) else worded("type_inferred"),
                    None if sole(tender, deduction.name, deduction.lot) else worded("several_values", what=what),
                ]
                outside = hit(deduction, law=law, doubts=doubts, what=what, rate=deduction.display, band=band)
                yield replace(outside, authority=(law.id,))


def no_deduction(tender: Tender, library: Library) -> Iterator[Hit]:
    require_procurement(tender)
    reservations = {fact.word for fact in tender.facts_named("sme_reserved")}
    if reservations == {"yes"} or tender.profile.method == "single_source":
        raise NotApplicable(worded("no_deduction_due"))
    # A rate left blank is template residue, and one in the general terms is still a rate.
    mentioned = any(
        ("扣除" in chunk.text or "价格分" in chunk.text or "价格得分" in chunk.text)
        and says(r"[%％]|百分之", chunk.text)
        and says("小微|微型|优惠主体|中小企业", readable(chunk.text))
        for chunk in tender.chunks
    )
    if not tender.facts_named("sme_deduction") and not mentioned:
        yield absence(tender, (Section.NOTICE, Section.INSTRUCTIONS, Section.SCORING))


def wrong_declaration(tender: Tender, library: Library) -> Iterator[Hit]:
    require_type(tender, "goods", "services")
    declared = sole(tender, "project_type", None)
    wrong, right = ("工程|服务", "货物") if tender.profile.project_type == "goods" else ("货物", "工程|服务")
    title = r"中小企业声明函》?[(（](?:{})[^()（）]{{0,5}}[)）]"
    forms = [chunk for chunk in tender.chunks if "声明函" in chunk.text]
    if declared and not any(says(title.format(right), chunk.text) for chunk in forms):
        for chunk in [chunk for chunk in forms if len(chunk.text) < 60 and says(title.format(wrong), chunk.text)][:1]:
            yield hit(declared, form_title(chunk), kind=declared.display)
    test = "服务[^,。;]{0,8}由[^,。;]{0,14}承接" if wrong != "货物" else "货物[^,。;]{0,8}由[^,。;]{0,14}制造"
    lines = tender.lines.outside(Section.CONTRACT)
    if declared and not (lines.having("承接") and lines.having("制造")):
        for found in lines.find("承接 制造", test):
            if says("中小|小微|优惠主体", found[0]):
                yield hit(found, declared, kind=declared.display)


def unclear_share(tender: Tender, library: Library) -> Iterator[Hit]:
    pattern = (
        r"(?:须|应当?|要求)[^,。;\n]{0,16}(?:分包给|与)[^,。;\n]{0,8}(?:中小|小微)"
        r"企业[^,。;\n]{0,8}|(?:以联合体|以合同分包|以分包)的?形式预留"
    )
    has_share = rf"(?:中小|小微)企业[^。]{{0,40}}{SHARE}|预留比例:?{SHARE}|{SHARE}[^。]{{0,12}}(?:中小|小微)企业"
    shares = (
        found for found in tender.lines.find("中小企业 小微企业 预留比例", has_share) if "扣除" not in found.sentence
    )
    demands = [
        found
        for found in tender.lines.outside(Section.CONTRACT).find("分包 联合体", pattern)
        if says("分包|联合体", found[0])
        and "扣除" not in found.sentence
        and not is_conditional(found)
        and not says("^的|不得", found.after[:1] + found.before[-6:])
    ]
    if demands and not any(shares):
        yield hit(*demands)


def no_sector(tender: Tender, library: Library) -> Iterator[Hit]:
    require_procurement(tender)
    if tender.profile.method == "single_source":
        raise NotApplicable(worded("other_method"))
    if tender.facts_named("sme_sector") or tender.lines.having("所属行业 行业为 行业: 行业划分"):
        return
    # Some buyers fill the sector into the declaration form itself.
    filled_in = rf"属于\W{{0,2}}(?:{SECTORS})"
    if not any("属于" in chunk.text and says(filled_in, readable(chunk.text)) for chunk in tender.chunks):
        yield absence(tender)


def declaration_voids_bid(tender: Tender, library: Library) -> Iterator[Hit]:
    """Where nothing is reserved, a missing or faulty declaration costs only the deduction."""
    deduction = stated(tender, "sme_deduction")[0]
    if any(fact.word != "no" for fact in tender.facts_named("sme_reserved")):
        raise NotApplicable(worded("declaration_is_due"))
    voids = r"中小企业声明函[^。;\n]{0,40}?(?:(?:投标|响应)(?:文件)?无效|无效(?:投标|响应|标)|否决)"
    for found in tender.lines.find("中小企业声明函", voids):
        faulty = says("未|错误|不完整|不符合", found.sentence)
        excused = says("虚假|不实|不(?:作|按|视|导致|影响)", found.sentence) or says("专门面向|预留", found.nearby)
        if faulty and not excused:
            yield hit(found, deduction)


def small_project_not_reserved(tender: Tender, library: Library) -> Iterator[Hit]:
    require_procurement(tender)
    law = governing(tender, library, "caiku-2020-46#7")
    reserved, budget = sole(tender, "sme_reserved", None), sole(tender, "budget", None)
    limit = law.limits.get(type_of(tender) or "")
    if not reserved or not budget or not limit:
        needed = {"sme_reserved": reserved, "budget": budget, "project_type": limit}
        raise lacking(tender, *(name for name, value in needed.items() if not value))
    explained = tender.lines.find(
        "原因 理由 不适宜 第六条", r"(?:专门面向|预留)[^。]{0,30}(?:原因|理由|第六条)|不适宜[^。]{0,6}中小"
    )
    if reserved.word == "no" and amount(budget) <= limit and not any(explained):
        yield hit(reserved, budget, law=law, budget=budget.display)


def equal_groups(tender: Tender, library: Library) -> Iterator[Hit]:
    """Prison enterprises and employers of disabled people count as small firms."""
    require_procurement(tender)
    small = stated(tender, "sme_deduction", "sme_reserved")[0]
    rates = {fact.number for fact in tender.facts_named("sme_deduction")}
    pattern = rf"(?:监狱企业|残疾人福利性?单位)[^。;\n\d]{{0,24}}(?P<value>{SHARE})的?(?:价格)?扣除"
    for found, rate in quantified(tender.lines.find("监狱 残疾人", pattern)):
        if rates and rate.value not in rates and not says("联合体|分包", found.sentence):
            yield hit(found, small, fault=worded("unequal_rate"))
    if not any("监狱" in chunk.text or "残疾人" in chunk.text for chunk in tender.chunks):
        yield absence(tender, fault=worded("groups_left_out"))


def energy_saving(tender: Tender, library: Library) -> Iterator[Hit]:
    require_procurement(tender)
    left_to_bidders = (
        r"(?:投标人|供应商)[^,。;\n]{0,8}自行(?:判断|核对|对照|确认|查询)[^。;\n]{0,30}(?:强制采购|节能产品)"
    )
    for found in tender.lines.find("自行", left_to_bidders):
        yield hit(found, fault=worded("energy_left_to_bidders"))
    items = [rows[0] for (_, name), rows in specified_items(tender.lines).items() if says(_MUST_SAVE_ENERGY, name)]
    if items and not any(tender.lines.find("节能", "节能(?:产品|认证|证书|标志)|强制节能")):
        require_whole(tender)
        yield hit(*(row.opening() for row in items), fault=worded("energy_not_required"))


def _within(deduction: Fact, law: Authority) -> bool:
    return law.limits["min_percent"] <= amount(deduction) <= law.limits["max_percent"]


def _clause(tender: Tender, fact: Fact) -> str:
    """Verbatim, since the option that a rate stands under may be one that was not ticked."""
    return "".join(tender.chunk_by_id[fact.citation.chunk_id].text.split()) if fact.citation else ""


def _is_standard_text(tender: Tender, fact: Fact) -> bool:
    """The running text of the instructions is the same for every project, unless it speaks of this one."""
    if fact.citation is None:
        return False
    chunk = tender.chunk_by_id[fact.citation.chunk_id]
    in_instructions = tender.clause_by_id[chunk.chunk_id].section == Section.INSTRUCTIONS
    return in_instructions and not chunk.cells and "本项目" not in chunk.text
