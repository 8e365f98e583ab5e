"""Notice periods, the panel and the other time limits of the procedure."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal

from jarvis_assets.core.dates import find_dates
from jarvis_assets.core.quantities import Quantity, whole_number
from jarvis_assets.tender.facts.readings import IS, NUMBER, PERIOD, displayed, in_days, quantified, quantity
from jarvis_assets.tender.finders.evidence import (
    absence,
    amount,
    governing,
    hit,
    label,
    lacking,
    least_period,
    sole,
    stated,
)
from jarvis_assets.tender.hits import Hit, NotEvaluable
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import says
from jarvis_assets.tender.profile_records import Fact
from jarvis_assets.tender.tender import Tender
from jarvis_assets.tender.wording import worded
from jarvis_assets.tender.working_days import working_days

# No run of holidays leaves fewer than five working days in this many, so the calendar need not be loaded.
SURELY_ENOUGH_DAYS = 18
# Each method's article. Those of the other methods are not in force for a tender.
_BIDDING_PERIODS = ("gpl#35", "caiku-2014-214#10", "order-74#29", "order-74#45", "order-110#9", "bidding-law#24")
_SALE_PERIODS = ("gpl-regulation#31", "caiku-2014-214#10.2", "bidding-regulation#16")
_CHANGE_PERIODS = ("gpl-regulation#31", "caiku-2014-214#10.2", "order-74#29", "order-74#45", "bidding-law#23")


def bidding_period(tender: Tender, library: Library) -> Iterator[Hit]:
    law, least, unit = least_period(tender, library, "min", *_BIDDING_PERIODS)
    local = _local_periods(tender)
    written = rf"文件(?:开始)?发出之日起至[^\d,。;\n]{{0,24}}截止[^\d。;\n]{{0,12}}?(?P<value>{PERIOD})"
    spelled_out = list(tender.lines.find("发出之日起至", written))
    for found, period in quantified(spelled_out):
        if _is_shorter(period, least, unit):
            yield hit(found, law=law, doubts=[local], period=found["value"], limit=displayed(least, unit))
    if spelled_out and not tender.facts_named("issued_on"):
        return
    (issued, first), (deadline, last) = _span(tender, "issued_on", "bid_deadline")
    if (days := _count(first + timedelta(1), last, unit)) < least:
        period_text = displayed(Decimal(days), unit)
        formula = f"{last} − {first} = {period_text}"
        yield hit(
            deadline, issued, law=law, formula=formula, doubts=[local], period=period_text, limit=displayed(least, unit)
        )


def availability(tender: Tender, library: Library) -> Iterator[Hit]:
    law, least, unit = least_period(tender, library, "min", *_SALE_PERIODS)
    limit = displayed(least, unit)
    # Only an open or invited tender's notice must run as long as its documents are on offer.
    notices = tender.facts_named("notice_period") if law.id == "gpl-regulation#31" else []
    for period in notices:
        if period.unit in ("day", "working_day") and amount(period) < least:
            yield hit(period, law=law, what=label(period.name), period=period.display, limit=limit)
    sale = r"(?:文件的?(?:获取|发售|提供|出售)|(?:获取|发售)\w{2}文件的?)(?:期限?|时间)"
    offered = rf"{sale}{IS}(?P<value>{PERIOD})(?![内前后])"
    spelled_out = list(tender.lines.find("文件+获取 文件+发售 文件+提供期 文件+出售", offered))
    for found, written in quantified(spelled_out):
        if written.unit in ("day", "working_day") and written.value < least:
            yield hit(found, law=law, what=worded("availability"), period=found["value"], limit=limit)
    if (notices or spelled_out) and not tender.facts_named("available_until"):
        return
    (issued, first), (until, last) = _span(tender, "issued_on", "available_until")
    # Both ends are counted, which is the reading kindest to the buyer.
    if (days := _count(first, last, unit)) < least:
        count, what = displayed(Decimal(days), unit), worded("availability")
        yield hit(until, issued, law=law, formula=f"{first} … {last} = {count}", what=what, period=count, limit=limit)


def late_amendment(tender: Tender, library: Library) -> Iterator[Hit]:
    law, least, unit = least_period(tender, library, "change", *_CHANGE_PERIODS)
    limit = displayed(least, unit)
    for found in tender.lines.find("更正日期 变更日期", r"(?:更正|变更)日期[:|]{1,2}[^,。;|\n]{8,12}"):
        changed = next((mention.exact for mention in find_dates(found[0])), None)
        deadline = max(stated(tender, "bid_deadline"), key=lambda fact: fact.day or date.min)
        if not changed or not deadline.day or changed > deadline.day:
            continue
        if (days := _count(changed + timedelta(1), deadline.day, unit)) < least:
            period = displayed(Decimal(days), unit)
            formula = f"{deadline.day} − {changed} = {period}"
            yield hit(found, deadline, law=law, formula=formula, period=period, limit=limit)
    # The notice that the tender promises for a change that affects the bids.
    promised = rf"截止[^\d,。;\n]{{0,8}}?(?:不足(?P<short>{PERIOD})|(?P<value>{PERIOD})前)"
    for found in tender.lines.find("澄清+截止 修改+截止", promised):
        written = found["value"] or found["short"]
        notice = quantity(written)
        is_material = says("澄清|修改", found.sentence) and says("影响.{0,10}编制|顺延|延长", found.sentence)
        if notice and is_material and not says("提出", found.after) and _is_shorter(notice, least, unit):
            yield hit(found, law=law, doubts=[_local_periods(tender)], period=written, limit=limit)


def opening_day(tender: Tender, library: Library) -> Iterator[Hit]:
    stated(tender, "opening_on")
    opening, deadline = (sole(tender, name, None) for name in ("opening_on", "bid_deadline"))
    if not opening or not deadline:
        raise lacking(tender, "bid_deadline" if opening else "opening_on")
    if opening.day != deadline.day:
        yield hit(opening, deadline, opening=opening.display, deadline=deadline.display)


def panel(tender: Tender, library: Library) -> Iterator[Hit]:
    law = governing(tender, library, "order-87#47", "caiku-2014-214#14", "order-74#7", "bidding-law#37")
    count = "[1-9一二两三四五六七八九]"
    seats = rf"采购人代表为?(?P<own>{count})[人名][^。;\n\d]{{0,16}}?专家为?(?P<experts>{count})[人名]"
    shares = list(tender.lines.find("采购人代表", seats))
    for found in shares:
        if whole_number(found["experts"]) < 2 * whole_number(found["own"]):
            yield hit(found, law=law, fault=worded("few_experts"), limit=law.gist)
    for size in tender.facts_named("panel_size") if shares else stated(tender, "panel_size"):
        budget, exact = sole(tender, "budget", None), size.word != "at_least"
        if amount(size) < law.limits["min_members"] or (exact and amount(size) % 2 == 0):
            yield hit(size, law=law, fault=worded("panel_of", size=size.display), limit=law.gist)
        elif (
            budget
            and exact
            and amount(size) < law.limits.get("large_members", 0)
            and amount(budget) >= law.limits["large_budget"]
        ):
            fault = worded("panel_for", size=size.display, budget=budget.display)
            yield hit(size, budget, law=law, fault=fault, limit=law.gist)


def late_signing(tender: Tender, library: Library) -> Iterator[Hit]:
    law = governing(tender, library, "gpl#46", "bidding-law#46")
    for period in stated(tender, "signing_period"):
        if in_days(amount(period), period.unit) > law.limits["max_days"]:
            yield hit(period, law=law, period=period.display)


def short_challenge_period(tender: Tender, library: Library) -> Iterator[Hit]:
    law = governing(tender, library, "gpl#52")
    length = rf"{PERIOD}|{NUMBER}个?小时"
    pattern = rf"(?:之日起|后)(?P<value>{length})内,?(?:以书面形式|书面)?(?:向[^,。;\n]{{2,20}}?)?提出(?:书面)?质疑"
    for found, period in quantified(tender.lines.find("内+质疑", pattern)):
        statutory = says("获取|知道|应知|公告|公示|结果|文件", found.before) and not says(
            "补正|补充|澄清|重新|法定", found.sentence
        )
        per_day = {"day": 1, "working_day": 1, "hour": 24}.get(period.unit or "")
        if statutory and per_day and period.value < law.limits["min_working_days"] * per_day:
            yield hit(found, law=law, period=found["value"])


def no_budget(tender: Tender, library: Library) -> Iterator[Hit]:
    if not tender.facts_named("budget") and not tender.lines.having("预算 最高限价 控制价"):
        yield absence(tender)


def _count(first: date, last: date, unit: str) -> int:
    """The days or working days from the first to the last, both included."""
    days = (last - first).days + 1
    return working_days(first, last) if unit == "working_day" and days <= SURELY_ENOUGH_DAYS else days


def _is_shorter(period: Quantity, least: Decimal, unit: str) -> bool:
    """Working days and days can be compared only with a margin, of a seventh."""
    margin = 1 if period.unit == unit else Decimal(6) / 7
    return in_days(period.value, period.unit) < in_days(least, unit) * margin


def _local_periods(tender: Tender) -> str | None:
    """Shenzhen's own statute sets other periods, and its text is not among the authorities."""
    return worded("local_period") if "深圳" in (tender.profile.region or "") else None


def _span(tender: Tender, start: str, end: str) -> tuple[tuple[Fact, date], tuple[Fact, date]]:
    """The earliest start and the latest end, since an amendment can extend a period."""
    starts, ends = ([(fact, fact.day) for fact in stated(tender, name) if fact.day] for name in (start, end))
    first, last = min(starts, key=lambda pair: pair[1]), max(ends, key=lambda pair: pair[1])
    if last[1] < first[1]:
        raise NotEvaluable(worded("dates_reversed"))
    return first, last
