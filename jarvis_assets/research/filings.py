"""One company's filings, as the rule-based analyst and red team read them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.ids import content_id
from jarvis_assets.core.records import Citation, EvidenceChunk, Stance
from jarvis_assets.documents.document import Document
from jarvis_assets.financials.records import Figure, Financials, Printed
from jarvis_assets.research.records import ResearchSource
from jarvis_assets.research.templates import Template
from jarvis_assets.retrieval.ranking import ChunkIndex


@dataclass(frozen=True)
class Filings:
    """Holds nothing that was published after `as_of`."""

    case_id: str
    company: str
    language: str
    """Of the report, "zh" or "en". The filings may be in the other."""
    as_of: date
    template: Template
    sources: Sequence[ResearchSource]
    documents: Mapping[str, Document]
    """By source id."""
    chunks: Sequence[EvidenceChunk]
    financials: Financials
    """Merged over the filings. Each record's `file` is a source's name, and its `company` is this one."""
    history_years: int

    @property
    def figures(self) -> Sequence[Figure]:
        return self.financials.figures

    def source_named(self, file: str) -> ResearchSource:
        return next(source for source in self.sources if source.name == file)

    def cite_figure(self, printed: Printed, stance: Stance = Stance.DIRECT) -> Citation | None:
        """The row of a figure, segment or one-off. Company facts are laid out as pages, so they are cited alike."""
        source_id, page = self.source_named(printed.file).source_id, printed.page or 0
        if self._text(source_id, page)[printed.start : printed.end] != printed.line:
            return self._cite_words(source_id, page, printed.line, stance)
        return self.cite(source_id, page, printed.start, printed.end, stance)

    def claim_id(self, topic: str, statement: str) -> str:
        return content_id("research", self.case_id, self.company, topic, statement)

    def cite(self, source_id: str, page: int, start: int, end: int, stance: Stance = Stance.DIRECT) -> Citation | None:
        """A span of a page's text. One that runs over two passages is cut to the one that holds more of it."""
        text = self._text(source_id, page)
        found, offset = [], 0
        for chunk in self._on_page[source_id, page]:
            offset = text.find(chunk.text, offset)
            first, last = max(start - offset, 0), min(end - offset, len(chunk.text))
            if offset >= 0 and first < last:
                found.append(Citation(chunk_id=chunk.chunk_id, start=first, end=last, stance=stance))
            offset = max(offset, 0) + 1
        longest = max(found, key=lambda citation: citation.end - citation.start, default=None)
        return longest or self._cite_words(source_id, page, text[start:end], stance)

    def _text(self, source_id: str, page: int) -> str:
        return next((each.text for each in self.documents[source_id].pages if each.number == page), "")

    def _cite_words(self, source_id: str, page: int, words: str, stance: Stance) -> Citation | None:
        """A resumed case keeps its passages and figures, though a later release may lay the page out otherwise."""
        for chunk in self._on_page[source_id, page] if words else ():
            if (start := chunk.text.find(words)) >= 0:
                return Citation(chunk_id=chunk.chunk_id, start=start, end=start + len(words), stance=stance)
        return None

    def quote(self, citation: Citation) -> str:
        return citation.quote(self.chunk_by_id[citation.chunk_id])

    @cached_property
    def chunk_by_id(self) -> dict[str, EvidenceChunk]:
        return {chunk.chunk_id: chunk for chunk in self.chunks}

    @cached_property
    def index(self) -> ChunkIndex:
        return ChunkIndex(self.chunks)

    @cached_property
    def _on_page(self) -> dict[tuple[str, int | None], list[EvidenceChunk]]:
        in_order = sorted(self.chunks, key=lambda chunk: chunk.position)
        return grouped(in_order, lambda chunk: (chunk.source_id, chunk.page))
