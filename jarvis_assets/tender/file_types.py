"""What kind of file this is, and above all whether it is about a purchase at all."""

from collections.abc import Sequence

from jarvis_assets.core.records import ChunkKind, Citation, EvidenceChunk
from jarvis_assets.tender.lines import compiled, readable, says
from jarvis_assets.tender.review_records import Section

OPENING_CHUNKS = 12
LONGEST_TITLE = 60
# A purchase document has at least one cue in so many characters; an annual report has one in tens of thousands.
CHARACTERS_PER_CUE = 1200
SAMPLED_CHARACTERS = 30_000

_TITLES = {
    "other": (
        r"(?:年度?|季度|审计|研究|评估|调研|工作)报告(?:摘要|全文)?|招股说明书|简历|[判裁]决书|决定书|会议纪要|论文"
        r"|(?:使用|产品)说明书|(?:问题|负面)清单|操作(?:指南|手册)|解读|案例(?:分析|汇编)"
        r"|(?:中标|成交|结果|废标)(?:\(成交\))?(?:结果)?公[告示]|(?:劳动|房屋租赁|借款)合同书?|^(?:投标|响应)文件"
        r"|(?<![方做分价])(?<!评[标分审]办)法|条例|(?:实施|管理)细则|的(?:通知|意见|规定|决定)"
    ),
    "amendment": r"(?:更正|变更|澄清|补充|补遗|答疑)(?:公告|文件|通知|函)",
    "tender": r"(?:招标|采购|磋商|谈判|询价|比选|征集)文件|询价通知书|招标书",
    "notice": r"(?:招标|采购|磋商|谈判|询价)公告|(?:投标|磋商|谈判)邀请[书函]?",
    "requirements": (
        r"(?:采购|用户|项目|招标|服务)需求\w{0,4}|需求书"
        r"|技术(?:要求|参数|规格|规范)[书表]?|(?:采购|货物|设备)清单"
    ),
    "scoring": r"评[分标审](?:标准|办法|细则|方法|表)表?",
    "contract": r"合同(?:书|条款|文本|草案|范本|样本)?|协议书",
}
# What a purchase document does, not what it is about: it obliges, awards points and fills in fields.
_CUES = (
    r"(?:投标人|供[应货]商|中标人|中标单位|申请人|投标单位|乙方)"
    r"(?:[^,。;\n]{0,8}(?:须|不得?[低少]于)|应|需|不得|具[有备]|提供|承诺|负责|在|自)"
    r"|[得加扣]\d{1,3}(?:\.\d)?[分%]|(?:项目编号|采购方式|预算金额|最高限价|交货期|质保期)[:|为]|本项目|投标截止"
    r"|(?:投标|履约)保证金|技术(?:参数|要求)|规格(?:型号|[|,])|验收合格|[★▲≥≤]"
)
# News, a CV and an official circular speak of purchases without being one.
_OTHER_GENRES = (
    r"记者|本报讯|新华社|通讯员|据悉|日电|责任编辑|据报道|据了解|(?m:^近日,|^日前,)"
    r"|求职意向|教育背景|自我评价|各省、自治区|现就[^。]{0,40}通知如下"
)
_KEY_SECTIONS = {Section.NOTICE, Section.INSTRUCTIONS, Section.QUALIFICATION, Section.TECHNICAL, Section.SCORING}


def file_type_of(chunks: Sequence[EvidenceChunk], sections: set[Section]) -> tuple[str, str, Citation | None]:
    """The type, and the title that declares it, if one does."""
    text = readable("\n".join(chunk.text for chunk in chunks)[:SAMPLED_CHARACTERS])
    cues = len(compiled(_CUES).findall(text))
    kind, title, citation = _titled(chunks)
    identified = says(r"(?:项目|招标|采购)(?:编号|名称)[:|]", text)
    whole = len(sections & _KEY_SECTIONS) >= 3
    if kind == "other" and (whole and identified):
        kind, title, citation = None, "", None
    other_genre = says(_OTHER_GENRES, text[:1500]) and not identified and not whole and kind != "tender"
    if kind == "other" or other_genre:
        return "other", title, citation
    if kind is None and (not cues or len(text) > cues * CHARACTERS_PER_CUE or _is_statute(chunks, text)):
        return "other", "", None
    if kind == "contract" and not says("采购|中标|成交|供货|货物|服务|工程", text):
        return "other", title, citation
    if kind is None:
        title, citation = _cover(chunks)
    # A whole tender may open with its notice or its scoring table, and a requirements form may hold every chapter.
    if kind is None or (
        whole and kind != "amendment" and len(sections & _KEY_SECTIONS) > (3 if kind == "notice" else 2)
    ):
        return _untitled(text, sections), title, citation
    return kind, title, citation


def _titled(chunks: Sequence[EvidenceChunk]) -> tuple[str | None, str, Citation | None]:
    for chunk in chunks[:OPENING_CHUNKS]:
        title = readable(chunk.text[: 3 * LONGEST_TITLE]).replace("\n", "")
        if chunk.kind == ChunkKind.CONTENTS or len(title) > LONGEST_TITLE or says("[。;,:]", title):
            continue
        # A numbered heading names a part of the file, not the file.
        if says(r"^(?:第.{1,3}[章节部]|[一二三四五六七八九十\d]{1,2}[、.])", title):
            break
        for kind, pattern in _TITLES.items():
            if says(rf"(?:{pattern})(?:信息)?(?:\([^()]{{0,16}}\))?\|?$", title):
                return kind, title.strip("|"), Citation(chunk_id=chunk.chunk_id, start=0, end=len(chunk.text))
    return None, "", None


def _cover(chunks: Sequence[EvidenceChunk]) -> tuple[str, Citation | None]:
    """A cover page that follows warnings or summary tables."""
    for chunk in chunks[: 10 * OPENING_CHUNKS]:
        if len(chunk.text) <= LONGEST_TITLE and says(rf"^[^\d、]{{0,6}}(?:{_TITLES['tender']})$", readable(chunk.text)):
            return readable(chunk.text), Citation(chunk_id=chunk.chunk_id, start=0, end=len(chunk.text))
    return "", None


def _is_statute(chunks: Sequence[EvidenceChunk], text: str) -> bool:
    articles = sum(says(r"^\W{0,3}第[一二三四五六七八九十百]{1,5}条", chunk.text[:12]) for chunk in chunks)
    return articles >= 3 and says("本(?:法|条例|办法|细则)", text) and not says("甲方|本项目", text)


def _untitled(text: str, sections: set[Section]) -> str:
    named = sections - {Section.FRONT, Section.UNKNOWN}
    if len(named) <= 1 and text.count("甲方") >= 3 and text.count("乙方") >= 3 and "投标人" not in text:
        return "contract"
    return "tender"
