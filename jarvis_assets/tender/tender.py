"""The indexed view of one case that rules and finders read."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.records import CELL_SEPARATOR, Citation, EvidenceChunk, Gap, Source
from jarvis_assets.core.text import plain
from jarvis_assets.tender.lines import Lines, binding_lines
from jarvis_assets.tender.profile_records import DocumentProfile, Fact, Regime
from jarvis_assets.tender.requirements.records import UNKNOWN, Act, Requirement
from jarvis_assets.tender.review_records import BINDING_ROLES, Clause, Section
from jarvis_assets.tender.scoring_table import scoring_schemes
from jarvis_assets.tender.scoring_table.scheme import Scheme
from jarvis_assets.tender.sentences import Sentence, sentences_of


@dataclass(frozen=True)
class Tender:
    sources: Sequence[Source]
    chunks: Sequence[EvidenceChunk]
    profiles: Sequence[DocumentProfile]
    clauses: Sequence[Clause]
    facts: Sequence[Fact]
    requirements: Sequence[Requirement] = ()

    @property
    def case_id(self) -> str:
        return self.sources[0].case_id

    @cached_property
    def is_tender(self) -> bool:
        """Whether any file is about a purchase."""
        return any(profile.file_type != "other" for profile in self.profiles)

    @cached_property
    def profile(self) -> DocumentProfile:
        """The main file's profile, which also holds the values of the whole purchase."""
        main = min(self.profiles, key=lambda profile: (profile.file_type != "tender", profile.file_type == "other"))
        corrected = {fact.name: fact.word for fact in self.facts if fact.corrected and fact.lot is None}
        update: dict[str, object] = {name: corrected[name] for name in corrected.keys() & {"method", "project_type"}}
        if "regime" in corrected:
            update |= {
                "regime": Regime(corrected["regime"] or ""),
                "regime_ground": "corrected",
                "regime_citation": None,
            }
        return main.model_copy(update=update)

    @cached_property
    def gaps(self) -> list[tuple[str, Gap]]:
        """Each with the name of its file."""
        return [(source.name, gap) for source in self.sources for gap in source.gaps]

    @cached_property
    def unread(self) -> list[Gap]:
        """The gaps that may hide text."""
        return [gap for _, gap in self.gaps if gap.material]

    @cached_property
    def chunk_by_id(self) -> dict[str, EvidenceChunk]:
        return {chunk.chunk_id: chunk for chunk in self.chunks}

    @cached_property
    def clause_by_id(self) -> dict[str, Clause]:
        return {clause.chunk_id: clause for clause in self.clauses}

    @cached_property
    def sentences(self) -> list[Sentence]:
        return _sentences(tuple(self._purchase_chunks), tuple(self.clauses))

    def sentence_at(self, citation: Citation) -> Sentence | None:
        """The sentence in which a span starts."""
        own = self._sentences_by_chunk.get(citation.chunk_id, [])
        index = bisect_right(own, citation.start, key=lambda sentence: sentence.cite(0, 1).start)
        return own[max(index - 1, 0)] if own else None

    @cached_property
    def _sentences_by_chunk(self) -> dict[str, list[Sentence]]:
        return grouped(self.sentences, lambda each: each.chunk.chunk_id)

    @cached_property
    def requirements_about(self) -> dict[str, list[Requirement]]:
        return grouped(self.requirements, lambda row: row.attribute)

    @cached_property
    def requirements_in(self) -> dict[str, list[Requirement]]:
        """By chunk."""
        return grouped(self.requirements, lambda row: row.citation.chunk_id)

    @cached_property
    def not_understood(self) -> list[Requirement]:
        """The qualifications and criteria that ask for something outside the vocabulary, each once."""
        rows = [row for row in self.requirements_about.get(UNKNOWN, ()) if row.act == Act.DEMAND]
        return list({plain(self.quote(row.citation)): row for row in reversed(rows)}.values())[::-1]

    @cached_property
    def _purchase_chunks(self) -> list[EvidenceChunk]:
        purchases = {profile.source_id for profile in self.profiles if profile.file_type != "other"}
        return [chunk for chunk in self.chunks if chunk.source_id in purchases]

    @cached_property
    def lines(self) -> Lines:
        return binding_lines(self._purchase_chunks, self.clauses)

    @cached_property
    def schemes(self) -> list[Scheme]:
        """Points that are struck out are not added up."""
        if not any(chunk.struck for chunk in self.chunks):
            return scoring_schemes(self.lines)
        standing = [_without_struck(chunk) for chunk in self._purchase_chunks]
        return scoring_schemes(binding_lines([each for each in standing if each.text.strip("\0 |\n")], self.clauses))

    def quote(self, citation: Citation) -> str:
        return citation.quote(self.chunk_by_id[citation.chunk_id])

    def is_struck(self, citation: Citation) -> bool:
        return any(citation.start <= at < citation.end for at in self.chunk_by_id[citation.chunk_id].struck)

    def facts_named(self, name: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.name == name]

    def binding_chunks(self, *sections: Section) -> list[EvidenceChunk]:
        """The chunks that bind, in the given sections or in all."""
        return [
            self.chunk_by_id[clause.chunk_id]
            for clause in self.clauses
            if clause.role in BINDING_ROLES and (not sections or clause.section in sections)
        ]


def _without_struck(chunk: EvidenceChunk) -> EvidenceChunk:
    """With blanks in their place, so that a citation still fits the whole chunk."""
    if not (struck := set(chunk.struck)):
        return chunk
    text = "".join("\0" if at in struck else character for at, character in enumerate(chunk.text))
    starts = accumulate((len(cell) + len(CELL_SEPARATOR) for cell in chunk.cells), initial=0)
    cells = tuple(text[start : start + len(cell)] for start, cell in zip(starts, chunk.cells, strict=False))
    return chunk.model_copy(update={"text": text, "cells": cells})


@lru_cache(maxsize=1)
def _sentences(chunks: tuple[EvidenceChunk, ...], clauses: tuple[Clause, ...]) -> list[Sentence]:
    """Remembered, because one step reads the requirements from them and the next judges those."""
    return sentences_of(chunks, {clause.chunk_id: clause for clause in clauses})
