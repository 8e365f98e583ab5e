"""Payment, the contract's length, add-ons and subcontracting."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from jarvis_assets.tender.facts.readings import BUYER, SELLER, SHARE, displayed, in_days, quantified
from jarvis_assets.tender.facts.regime import buyers_of
from jarvis_assets.tender.finders.evidence import absence, amount, governing, hit, percent, require_type, stated
from jarvis_assets.tender.hits import Hit
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import Found, says
from jarvis_assets.tender.profile_records import Fact
from jarvis_assets.tender.review_records import Section
from jarvis_assets.tender.tender import Tender
from jarvis_assets.tender.wording import worded

_TERMS = (Section.COMMERCIAL, Section.TECHNICAL, Section.CONTRACT)
_STATE_ORGAN = "(?:政府|[局厅]|委员会|办事处|法院|检察院)$"
_INSTALMENT = rf"(?:支付|付清|拨付|预付)[^\d,。;\n]{{0,20}}?(?P<value>{SHARE})"
# Shares that are not instalments of the whole price cannot be added up.
_NOT_INSTALMENTS = (
    "至合同|付至|累计|剩余(?![^,。;]{0,12}\\d)|余款|其余|每[月季年批]|按[月季]|当[月期]|实际|尾款(?![^,。;]{0,12}\\d)"
)


def late_payment(tender: Tender, library: Library) -> Iterator[Hit]:
    by_trigger = {
        "invoice": library.law.in_force(["caiku-2019-38#3.4", "sme-payment#9"], tender.profile),
        "acceptance": library.law.in_force(["sme-payment#9"], tender.profile),
    }
    for period in stated(tender, "payment_period"):
        # An advance runs from signing, before anything is delivered, so no deadline governs it.
        for law in by_trigger.get(period.word or "acceptance", [])[:1]:
            if _days(period) > (limit := law.limits["max_days"]):
                doubts = [None if period.word else worded("no_trigger")]
                late = hit(period, law=law, doubts=doubts, period=period.display, limit=displayed(limit, "day"))
                yield replace(late, authority=(law.id,))


def shenzhen_late_payment(tender: Tender, library: Library) -> Iterator[Hit]:
    law = governing(tender, library, "shenzhen-2022-26#payment")
    for period in stated(tender, "payment_period"):
        # The sources disagree on the limit, so a period passes if it meets either.
        if period.word != "signing" and _days(period) > law.limits["max_days"]:
            yield hit(period, law=law, period=period.display)


def instalments(tender: Tender, library: Library) -> Iterator[Hit]:
    for schedule in _schedules(tender):
        text = "".join(dict.fromkeys(found.line.text for found in schedule))
        # Some platforms print a description and then the share again, after fixed words.
        fixed = [found for found in schedule if "达到付款条件" in found.before[-16:]]
        shares = _shares(fixed or schedule)
        total = sum(shares, Decimal(0))
        all_counted = bool(fixed) or text.count("%") == len(shares)
        if len(shares) > 1 and all_counted and total != 100 and 70 <= total <= 130 and not says(_NOT_INSTALMENTS, text):
            formula = f"{' + '.join(map(percent, shares))} = {percent(total)}"
            yield hit(*(fixed or schedule), formula=formula, sum=formula)


def schedules_differ(tender: Tender, library: Library) -> Iterator[Hit]:
    """The draft contract pays in as many steps as the requirements say, but in other shares."""
    schedules = [schedule for schedule in _schedules(tender) if len(schedule) > 1]
    drafted = [schedule for schedule in schedules if schedule[0].line.section == Section.CONTRACT]
    for draft in drafted:
        asked = [each for each in schedules if each not in drafted and each[0].line.lot == draft[0].line.lot]
        alike = [each for each in asked if len(each) == len(draft)]
        if alike and all(_shares(each) != _shares(draft) for each in alike):
            ours, theirs = next(
                pair for pair in zip(draft, alike[0], strict=True) if _shares(pair[:1]) != _shares(pair[1:])
            )
            yield hit(ours, theirs, first=theirs["value"], second=ours["value"])


def no_payment_terms(tender: Tender, library: Library) -> Iterator[Hit]:
    if tender.facts_named("payment_period"):
        return
    if not tender.lines.having("付款 支付方式 支付期限 资金支付 结算 货款 支付合同 拨付"):
        yield absence(tender, _TERMS)
    left_open = r"(?:付款|支付) ?(?:期限|时间|方式|进度)[:|]?[^,。;|\n]{0,8}?(?:商定|另行(?:约定|协商|确定)|协商确定)"
    yield from (hit(found, doubts=[worded("left_open")]) for found in tender.lines.find("商定 另行 协商", left_open))


def no_late_payment_liability(tender: Tender, library: Library) -> Iterator[Hit]:
    late = (
        r"(?:逾期|迟延|延迟|延期|拖延|未[能按][^,。]{0,10}?)(?:支付|付款|办理[^,。]{0,6}支付)[^。]{0,60}(?:违约|利息|滞纳金|赔偿|责任)"
        r"|拖欠[^,。]{0,6}款|(?:支付|付款)[^。]{0,40}逾期[^。]{0,30}(?:利息|违约金)"
    )
    has_contract = tender.lines.within(Section.CONTRACT).having("甲方 买方 违约")
    if has_contract and not any(tender.lines.find("支付 付款 拖欠", late)):
        yield absence(tender, _TERMS)


def long_term(tender: Tender, library: Library) -> Iterator[Hit]:
    # Where the kind of purchase is not stated, a period of service says it.
    if tender.profile.project_type or not tender.lines.having("服务期"):
        require_type(tender, "services", "mixed")
    law = governing(tender, library, "purchase-of-services#24")
    # Hospitals and schools buy services too, but these measures do not bind them.
    by_organ = any(says(_STATE_ORGAN, buyer["value"]) for buyer in buyers_of(tender.lines))
    for term in stated(tender, "term"):
        if _days(term) > law.limits["max_years"] * 366:
            yield hit(term, law=law, doubts=[None if by_organ else worded("maybe_no_state_organ")], term=term.display)


def long_framework(tender: Tender, library: Library) -> Iterator[Hit]:
    law = governing(tender, library, "order-110#15")
    require_type(tender, "goods", "services")
    years = law.limits[f"{tender.profile.project_type}_years"]
    for term in stated(tender, "term"):
        if _days(term) > years * 366:
            yield hit(term, law=law, term=term.display, limit=displayed(years, "year"))


def large_add_on(tender: Tender, library: Library) -> Iterator[Hit]:
    law = governing(tender, library, "gpl#49")
    pattern = rf"(?:追加|增购|添购|补充合同)[^。;\n\d]{{0,50}}?合同[^\d,。;\n]{{0,8}}(?P<value>{SHARE})"
    for found, share in quantified(tender.lines.find("追加 增购 添购 补充合同", pattern)):
        if share.value > law.limits["max_percent"] and not says("违约|保证金|赔偿", found[0] + found.after[:8]):
            yield hit(found, law=law, share=found["value"])


def unclear_subcontracting(tender: Tender, library: Library) -> Iterator[Hit]:
    scope = (
        rf"分包[^。]{{0,60}}(?:{SHARE}|\d万?元|(?:内容|范围)(?:[:为]|包括)[^。;\n]{{3}})"
        rf"|(?:{SHARE}|[将可][^,。]{{2,30}}?)(?:进行|予以)?分包给"
    )
    for allowed in stated(tender, "subcontracting"):
        scoped = (found for found in tender.lines.find("分包", scope) if not says("扣除|不得|小微", found.sentence))
        if allowed.word == "yes" and not any(scoped):
            yield hit(allowed)


def _shares(schedule: Sequence[Found]) -> list[Decimal]:
    return [share.value for _, share in quantified(schedule)]


def _days(period: Fact) -> Decimal:
    return in_days(amount(period), period.unit)


def _schedules(tender: Tender) -> Iterator[list[Found]]:
    """Instalments in one clause or in clauses that follow each other."""
    payments = [
        found
        for found in tender.lines.outside(Section.SCORING).find("支付 付清 拨付 预付", _INSTALMENT)
        if not says("违约|赔偿|滞纳金|保证金|利息|质保金", found.before[-8:] + found[0] + found.after[:8])
        and not says(f"(?<![向给到])(?:{SELLER})[先应须需]?(?:向(?:{BUYER}))?$", found.before)
    ]
    runs, run, last = [], 0, None
    for found in payments:
        chunk = found.line.chunk
        run += last is None or chunk.source_id != last.source_id or chunk.position > last.position + 1
        runs.append((run, found))
        last = chunk
    for _, group in groupby(runs, key=lambda pair: (pair[0], pair[1].line.lot)):
        yield [found for _, found in group]
