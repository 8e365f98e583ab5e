"""Case - Source - EvidenceChunk <- Citation - Claim - Challenge - Verdict.

A `Row` is one row of a warehouse table and a `Record` is a struct inside one. Fields become typed columns.
"""

from enum import StrEnum

from pydantic import AwareDatetime, BaseModel, ConfigDict

from jarvis_assets.core.characters import written_span


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Row(Record):
    case_id: str


class Gap(Record):
    """Something that was not read or could not be had."""

    gap_id: str
    locator: str
    reason: str
    material: bool = True
    """False for a logo, seal or product photo: it is listed, but hides no text."""


class Source(Row):
    """Something that was read. One that could not be read at all has no characters and a gap that says why."""

    source_id: str
    name: str
    digest: str
    format: str
    characters: int
    pages: int | None = None
    url: str | None = None
    publisher: str | None = None
    tier: int | None = None
    """1 (statutory filing) to 7 (estimate). A tender has none."""
    published_at: AwareDatetime | None = None
    gaps: tuple[Gap, ...] = ()


class ChunkKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    TABLE_ROW = "table_row"
    CONTENTS = "contents"
    """A line of a contents page."""


CELL_SEPARATOR = " | "


class EvidenceChunk(Row):
    """Verbatim text, with a locator that a person can find."""

    chunk_id: str
    source_id: str
    file: str
    position: int
    """Reading order within the source, from 0."""
    text: str
    """A table row is its `cells` joined by CELL_SEPARATOR; paragraphs inside a cell are joined by a newline."""
    locator: str
    kind: ChunkKind = ChunkKind.PARAGRAPH
    page: int | None = None
    headings: tuple[str, ...] = ()
    """The headings above, outermost first. A heading ends its own path."""
    table: int | None = None
    """Number of the table within the source, from 1. A table that crosses pages keeps its number."""
    row: int | None = None
    cells: tuple[str, ...] = ()
    """One for each grid column. A merged cell's text stands once, in its first row and column; the rest are empty."""
    merged_above: tuple[int, ...] = ()
    """Columns, from 0, whose cell continues the one above."""
    from_ocr: bool = False
    written: str = ""
    """The file's own characters, where they only look like `text`: radicals, or some that do not show."""
    struck: tuple[int, ...] = ()
    """Where in `text` the characters stand that are shown with a line through them."""


class Stance(StrEnum):
    DIRECT = "direct"
    SUPPORTING = "supporting"
    CONFLICTING = "conflicting"
    REBUTTING = "rebutting"


class Citation(Record):
    """A span of a chunk. The quote is always read from the chunk, never stored."""

    chunk_id: str
    start: int
    end: int
    stance: Stance = Stance.DIRECT

    def overlaps(self, other: "Citation") -> bool:
        return self.chunk_id == other.chunk_id and self.start < other.end and other.start < self.end

    def quote(self, chunk: EvidenceChunk) -> str:
        return chunk.text[self.start : self.end]

    def verbatim(self, chunk: EvidenceChunk) -> str:
        """The quote in the file's own characters, by which a program finds it there."""
        return (chunk.written or chunk.text)[slice(*written_span(chunk.text, chunk.written, self.start, self.end))]


class BasisKind(StrEnum):
    FACT = "fact"
    AUTHORITY = "authority"
    FORMULA = "formula"


class Basis(Record):
    """Where a number that is not in a cited span comes from: a stored fact, an authority or a recorded formula."""

    kind: BasisKind
    text: str
    """Spells each number as the report prints it, such as "performance_bond / budget = 300000 / 2000000 = 15%"."""
    arithmetic: str = ""
    """An analyst's working, in figures and operators alone, so that code can do it again."""
    result: str = ""
    """What the arithmetic comes to, as it is printed."""


class Claim(Row):
    """One statement that could be wrong."""

    claim_id: str
    statement: str
    citations: tuple[Citation, ...] = ()
    bases: tuple[Basis, ...] = ()
    missing: tuple[str, ...] = ()
    """Evidence that the claim needs and that was looked for in vain."""


class Severity(StrEnum):
    NONE = "none"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Challenge(Row):
    """An objection to a claim, and whether it stood. Stored as `falsification_records`."""

    challenge_id: str
    claim_id: str
    dimension: str
    raised_by: str
    """The word "rule", or the name of a model."""
    objection: str
    severity: Severity
    stands: bool
    fatal: bool = False
    """If it stands, the claim is refuted rather than in doubt."""
    citations: tuple[Citation, ...] = ()


class Outcome(StrEnum):
    UPHELD = "upheld"
    CONTESTED = "contested"
    REFUTED = "refuted"
    UNDETERMINED = "undetermined"


class Verdict(Row):
    claim_id: str
    outcome: Outcome
    reason: str
    strength: float
    """0 to 1, computed by code in the workflow's own way."""
    data_digest: str
    """Digest of the rules, policy and other data files that were in force."""


class Actor(Record):
    """Who did something, as they were called then."""

    name: str
    account: str = ""
    """Empty for the computer's own user: at the command line, or at a desk without accounts."""


class Ruling(StrEnum):
    ACCEPTED = "accepted"
    DISMISSED = "dismissed"
    UNDECIDED = "undecided"
    """A decision taken back, or a note kept without one."""
    CORRECTED = "corrected"
    WITHDRAWN = "withdrawn"
    """A correction taken back."""


class DecidedPlace(Record):
    """A span with its chunk's text, which a later reading or draft may no longer hold."""

    chunk_id: str
    passage: str
    start: int
    end: int


class Decision(Row):
    """A person's word on a claim or a fact. It lives outside the partitions that a rerun replaces."""

    workflow: str
    subject_id: str
    """The claim or fact as it was when they decided."""
    subject_key: str
    """For a tender, the point's `decision_key`, or the fact's name and lot."""
    ruling: Ruling
    value: str | None = None
    """The corrected value of a fact."""
    note: str = ""
    decided_at: AwareDatetime
    decided_by: Actor | None = None
    """None if it was made before accounts existed."""
    lot: str | None = None
    places: tuple[DecidedPlace, ...] = ()
    """Where a tender's finding or misread fact stood."""
    was: str | None = None
    """The value that a correction replaces, as it was printed. None stands for every value of the fact."""

    @property
    def decides(self) -> bool:
        return self.ruling in (Ruling.ACCEPTED, Ruling.DISMISSED)

    @property
    def is_on_fact(self) -> bool:
        return self.ruling in (Ruling.CORRECTED, Ruling.WITHDRAWN)
