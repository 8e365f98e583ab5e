"""Gives each chunk its section, its role and its lot."""

import re
from collections.abc import Sequence

from jarvis_assets.core.records import ChunkKind, EvidenceChunk
from jarvis_assets.tender.profile_records import DocumentProfile
from jarvis_assets.tender.review_records import Clause, Role, Section

_SECTIONS = {
    Section.FORMS: "格式",
    Section.GENERAL_TERMS: "通用条款",
    Section.CONTRACT: "合同",
    Section.SCORING: "评分|评标|评审",
    Section.QUALIFICATION: "资格",
    Section.COMMERCIAL: "商务",
    Section.TECHNICAL: "技术|需求",
    Section.INSTRUCTIONS: "须知",
    Section.NOTICE: "公告|邀请",
}
_ROLES = {
    Section.FORMS: Role.FORM,
    Section.CONTRACT: Role.CONTRACT,
    Section.SCORING: Role.SCORING,
    Section.QUALIFICATION: Role.QUALIFICATION,
}


def classify_clauses(chunks: Sequence[EvidenceChunk], profiles: Sequence[DocumentProfile]) -> list[Clause]:
    clauses = []
    for chunk in chunks:
        named = (name for title in chunk.headings[::-1] for name, words in _SECTIONS.items() if re.search(words, title))
        section = next(named, Section.UNKNOWN if chunk.headings else Section.FRONT)
        role = Role.NAVIGATION if chunk.kind == ChunkKind.CONTENTS else _ROLES.get(section, Role.REQUIREMENT)
        clauses.append(Clause(case_id=chunk.case_id, chunk_id=chunk.chunk_id, section=section, role=role))
    return clauses
