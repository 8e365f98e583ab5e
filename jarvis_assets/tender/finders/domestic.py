"""The preference for domestic products."""

from collections.abc import Iterator

from jarvis_assets.tender.facts.readings import SHARE, quantified
from jarvis_assets.tender.finders.evidence import absence, governing, hit, require_procurement, require_type
from jarvis_assets.tender.hits import Hit
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import says
from jarvis_assets.tender.tender import Tender
from jarvis_assets.tender.wording import worded

_NEAR = r"[^。;\n]{0,40}?"
_SMALL = "(?:中小|小微|[小微]型)企业"
_MISAPPLIED = {
    "domestic_not_added": (
        rf"(?:本国产品{_NEAR}{_SMALL}|{_SMALL}{_NEAR}本国产品){_NEAR}"
        r"(?:不[得可能再予]?(?:重复|叠加|同时|累[计加])|[只仅][能可]?(?:享受|选择)(?:其中)?一)"
    ),
    "domestic_by_owner": (
        rf"本国产品{_NEAR}(?:[仅只]限于?|仅适用于|[须应]为|是指){_NEAR}(?:内资|中资|国有|民族品牌|自主品牌|国内品牌)"
        rf"|(?:外资|外商投资|合资|外国品牌){_NEAR}不(?:享受|属于|视为|认定为)本国产品"
    ),
    "domestic_as_qualification": (
        rf"[未不](?:按\w{{0,4}})?(?:提供|提交|出具){_NEAR}本国产品{_NEAR}声明函{_NEAR}(?:无效|否决|不通过)"
    ),
}


def deduction(tender: Tender, library: Library) -> Iterator[Hit]:
    law = governing(tender, library, "guobanfa-2025-34#deduction")
    rates = tender.facts_named("domestic_deduction")
    for rate in rates:
        if rate.number != law.limits["percent"]:
            yield hit(rate, law=law, fault=worded("other_domestic_rate", rate=rate.display))
    if not rates:
        require_procurement(tender)
        require_type(tender, "goods", "mixed")
        if not any("本国产品" in chunk.text and says("扣除|标准|声明", chunk.text) for chunk in tender.chunks):
            yield absence(tender, fault=worded("no_domestic_rate"))


def misapplied(tender: Tender, library: Library) -> Iterator[Hit]:
    law = governing(tender, library, "guobanfa-2025-34#share")
    of_all = rf"全部产品[^。;\n\d]{{0,20}}(?P<value>{SHARE})(?:及?以上|时)"
    for found, share in quantified(tender.lines.find("本国产品+全部", of_all)):
        if "成本" in found.sentence and share.value != law.limits["percent"]:
            yield hit(found, law=law, fault=worded("other_domestic_share", share=found["value"]))
    for fault, pattern in _MISAPPLIED.items():
        for found in tender.lines.find("本国产品", pattern):
            if not says("不(?:作|按|视|导致|影响|得以|限于)[^,]{0,8}(?:无效|否决|内资)|平等|一视同仁", found.sentence):
                yield hit(found, fault=worded(fault))
