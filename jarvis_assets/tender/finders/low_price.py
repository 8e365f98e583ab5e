"""The review that an abnormally low bid must get before it is accepted or voided."""

from collections.abc import Iterator
from decimal import Decimal

from jarvis_assets.tender.facts.readings import NUMBER, SHARE, quantified, quantity
from jarvis_assets.tender.finders.evidence import absence, governing, hit, percent, require_procurement
from jarvis_assets.tender.hits import Hit, NotApplicable
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import Found, says
from jarvis_assets.tender.review_records import Section
from jarvis_assets.tender.tender import Tender
from jarvis_assets.tender.wording import worded

_TRIGGER = (
    r"低于[^\d,。;\n]{0,30}?(?:(?P<mean>平均|均价)|(?P<runner_up>次低)|(?P<ceiling>最高限价|控制价)|预算|基准价)"
    rf"[^\d,。;\n]{{0,16}}(?P<value>{SHARE})"
)


def high_threshold(tender: Tender, library: Library) -> Iterator[Hit]:
    law = governing(tender, library, "caiku-2026-2#review")
    for found, share in _triggers(tender):
        if law.limits["max_percent"] < share < 100:
            yield hit(found, law=law, share=found["value"])


def weakened(tender: Tender, library: Library) -> Iterator[Hit]:
    triggers = governing(tender, library, "caiku-2026-2#triggers")
    for found, share in _triggers(tender):
        for least in (limit for measure, limit in triggers.limits.items() if found[measure] and share < limit):
            yield hit(found, law=triggers, fault=worded("low_trigger", share=found["value"], least=percent(least)))
    review = governing(tender, library, "caiku-2026-2#review")
    for found in tender.lines.find("分钟+报价 分钟+低价", rf"(?<![\d.])(?P<value>{NUMBER})分钟"):
        minutes = quantity(found["value"] + "日")
        explains = says("说明|解释", found.sentence) and says("异常低价|报价合理性|报价[^。]{0,4}低于", found.nearby)
        if minutes and explains and minutes.value < review.limits["min_minutes"]:
            yield hit(found, law=review, fault=worded("little_time", minutes=found[0]))


def not_provided_for(tender: Tender, library: Library) -> Iterator[Hit]:
    require_procurement(tender)
    if tender.profile.method == "single_source":
        raise NotApplicable(worded("other_method"))
    # The agency's general terms may provide for it, so every chunk counts.
    if not any("异常低价" in chunk.text for chunk in tender.chunks) and not any(_triggers(tender)):
        yield absence(tender, (Section.INSTRUCTIONS, Section.SCORING))


def _triggers(tender: Tender) -> Iterator[tuple[Found, Decimal]]:
    """Each share below which a bidder is asked to explain. Without that chance it is a floor, another rule's."""
    for found, share in quantified(tender.lines.find("报价+低于", _TRIGGER)):
        reviewed = says("说明|异常低价|证明", found.nearby + "".join(found.line.chunk.headings[-1:]))
        listed = says("次低|符合性审查", found[0])
        of_the_bid = "报价" in found.before and not says("不得设[置定]|不设|禁止|例如", found.sentence)
        if of_the_bid and (reviewed or listed):
            yield found, share.value
