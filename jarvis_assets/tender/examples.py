"""Places a rule's examples in a short, neutral tender and reviews it."""

import re
from dataclasses import dataclass, replace
from datetime import date

from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import CELL_SEPARATOR, ChunkKind, EvidenceChunk, Source
from jarvis_assets.tender.chain import Judged, judge_tender
from jarvis_assets.tender.library import Library
from jarvis_assets.tender.review_records import Section
from jarvis_assets.tender.rule_files import Rule

# Fixed, so that an example's result does not change with the calendar. An example may state a date of its own.
EXAMPLE_DAY = date(2026, 6, 1)
_COVER = {"项目名称": "示例采购项目", "采购方式": "公开招标"}
_CHAPTERS = {
    Section.NOTICE: "第一章 招标公告",
    Section.QUALIFICATION: "第二章 投标人资格要求",
    Section.INSTRUCTIONS: "第三章 投标人须知",
    Section.TECHNICAL: "第四章 技术要求",
    Section.COMMERCIAL: "第五章 商务要求",
    Section.SCORING: "第六章 评分标准",
    Section.CONTRACT: "第七章 合同条款",
    Section.FORMS: "第八章 投标文件格式",
    Section.GENERAL_TERMS: "第九章 通用条款",
}
_PADDING = ["投标人自行承担参加本次采购活动的全部费用。" * 25] * 10
_SWITCH = re.compile(rf"\[({'|'.join([Section.FRONT, *_CHAPTERS])})\]\s*")


@dataclass(frozen=True)
class ExampleResult:
    text: str
    should_fire: bool
    fired: bool
    why: str
    """The reasons of the verdicts, or else the rule's result."""


def try_examples(rule: Rule, library: Library) -> list[ExampleResult]:
    alone = replace(library, rules={rule.id: rule})
    results = []
    for should_fire, texts in [(True, rule.fires), (False, rule.passes)]:
        for text in texts:
            judged = judge_example(text, alone, rule.example_section)
            (result,) = judged.rule_results
            why = " ".join(verdict.reason for verdict in judged.verdicts) or f"{result.status} {result.detail}".strip()
            results.append(ExampleResult(text, should_fire, bool(judged.findings()), why))
    return results


def judge_example(text: str, library: Library, section: Section = Section.TECHNICAL) -> Judged:
    """A line that starts with `[section]` moves to that chapter, and a line with " | " in it is a table row.

    A line `[full]` pads the tender to a length at which a clause can be called missing.
    """
    lines: dict[Section, list[str]] = {name: [] for name in Section}
    for line in map(str.strip, text.splitlines()):
        if line == "[full]":
            lines[Section.INSTRUCTIONS] += _PADDING
            continue
        if switch := _SWITCH.match(line):
            section, line = Section(switch[1]), line[switch.end() :]
        if line:
            lines[section].append(line)
    cover = [f"{key}：{value}" for key, value in _COVER.items() if key not in text]
    chunks: list[EvidenceChunk] = []
    for line in ["政府采购文件", *cover, *lines[Section.FRONT]]:
        chunks.append(_chunk(line, (), chunks))
    for name, heading in _CHAPTERS.items():
        for line in [heading, *lines[name]]:
            chunks.append(_chunk(line, (heading,), chunks))
    source = Source(
        case_id="example",
        source_id="example",
        name="example.txt",
        digest=content_id(text),
        format="txt",
        characters=sum(len(chunk.text) for chunk in chunks),
    )
    return judge_tender([source], chunks, library, today=EXAMPLE_DAY)


def _chunk(line: str, headings: tuple[str, ...], before: list[EvidenceChunk]) -> EvidenceChunk:
    chunk = EvidenceChunk(
        case_id="example",
        chunk_id=f"example-{len(before)}",
        source_id="example",
        file="example.txt",
        position=len(before),
        text=line,
        locator=" › ".join([*headings, str(len(before) + 1)]),
        kind=ChunkKind.HEADING if (line,) == headings else ChunkKind.PARAGRAPH,
        headings=headings,
    )
    if CELL_SEPARATOR not in line:
        return chunk
    above = before[-1]
    row = {"table": above.table or len(before), "row": (above.row or 0) + 1, "cells": tuple(line.split(CELL_SEPARATOR))}
    return chunk.model_copy(update={"kind": ChunkKind.TABLE_ROW, **row})
