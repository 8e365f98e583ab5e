"""The size of bonds, and how soon a bid bond comes back."""

from collections.abc import Iterator

from jarvis_assets.tender.facts.money import BOND_BASE, BOND_NAMES
from jarvis_assets.tender.facts.readings import PERIOD, SHARE, in_days, quantified
from jarvis_assets.tender.finders.evidence import amount, governing, hit, lacking, percent, require_whole, sole, stated
from jarvis_assets.tender.hits import Hit, NotEvaluable
from jarvis_assets.tender.law import Authority
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import says
from jarvis_assets.tender.profile_records import Regime
from jarvis_assets.tender.tender import Tender
from jarvis_assets.tender.wording import worded


def bid_bond(tender: Tender, library: Library) -> list[Hit]:
    return _over_limit(tender, "bid_bond", governing(tender, library, "gpl-regulation#33", "bidding-regulation#26"))


def shenzhen_bid_bond(tender: Tender, library: Library) -> list[Hit]:
    return _over_limit(tender, "bid_bond", governing(tender, library, "shenzhen-rules#31"))


def performance_bond(tender: Tender, library: Library) -> list[Hit]:
    return _over_limit(
        tender, "performance_bond", governing(tender, library, "gpl-regulation#48", "bidding-regulation#58")
    )


def late_refund(tender: Tender, library: Library) -> Iterator[Hit]:
    law = governing(tender, library, "gpl-regulation#33", "bidding-regulation#57")
    # The Bidding Law counts calendar days, and only from signing.
    days = law.limits.get("refund_days")
    limit = days or in_days(law.limits["refund_working_days"], "working_day")
    refund = rf"(?P<value>{PERIOD})[内后][^,。;\n]{{0,20}}?(?:退还|退回|返还)"
    for found, period in quantified(tender.lines.find("保证金+退 保证金+返还", refund)):
        of_bids = says("(?:投标|磋商|谈判|询价|响应)保证金", found.sentence) and not says(
            "履约保证金|(?<![十\\d])[5五]个工作日", found.sentence
        )
        after_award = says("合同" if days else "通知书|合同|结果|开标|定标", found.before[-30:])
        if of_bids and after_award and in_days(period.value, period.unit) > limit:
            yield hit(found, law=law, period=found["value"])


def open_ended_refund(tender: Tender, library: Library) -> Iterator[Hit]:
    """A performance bond is taken, and no clause on its return says within what time."""
    if not any(bond.number for bond in stated(tender, "performance_bond")):
        return
    require_whole(tender)
    refunds = [
        found
        for found in tender.lines.find(
            "履约保证金+退 履约保证金+返还 履约保证金+归还", "(?<!不予)(?<!不)(?:退还|返还|退回|归还)(?![:|])"
        )
        if "履约保证金" in found.nearby and not says("(?:投标|磋商|响应)保证金|逾期|不予", found.sentence)
    ]
    if refunds and not any(
        says("[日天月][之以]?内", found.sentence.rpartition("后")[2]) or says("专用条款|前附表", found.sentence)
        for found in refunds
    ):
        yield hit(refunds[0])


def _over_limit(tender: Tender, name: str, law: Authority) -> list[Hit]:
    """A contract cannot exceed its budget, so an amount over the limit of the budget is over that of the contract."""
    hits, limit, unmeasured = [], law.limits["max_percent"], False
    # A cap is not a size, so it is not a fact; but a cap above the law's still allows too much.
    capped = rf"{BOND_NAMES[name]}\w{{0,4}}不得?[超高][过于]{BOND_BASE}(?P<value>{SHARE})"
    for cap, most in quantified(tender.lines.find("保证金+不+%", capped)):
        if most.value > limit:
            hits.append(hit(cap, law=law, doubts=[worded("only_a_cap")], share=cap["value"], limit=percent(limit)))
    for bond in tender.facts_named(name) if hits else stated(tender, name):
        if bond.unit == "%":
            if amount(bond) > limit:
                hits.append(hit(bond, law=law, share=bond.display, limit=percent(limit)))
        elif (budget := sole(tender, "budget", bond.lot)) and budget.number:
            share = 100 * amount(bond) / budget.number
            if round(share, 2) > limit:
                formula = f"{bond.display} ÷ {budget.display} = {percent(share)}"
                # A ceiling stands in for a budget that is not published, and the real one may be higher.
                borrowed = any(budget.citation == ceiling.citation for ceiling in tender.facts_named("ceiling"))
                by_estimate = name == "bid_bond" and tender.profile.regime == Regime.BIDDING_LAW
                doubts = [worded("against_ceiling") if borrowed and by_estimate else None]
                hits.append(
                    hit(bond, budget, law=law, formula=formula, doubts=doubts, share=formula, limit=percent(limit))
                )
        else:
            unmeasured |= bool(bond.number)
    if unmeasured and not hits:
        raise NotEvaluable(worded("no_budget_to_compare", why=str(lacking(tender, "budget"))))
    return hits
