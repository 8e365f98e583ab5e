"""What a template left behind: blanks, unticked choices, and wording meant for another purchase."""

from collections.abc import Iterator
from dataclasses import replace

from jarvis_assets.core.records import Citation, EvidenceChunk
from jarvis_assets.tender.facts.readings import is_conditional
from jarvis_assets.tender.finders.evidence import form_title, hit, label, word_of
from jarvis_assets.tender.hits import Hit, NotEvaluable
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.lines import TICKED, UNTICKED, Found, Lines, chosen, compiled, readable, says, with_boxes
from jarvis_assets.tender.review_records import Section
from jarvis_assets.tender.tender import Tender
from jarvis_assets.tender.wording import facts_file, worded

_MARK = r"(?:\*{2,12}+|[Xx×]{2,12}+)"
_BLANK = rf"[(\[]?{_MARK}?[)\]]?"
_KEY_TERMS = {
    "sme_deduction": ("扣除", rf"(?:总价|报价|价格)给予{_BLANK}%(?:\([^()]{{0,12}}\))?的?(?:价格)?扣除"),
    "sme_sector": ("所属行业", rf"所属行业(?:为:?|:){_BLANK}(?:行?业)?(?=[。;]|$)"),
    "core_product": ("核心产品", rf"核心产品(?:为:?|是:?|:)(?:{_MARK}[^,。;\n|]{{0,12}}|(?=。))"),
    "budget": ("预算", rf"预算(?:金额|限额)?[为:](?:人民币)?(?:{_MARK}|00,[0,.]{{3,16}})?万?元(?!\))"),
    "performance_bond": ("履约", rf"履约(?:担保|保证金)[|:为]{{1,2}}(?:需要,)?合同[^\d,。;|\n]{{0,4}}的{_BLANK}%"),
}
_REQUIRED_BY = {"sme_deduction": "caiku-2020-46#12", "sme_sector": "caiku-2020-46#12", "core_product": "order-87#31"}
_GAP_BEFORE_A_UNIT = (
    r"(?<=[^\W\d_A-Za-z年月])(?:_{2,40}+| {3,40}+|【 {0,20}+】)"
    r"(?:个?工作日|日历[日天]|天|日内|个月|年(?![\s_]*月)|小时|%|万?元)"
)
_PLACEHOLDERS = (
    ("XX xx ×× **", rf"(?:20)?{_MARK}年(?:{_MARK}月)?(?:{_MARK}日)?"),
    ("XX xx ×× **", rf"(?<![A-Za-z\d*-]){_MARK}(?:个?工作日|个月|小时|[天日%]|万?元)"),
    ("*** XXX ×××", r"(?:[:为]|(?<=\|))(?:\*{3,12}+|[X×]{3,12}+)(?=[。;\n]|$)"),
    ("XX ***", r"(?:提供|具[有备]|取得)(?:X{2,6}|\*{3,6})(?=[^\W\dA-Za-z])"),
    ("%", r"合同(?:总价款?|总?金额|总额|价款?)的?%"),
    ("天内 日内", r"(?:之日起|签订后|合同后|合格后)(?:个工作日|天|日)内"),
    ("保修期 质保期 服务期 交货期", r"(?:保修期|质保期|服务期|交货期)限?[:为]?[Xx×]?(?:年|个月|天)(?=[,。;(]|$)"),
    ("填写", r"(?:由|请)采购(?:人|单位)(?:自行|明确|根据[^,。]{2,12})?填写|(?<=[|:(])填写相关内容"),
    ("待补充 待定 待填", r"[【\[]待(?:补充|定|填写?)[】\]]"),
    ("填写 替换", r"此处(?:由\w{2,6}|请|应|需)?填写|(?:发布|挂网|定稿|使用)[前时]请?(?:替换|删除|填写)"),
    ("待定 待补充", r"(?:付款方式|交货期|服务期限?|质保期|数量|验收标准)[:|](?:待定|待补充)"),
)
# Contact details and reference numbers are often masked on purpose.
_MASKED = '编号|电话|邮箱|邮编|传真|联系|账[号户]|密码|格式|例如|示例|如:|命名|显示|形如|[“"][^”"]*$|采购人:|名称:|地址'
# The titles of a bidder's form and of a contract, whichever chapter they were taken for.
_FILLED_IN_LATER = "(?:投标|响应)文件的?格式|委托书|授权书|承诺[书函]|协议书|申报表|[通专]用合同条款|合同[通专]用条款"
_CHOICES = {"sme_reserved": "专门面向", "consortium": "联合体", "subcontracting": "分包", "imports": "进口"}
_FORMS = {"consortium": "联合体?(?:共同)?(?:投标)?协议书?", "subcontracting": "分包(?:意向)?协议书?"}
_METHOD_WORDS = {
    "consultation": "磋商(?:文件|小组|保证金)",
    "negotiation": "谈判(?:文件|小组|保证金)",
    "inquiry": "询价(?:通知书|小组)",
}


def blank_terms(tender: Tender, library: Library) -> Iterator[Hit]:
    for name, found in _blank_terms(tender):
        if not tender.facts_named(name) and not (name == "sme_deduction" and word_of(tender, "sme_reserved") == "yes"):
            # With nothing after its colon, a term may be given in the table or line that follows.
            breaks_off = found.line.text.endswith((":", "为"))
            blank = hit(found, what=label(name), doubts=[worded("maybe_below") if breaks_off else None])
            yield replace(blank, authority=(_REQUIRED_BY.get(name, "order-87#20"), "gpl-regulation#15"))


def placeholders(tender: Tender, library: Library) -> Iterator[Hit]:
    key_terms = {found.line.chunk.chunk_id for _, found in _blank_terms(tender)}
    quoted = set()
    for words, pattern in _PLACEHOLDERS:
        for found in _settled(tender).find(words, pattern):
            if found.line.chunk.chunk_id not in key_terms and not _is_meant(found):
                is_sample = found.line.section == Section.TECHNICAL and not says("期|至|以来|内|地点", found.sentence)
                yield hit(found, doubts=[worded("maybe_sample_text") if is_sample else None])
                quoted.add(found.line.chunk.chunk_id)
    yield from _gaps(tender, key_terms | quoted)


def unticked_choices(tender: Tender, library: Library) -> Iterator[Hit]:
    box = f"[{UNTICKED}]\\s{{0,2}}"
    both = rf"(?s){box}(?:是|接受|允许).{{0,200}}?{box}(?:否|不接受|不允许)"
    for line in _settled(tender).all:
        if line.span or not says(f"[{UNTICKED}]", text := with_boxes(line.chunk.text)) or says(f"[{TICKED}]", text):
            continue
        question = compiled(f"[{UNTICKED}]").split(text)[0][-40:]
        for name, word in _CHOICES.items():
            if word in readable(question) and says(both, text) and not tender.facts_named(name):
                yield hit(line.opening(), what=label(name))


def foreign_wording(tender: Tender, library: Library) -> Iterator[Hit]:
    if not tender.profile.project_name:
        raise NotEvaluable(worded("not_stated", what=label("project_name")))
    buyers = tender.lines.find("采购人 采购单位", r"采购(?:人|单位)(?:名称)?[:|][^|\n。]{2,30}")
    identity = tender.profile.project_name + "".join(found[0] for found in buyers)
    trades = facts_file().trades.values()
    # Only a project that plainly belongs to one trade can have wording from another.
    if not any(says(trade.at_home, identity) for trade in trades):
        raise NotEvaluable(worded("trade_unknown"))
    terms = tender.lines.within(Section.COMMERCIAL, Section.CONTRACT, Section.TECHNICAL, Section.SCORING)
    for trade in trades:
        strays = (
            [] if says(trade.at_home, identity) else list(terms.find(trade.wording, trade.wording.replace(" ", "|")))
        )
        # Wording that runs through the requirements is the subject itself.
        if len({found.line.chunk.chunk_id for found in strays}) <= facts_file().bars["stray_clauses"]:
            yield from (
                hit(found)
                for found in strays
                if not is_conditional(found) and not says("如有|如涉及|如属", found.sentence)
            )


def forms_for_excluded_options(tender: Tender, library: Library) -> Iterator[Hit]:
    forms = [chunk for chunk in tender.chunks if tender.clause_by_id[chunk.chunk_id].section == Section.FORMS]
    for name, title in _FORMS.items():
        facts = tender.facts_named(name)
        if facts and all(fact.word == "no" for fact in facts):
            titles = [
                chunk
                for chunk in forms
                if "协议" in chunk.text and says(rf"^.{{0,8}}{title}(?:\(?格式\)?)?$", readable(chunk.text))
            ]
            if titles and not any(_is_optional(chunk, title) for chunk in forms):
                yield hit(facts[0], form_title(titles[0]), what=label(name))


def other_method_wording(tender: Tender, library: Library) -> Iterator[Hit]:
    if tender.profile.method is None:
        raise NotEvaluable(worded("not_stated", what=label("method")))
    for method, pattern in _METHOD_WORDS.items():
        # The price of a single source is negotiated.
        is_own = method == {"single_source": "negotiation"}.get(tender.profile.method, tender.profile.method)
        for found in () if is_own else tender.lines.find("磋商 谈判 询价", pattern):
            # Standard text lists the methods side by side, or provides for a failed tender.
            if not says("招标|评标|[/、(]|失败|转为|改为", found.before[-30:] + found.after[:8]) and not is_conditional(
                found
            ):
                yield hit(found)


def _is_meant(placeholder: Found) -> bool:
    """Masked on purpose, or in a letter for the bidder to fill in, which can stand in any chapter."""
    signed = says("详见|盖章|公章|签字|签名|授权委托|联系人|我方|我单位|我公司|本公司|兹", placeholder.sentence)
    signed |= says(_FILLED_IN_LATER, "".join(placeholder.line.chunk.headings))
    date_line = says("^(?:日期:)?[X×x年月日]+$", placeholder.line.opening()[0])
    return signed or date_line or says(_MASKED, placeholder.before[-16:])


def _gaps(tender: Tender, quoted: set[str]) -> Iterator[Hit]:
    """White space or a rule where a number should be. Layout can leave the same, so a person confirms it."""
    terms = tender.lines.within(Section.COMMERCIAL, Section.TECHNICAL, Section.SCORING, Section.QUALIFICATION)
    for chunk in {line.chunk.chunk_id: line.chunk for line in terms.all}.values():
        if chunk.chunk_id in quoted or not says("   |__|＿|【|\u3000", chunk.text):
            continue
        if says(_FILLED_IN_LATER, "".join(chunk.headings)):
            continue
        text = chosen(chunk.text)
        for gap in compiled(_GAP_BEFORE_A_UNIT).finditer(text):
            lead = compiled(r"[,。;|\n\0]").split(text[max(gap.start() - 24, 0) : gap.start()])[-1]
            # A sum that follows from the winning price cannot be known yet.
            is_derived = gap[0].endswith("元") and says("^即|保证金为", lead) and "%" in text
            if not says("日期|盖章|签字|报价|大写|小写|承诺|我", lead) and not is_derived:
                place = Citation(chunk_id=chunk.chunk_id, start=gap.start() - len(lead), end=gap.end())
                yield Hit(citations=(place,), doubts=(worded("maybe_layout"),))


def _settled(tender: Tender) -> Lines:
    """A draft contract is meant to have blanks."""
    return tender.lines.outside(Section.CONTRACT)


def _blank_terms(tender: Tender) -> Iterator[tuple[str, Found]]:
    lines = _settled(tender)
    for name, (words, pattern) in _KEY_TERMS.items():
        for found in lines.find(words, pattern):
            if found.match.start() >= found.line.own and not (name == "sme_deduction" and "联合体" in found.before):
                yield name, found


def _is_optional(chunk: EvidenceChunk, title: str) -> bool:
    mentions = "联合" in chunk.text or "分包" in chunk.text
    return (
        mentions and says(f"{title}|联合体|分包", chunk.text) and says("[如若]|适用|可选|无需|不需|的[，,]", chunk.text)
    )
