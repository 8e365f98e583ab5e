"""Gives each chunk its section, its role and its lot."""

import re
from collections.abc import Sequence
from itertools import groupby

from jarvis_assets.core.records import ChunkKind, EvidenceChunk
from jarvis_assets.core.text import plain
from jarvis_assets.documents.wording import place
from jarvis_assets.tender.lines import tidy
from jarvis_assets.tender.lots import lots_of
from jarvis_assets.tender.profile_records import DocumentProfile
from jarvis_assets.tender.review_records import BINDING_ROLES, Clause, Role, Section
from jarvis_assets.tender.sections import LONGEST_TITLE, POINTS, section_named, sections_of

_FILE_SECTIONS = {
    "notice": Section.NOTICE,
    "requirements": Section.TECHNICAL,
    "scoring": Section.SCORING,
    "contract": Section.CONTRACT,
}
_SECTION_ROLES = {
    Section.QUALIFICATION: Role.QUALIFICATION,
    Section.SCORING: Role.SCORING,
    Section.CONTRACT: Role.CONTRACT,
    Section.FORMS: Role.FORM,
    Section.GENERAL_TERMS: Role.POLICY,
}
_NUMBER = r"[\W\d一二三四五六七八九十]{0,8}"
_GUIDANCE = re.compile(
    rf"{_NUMBER}(?:(?:编制|填写|使用)?指引|编制说明|填写说明|编制提示)[:】]"
    rf"|{_NUMBER}(?:(?:招标|采购|磋商|谈判)文件中?|采购人(?:[、或者和及]+采购代理机构)?)?不得(?:将|以|设[置定]|限定|指定|标明|通过|对供应商)"
    r"[^。]{0,160}(?:资格(?:条件|要求)|评审因素|资质条款|加分条件|差别待遇|歧视|特定的|最低限价)[^。]{0,160}。?$"
    rf"|{_NUMBER}《[^》]{{2,40}}(?:法|条例|细则|办法)》第[一二三四五六七八九十百]+条(?![^。]{{0,6}}(?:规定)?的?(?:条件|要求))"
)
_DEFINITION = re.compile(rf"{_NUMBER}[“\"][^”\"]{{1,16}}[”\"][:,]?(?:是|系)?指")
_ATTACHMENT = re.compile(rf"{_NUMBER}(?:具体|内容|格式)?(?:详见|见|参见)(?:附件|附表|附录)[^。,]{{0,20}}。?$")
_QUALIFYING_LABEL = re.compile(r"(?:投标人|供应商|申请人|特定|其他)的?资[格质](?:要求|条件)|^资格(?:要求|条件)")
_PROCEDURE = re.compile("无效|废标|串通|程序|委员会|小组|原则|评[标审]要求|澄清|政策|纪律|监控|审查|定标|修正")
_BUYERS_COLUMN = re.compile("(?:招标|采购|磋商)(?:文件)?的?(?:技术|商务|服务)?(?:要求|参数|规格|需求|条款)")
_LINE = re.compile(".+")
_BARE_NUMBERS = 4
SHORTEST_REQUIREMENT = 16


def classify_clauses(chunks: Sequence[EvidenceChunk], profiles: Sequence[DocumentProfile]) -> list[Clause]:
    profile_of = {profile.source_id: profile for profile in profiles}
    clauses = []
    for source_id, group in groupby(chunks, key=lambda chunk: chunk.source_id):
        own, profile = list(group), profile_of[source_id]
        sections = sections_of(own, _FILE_SECTIONS.get(profile.file_type, Section.FRONT))
        astray = _astray(own)
        sections = [Section.UNKNOWN if at in astray else section for at, section in enumerate(sections)]
        doubtful = astray | _loose_cells(own, sections)
        clauses += [
            Clause(
                case_id=chunk.case_id,
                chunk_id=chunk.chunk_id,
                section=section,
                role=_role(chunk, section),
                certain=not (at in doubtful or (profile.unfamiliar and section in (Section.FRONT, Section.UNKNOWN))),
                lot=lot,
            )
            for at, (chunk, section, lot) in enumerate(zip(own, sections, lots_of(own, sections), strict=True))
        ]
    return _with_requirements_in_forms(clauses, chunks)


def _astray(chunks: Sequence[EvidenceChunk]) -> set[int]:
    """The boxes and pictures at a file's end whose place in it is not known. They may bind, whatever came last."""
    last = max((at for at, chunk in enumerate(chunks) if chunk.headings), default=len(chunks))
    asides = place("text_box"), place("picture", number="")
    return {at for at in range(last + 1, len(chunks)) if chunks[at].locator.startswith(asides)}


def _loose_cells(chunks: Sequence[EvidenceChunk], sections: Sequence[Section]) -> set[int]:
    """Bare numbers among the criteria are left of a table that lost its rows, and with them whom each line is about."""
    loose = {at for at, chunk in enumerate(chunks) if sections[at] == Section.SCORING and not chunk.cells}
    return loose if sum(chunks[at].text.isdecimal() for at in loose) >= _BARE_NUMBERS else set()


def _with_requirements_in_forms(clauses: list[Clause], chunks: Sequence[EvidenceChunk]) -> list[Clause]:
    """Some buyers state their specification only in the response table of the bid forms. There it binds."""
    stated = {
        _opening(cell[line.start() : line.start() + 3 * SHORTEST_REQUIREMENT])
        for chunk, clause in zip(chunks, clauses, strict=True)
        if clause.role in BINDING_ROLES
        for cell in chunk.cells or [chunk.text]
        # The two tables may part the same paragraphs into rows differently.
        for line in _LINE.finditer(cell)
    }
    columns: dict[tuple[str, int | None], int] = {}
    mended = []
    for chunk, clause in zip(chunks, clauses, strict=True):
        table = (chunk.source_id, chunk.table)
        if clause.role == Role.FORM and table in columns:
            opening = _opening("".join(chunk.cells[columns[table] :][:1]))
            if len(opening) == SHORTEST_REQUIREMENT and opening not in stated:
                clause = clause.model_copy(update={"role": Role.REQUIREMENT, "certain": False})
        elif clause.role == Role.FORM and chunk.row == 1:
            columns.update((table, at) for at, cell in enumerate(chunk.cells) if _BUYERS_COLUMN.fullmatch(tidy(cell)))
        mended.append(clause)
    return mended


def _opening(text: str) -> str:
    return plain(text[: 3 * SHORTEST_REQUIREMENT])[:SHORTEST_REQUIREMENT]


def _role(chunk: EvidenceChunk, section: Section) -> Role:
    if chunk.kind == ChunkKind.CONTENTS or _is_bare_heading(chunk):
        return Role.NAVIGATION
    if section in (Section.FORMS, Section.GENERAL_TERMS):
        return _SECTION_ROLES[section]
    text = tidy(chunk.text[:400])
    for pattern, role in [(_GUIDANCE, Role.POLICY), (_DEFINITION, Role.DEFINITION), (_ATTACHMENT, Role.ATTACHMENT)]:
        if pattern.match(text):
            return role
    if section not in (Section.SCORING, Section.CONTRACT) and _QUALIFYING_LABEL.search(text[:20]):
        return Role.QUALIFICATION
    if section == Section.SCORING and _is_procedure(chunk):
        return Role.REQUIREMENT
    return _SECTION_ROLES.get(section, Role.REQUIREMENT)


def _is_procedure(chunk: EvidenceChunk) -> bool:
    """A chapter on evaluation also says how the panel works and when bids are void, which awards no marks."""
    titles = "".join(chunk.headings[1:][-2:])
    return (
        not chunk.cells and bool(_PROCEDURE.search(titles)) and "评分" not in titles and not POINTS.search(chunk.text)
    )


def _is_bare_heading(chunk: EvidenceChunk) -> bool:
    """A heading that only names its section. Many that look like headings state a requirement, and those bind."""
    if chunk.kind != ChunkKind.HEADING:
        return False
    title = tidy(chunk.text)
    return len(title) <= LONGEST_TITLE // 2 and not re.search(r"[:,(].{2}", title[3:]) and bool(section_named(title))
