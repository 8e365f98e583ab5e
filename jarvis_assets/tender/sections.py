"""Which part of a tender each chunk lies in, from its chapter, its headings and the shape of its table."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, zip_longest

from jarvis_assets.core.quantities import whole_number
from jarvis_assets.core.records import ChunkKind, EvidenceChunk
from jarvis_assets.tender.lines import tidy
from jarvis_assets.tender.review_records import Section

LONGEST_TITLE = 40

_CHAPTER = re.compile(
    r"第(?P<number>[一二三四五六七八九十]{1,3}|\d{1,2})(?P<unit>册|卷|章|部分|篇)[、:.]?(?P<title>[^。;]*)$"
)
_CONTRACT_PART = re.compile(r"(?:第.节|[一二三]、)?(?:合同协议书|[通专]用合同条款)$")
_NUMBERED = re.compile(r"[★▲]?(?P<number>[一二三四五六七八九十]{1,3})[、.](?P<title>[^。;,]*)$")
_ANNEX = re.compile(
    r"附[件录][\d一二三四五六七八九十]{0,3}[、:.]?(?P<title>(?:采购|用户|项目)需求书?|技术(?:要求|参数|规范书?)|评分(?:标准|细则|办法))$"
)
# The first that fits wins: 合同格式 is a contract, and 资格证明文件格式 a form.
_TITLES = [
    (Section.TECHNICAL, r"(?:需求|技术)[^合]{0,12}[、及和与][^合]{0,8}合同"),
    (
        Section.CONTRACT,
        r"(?<!授予)(?<!签订)(?<!签署)合同(?!的?(?:授予|签订|签署|履行|融资|包|公告|备案|期|分包|金额|价))|协议书?(?:范本|文本)",
    ),
    (Section.QUALIFICATION, r"(?:申请人|投标人|供应商)的?资格要求"),
    (Section.INSTRUCTIONS, r"对通用条款的补充|前附表|资料表|须知"),
    (Section.FORMS, r"格式(?!自)|范本|样式|(?:投标|响应|应答|报价)文件的?(?:组成|构成|模板)|^附件$"),
    (Section.GENERAL_TERMS, r"通用条款|通用部分"),
    (
        Section.SCORING,
        r"评分|评[标审](?:办法|方法|标准|细则|信息|因素|指标|规则|原则|程序|$)|(?:磋商|谈判)(?:办法|方法|程序)",
    ),
    (Section.QUALIFICATION, r"资格|资质要求|合格的?(?:投标人|供应商)"),
    (
        Section.TECHNICAL,
        r"技术|采购需求|[户目标]需求|需求书|(?:采购|招标|服务|项目|磋商)内容|服务要求|[采货]\w清单|参数|规格",
    ),
    (Section.COMMERCIAL, r"商务|付款|支付方式|售后服务"),
    (Section.TECHNICAL, r"需求|(?:项目|招标|采购)要求|项目说明|工程量清单|图纸"),
    (Section.NOTICE, r"公告|邀请"),
]
_TITLE_PATTERNS = [(section, re.compile(pattern)) for section, pattern in _TITLES]
_SCORING_TITLE = re.compile(r"评分|评[标审](?:标准|细则|信息|因素)")
_APPRAISAL = re.compile(r"考核|考评|满意度|绩效|验收")
# What a heading inside a chapter may turn that chapter into. Forms and contracts have headings on every topic.
_NEEDS = {Section.TECHNICAL, Section.COMMERCIAL, Section.QUALIFICATION, Section.SCORING}
_REFINES = {
    Section.NOTICE: {Section.QUALIFICATION},
    Section.INSTRUCTIONS: {Section.QUALIFICATION, Section.SCORING},
    Section.SCORING: {Section.QUALIFICATION},
    Section.QUALIFICATION: _NEEDS,
    Section.TECHNICAL: _NEEDS,
    Section.COMMERCIAL: _NEEDS,
}
_BIDDERS_CREDENTIALS = re.compile(
    r"(?:投标人|供应商|申请人|单位)的?(?:特定|基本)?资[格质]|资格(?:性?审查|条件)|^\W*\w?\W*资格要求"
)
_OPENS_QUALIFICATIONS = re.compile(r"(?:合格)?(?:投标人|供应商|申请人)的?资格(?:要求|条件):?$")
_COVER = re.compile(r"(?:政府采购)?(?:公开)?(?:招标|采购|竞争性磋商|竞争性谈判)文件$|(?:特别)?警示条款$")
_SCORING_HEADER = re.compile(r"评[分审标](?:因素|项|准则|标准|细则|内容|指标)")
POINTS = re.compile(r"[得加计]\s*(?:\d[\d.]*\s*[分%％]|满分)|不得分")
_ASIDE = re.compile(r"\([^()]{0,80}\)")
_TOPICAL = (Section.FRONT, Section.UNKNOWN)


@lru_cache(maxsize=4096)
def section_named(title: str) -> Section | None:
    title = _ASIDE.sub("", title)
    if len(title) > LONGEST_TITLE:
        return None
    return next((section for section, pattern in _TITLE_PATTERNS if pattern.search(title)), None)


def sections_of(chunks: Sequence[EvidenceChunk], start: Section) -> list[Section]:
    """For the chunks of one file. `start` is what the file is before any title says otherwise."""
    outline = _Outline(start)
    sections = [
        outline.read(chunk, _title_text(chunk, following)) for chunk, following in zip_longest(chunks, chunks[1:])
    ]
    index = 0
    for table, group in groupby(chunks, key=lambda chunk: chunk.table):
        rows = list(group)
        if table is not None and _scores_bids(rows, sections[index]):
            sections[index : index + len(rows)] = [Section.SCORING] * len(rows)
        index += len(rows)
    return [
        Section.SCORING if section in _TOPICAL and POINTS.search(chunk.text) else section
        for chunk, section in zip(chunks, sections, strict=True)
    ]


class _Outline:
    """Follows a file's titles in reading order."""

    def __init__(self, start: Section) -> None:
        self._start = self._chapter = self._part = start
        self._in_chapters = self._in_general_volume = self._awaits_title = False
        self._opened_at = self._last_number = 0
        self._next_chapter, self._line_before = (0, ""), 0

    def read(self, chunk: EvidenceChunk, text: str) -> Section:
        numbered = _NUMBERED.match(text)
        titled = _CHAPTER.match(text)
        if found := self._chapter_in_turn(chunk) or (
            titled if titled and _opens_chapter(titled, chunk, self._chapter) else None
        ):
            self._read_chapter(found)
        elif _CONTRACT_PART.match(text) and self._chapter == Section.SCORING:
            self._open(Section.CONTRACT)
        elif self._awaits_title:
            self._open(section_named(text) or self._chapter)
            self._in_chapters, self._awaits_title = self._chapter not in _TOPICAL, False
        elif found := _ANNEX.match(text):
            self._open(section_named(found["title"]) or self._chapter)
        elif not self._in_chapters and _COVER.match(text):
            self._open(self._start)
        elif not self._in_chapters and numbered:
            self._read_top_title(numbered["title"], whole_number(numbered["number"]))
        elif not self._in_chapters and text and chunk.kind == ChunkKind.HEADING and len(chunk.headings) == 1:
            self._read_top_title(text, None)
        elif numbered:
            self._part = _refined(numbered["title"], self._chapter) or self._chapter
        elif _OPENS_QUALIFICATIONS.match(text) and self._chapter in (Section.NOTICE, *_TOPICAL):
            self._part = Section.QUALIFICATION
        return _innermost(chunk.headings, self._chapter) or self._part

    def _chapter_in_turn(self, chunk: EvidenceChunk) -> re.Match[str] | None:
        """A title that bears the next chapter's number opens it, however it is set, unless it is in a list of them."""
        short = len(chunk.text) <= LONGEST_TITLE and not chunk.cells
        found = _CHAPTER.search(tidy(chunk.text)) if short and "第" in chunk.text[:3] else None
        before, self._line_before = self._line_before, _number(found)[0] if found else 0
        if not found or not self._in_chapters or found["title"][-1:].isdigit() or found.string[0] in "见按照":
            return None
        return found if _number(found) == self._next_chapter and before != self._next_chapter[0] - 1 else None

    def _open(self, section: Section) -> None:
        self._chapter = self._part = section

    def _read_chapter(self, found: re.Match[str]) -> None:
        named = section_named(found["title"])
        self._next_chapter = _number(found)[0] + 1, found["unit"]
        if found["unit"] in "册卷" or named in (Section.NOTICE, Section.TECHNICAL):
            self._in_general_volume = named == Section.GENERAL_TERMS
        self._open(Section.GENERAL_TERMS if self._in_general_volume else named or Section.UNKNOWN)
        self._in_chapters = named is not None or self._in_general_volume
        self._awaits_title = not found["title"]

    def _read_top_title(self, title: str, number: int | None) -> None:
        """In a file without chapters. A contract or a form numbers its own headings afresh, and those do not end it."""
        named = section_named(title)
        resumes = number == self._opened_at + 1 and (not self._last_number or number != self._last_number + 1)
        if (
            self._chapter not in (Section.CONTRACT, Section.FORMS)
            or resumes
            or named in (Section.FORMS, Section.SCORING)
        ):
            unnamed = self._start if self._start not in _TOPICAL or self._chapter == self._start else Section.UNKNOWN
            self._open(named or unnamed)
            self._opened_at, self._last_number = number or -1, 0
        else:
            self._last_number = number or self._last_number


def _number(chapter: re.Match[str]) -> tuple[int, str]:
    return whole_number(chapter["number"]), chapter["unit"]


def _title_text(chunk: EvidenceChunk, following: EvidenceChunk | None) -> str:
    """Empty if the chunk cannot be a title."""
    if len(chunk.text) > 2 * LONGEST_TITLE or chunk.kind == ChunkKind.TABLE_ROW:
        return ""
    text = tidy(chunk.text)
    # The first chapter's own title, straight after a contents page, is easily read as one more line of it.
    opens_body = text.startswith("第一章") and following is not None and following.kind != ChunkKind.CONTENTS
    return text if chunk.kind != ChunkKind.CONTENTS or opens_body else ""


def _opens_chapter(found: re.Match[str], chunk: EvidenceChunk, chapter: Section) -> bool:
    """A contract or a bid's outline has chapters and parts of its own, which stay inside it."""
    if chapter == Section.FORMS and found["title"].endswith(("文件", "部分", "材料", "标", "函", "表")):
        return found["unit"] in "册卷章" and section_named(found["title"]) in (Section.CONTRACT, Section.SCORING)
    if chapter in (Section.CONTRACT, Section.FORMS) and chunk.kind != ChunkKind.HEADING:
        return found["unit"] != "部分" and section_named(found["title"]) is not None
    if chapter in (Section.CONTRACT, Section.FORMS) and len(chunk.headings) > 1:
        return found["unit"] in "册卷章" and section_named(found["title"]) is not None
    return True


@lru_cache(maxsize=1024)
def _innermost(headings: tuple[str, ...], chapter: Section) -> Section | None:
    # Outside chapters, the outermost heading has had its say in reading order.
    for heading in map(tidy, reversed(headings[chapter in _TOPICAL :])):
        if _CHAPTER.match(heading):
            break
        if section := _refined(heading, chapter):
            return section
    return None


def _refined(title: str, chapter: Section) -> Section | None:
    section = section_named(title)
    if section == Section.SCORING and (not _SCORING_TITLE.search(title) or _APPRAISAL.search(title)):
        return None
    if section == Section.QUALIFICATION and (not _BIDDERS_CREDENTIALS.search(title) or title.endswith("函")):
        return None
    return section if section in _REFINES.get(chapter, _NEEDS if chapter in _TOPICAL else ()) else None


def _scores_bids(rows: Sequence[EvidenceChunk], section: Section) -> bool:
    """A table that marks bids, wherever it stands. One that appraises the contractor's work does not count."""
    if section in (Section.FORMS, Section.CONTRACT, Section.GENERAL_TERMS):
        return False
    text = "".join(row.text for row in rows)
    marks_bids = len(POINTS.findall(text)) >= 2 and re.search("投标人|供应商|报价", text)
    header = any(_SCORING_HEADER.search(tidy(row.text[:80])) for row in rows[:6])
    return bool(
        marks_bids and header and (section in _TOPICAL or re.search("评标基准价|价格分|报价得分|投标文件", text))
    )
