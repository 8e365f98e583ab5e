"""A tender as the checks read it: its own sentences by scope, and what stands around a match."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.quantities import chinese_number
from jarvis_assets.core.records import ChunkKind, Citation
from jarvis_assets.core.text import fold_width
from jarvis_assets.tender.lines import TICKED, Line, chosen
from jarvis_assets.tender.notes.kinds import Check, Reach, Scope, pattern
from jarvis_assets.tender.notes.standard_list import Standards
from jarvis_assets.tender.requirements.phrases import Language
from jarvis_assets.tender.requirements.records import Act
from jarvis_assets.tender.review_records import BINDING_ROLES, Section
from jarvis_assets.tender.sentences import Corpus, Sentence
from jarvis_assets.tender.tender import Tender

NEAR = 40
_NOTHING = re.compile("(?!)")
# What binds among the bid forms is a specification that the buyer wrote into a response table.
_SPECIFICATION = {Section.TECHNICAL, Section.FORMS, Section.UNKNOWN}
_NEEDS = {*_SPECIFICATION, Section.COMMERCIAL}
_CONDITIONS = {Section.SCORING, Section.QUALIFICATION}
# The contract is left out: its blanks are filled in at signing, and its wording is the agency's.
_TERMS = {*_NEEDS, *_CONDITIONS, Section.NOTICE, Section.INSTRUCTIONS}
_SECTIONS: dict[Scope, set[Section]] = {
    "specification": _SPECIFICATION,
    "needs": _NEEDS,
    "criteria": {Section.SCORING},
    "conditions": _CONDITIONS,
    "terms": _TERMS,
}


@dataclass(frozen=True, slots=True)
class Spot:
    """Words that a check found. They are the match's group `quote`, if it has one."""

    sentence: Sentence
    start: int
    end: int
    match: re.Match[str]

    def __getitem__(self, group: str) -> str:
        return self.match[group] or ""

    def number(self, group: str) -> Decimal:
        return Decimal(self[group]) if self[group].isdigit() else chinese_number(self[group])

    @property
    def words(self) -> str:
        return self.sentence.text[self.start : self.end]

    def widened(self) -> "Spot":
        """To the pauses on either side, or to the words alone on a side where none is near."""
        text, pause = self.sentence.text, pattern("{pause}")
        before, after = pause.split(text[: self.start])[-1], pause.split(text[self.end :], maxsplit=1)[0]
        start, end = self.start - len(before) * (len(before) <= NEAR), self.end + len(after) * (len(after) <= NEAR)
        return replace(self, start=start, end=end)

    def cite(self) -> Citation:
        return self.sentence.cite(self.start, self.end)


@dataclass(frozen=True)
class Remark:
    """A place worth a note, with the values that the check's wording names."""

    citation: Citation
    values: dict[str, object] = field(default_factory=dict)


def remark(spot: Spot, **values: object) -> Remark:
    return Remark(spot.cite(), values)


class Draft:
    def __init__(self, tender: Tender, language: Language, standards: Standards) -> None:
        self.tender, self.language, self.standards = tender, language, standards
        self._corpora: dict[Scope, Corpus] = {}
        self._said: dict[tuple[str, str], bool] = {}

    def corpus(self, scope: Scope) -> Corpus:
        if scope not in self._corpora:
            self._corpora[scope] = Corpus(
                list(self._as_typed())
                if scope == "as_typed"
                else [each for each in self._binding if each.clause.section in _SECTIONS[scope]]
            )
        return self._corpora[scope]

    def find(self, scope: Scope, expression: str) -> Iterator[Spot]:
        corpus, compiled = self.corpus(scope), pattern(expression)
        group = compiled.groupindex.get("quote", 0)
        for match in compiled.finditer(corpus.text):
            sentence, offset = corpus.at(match.start(group))
            yield Spot(sentence, match.start(group) - offset, min(match.end(group) - offset, len(sentence.text)), match)

    def spots(self, check: Check) -> list[Spot]:
        if self.tender.profile.project_type in check.not_for:
            return []
        return [
            spot.widened() if check.whole_phrase else spot
            for spot in self.find(check.scope, check.finds)
            if not any(self._says(expression, reach, spot) for reach, expression in check.unless.items())
            and all(self._says(expression, reach, spot) for reach, expression in check.needs.items())
            and (not check.about or not self._demanded[spot.sentence.number].isdisjoint(check.about))
        ]

    def _says(self, expression: str, reach: Reach, spot: Spot) -> bool:
        """Remembered, because a long cell or a whole tender is asked the same thing for each of its matches."""
        key = expression, self._text(reach, spot)
        if key not in self._said:
            self._said[key] = pattern(expression).search(key[1]) is not None
        return self._said[key]

    def _text(self, reach: Reach, spot: Spot) -> str:
        sentence = spot.sentence
        match reach:
            case "words":
                return spot.words
            case "before":
                return sentence.text[max(spot.start - NEAR, 0) : spot.start].rpartition("\n")[2]
            case "after":
                return sentence.text[spot.end : spot.end + NEAR].partition("\n")[0]
            case "sentence":
                return sentence.text
            case "column":
                return sentence.column or ""
            case "labels":
                return f"{sentence.labels}\n{sentence.lead_in}"
            case "context":
                return sentence.context
            case "passage":
                return self._passages[sentence.chunk.chunk_id]
            case "table":
                return self._tables.get(_table_of(sentence)) or self._passages[sentence.chunk.chunk_id]
            case "tender":
                return self.corpus("terms").text

    @cached_property
    def _binding(self) -> list[Sentence]:
        return [each for each in self.tender.sentences if each.clause.role in BINDING_ROLES]

    @cached_property
    def _passages(self) -> dict[str, str]:
        passages = grouped(self._binding, lambda each: each.chunk.chunk_id)
        return defaultdict(str, {chunk_id: "\n".join(each.text for each in own) for chunk_id, own in passages.items()})

    @cached_property
    def _tables(self) -> dict[tuple[str, int | None], str]:
        tables = grouped((each for each in self._binding if each.chunk.cells), _table_of)
        return {table: "\n".join(each.text for each in own) for table, own in tables.items()}

    @cached_property
    def _demanded(self) -> dict[int, set[str]]:
        """The attributes that each sentence asks for, by its number."""
        asked = defaultdict(set)
        for row in self.tender.requirements:
            if row.act == Act.DEMAND and (sentence := self.tender.sentence_at(row.citation)):
                asked[sentence.number].add(row.attribute)
        return asked

    def _as_typed(self) -> Iterator[Sentence]:
        """Whole passages with their blanks. Options that were passed over for a ticked one are struck out."""
        for chunk in self.tender.binding_chunks(*_TERMS - {Section.FORMS}):
            if chunk.kind != ChunkKind.CONTENTS:
                clause = self.tender.clause_by_id[chunk.chunk_id]
                text = chosen(chunk.text) if any(box in chunk.text for box in TICKED) else fold_width(chunk.text)
                line = Line(chunk, clause.section, clause.lot, text, filler=_NOTHING)
                yield Sentence(line, clause, -1, 0, text, headings="\n".join(chunk.headings))


def _table_of(sentence: Sentence) -> tuple[str, int | None]:
    return sentence.chunk.source_id, sentence.chunk.table
