"""A note as a reader meets it: with its places, and what a person decided about it in this draft or an earlier one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from jarvis_assets.core.records import Decision, Ruling
from jarvis_assets.tender.decided import Chunks, places_cited, sentence_of
from jarvis_assets.tender.findings import Decidable, Place
from jarvis_assets.tender.notes.records import Note, Problem


@dataclass(frozen=True)
class Noted(Decidable):
    note: Note
    number: int
    problems: list[tuple[Problem, list[Place]]]
    said: Decision | None

    @property
    def dismissed(self) -> bool:
        return self.decision is not None and self.decision.ruling == Ruling.DISMISSED

    @property
    def places(self) -> list[tuple[Problem, Place]]:
        return [(problem, place) for problem, places in self.problems for place in places]


def noted(notes: Iterable[Note], chunks: Chunks, decisions: Sequence[Decision]) -> list[Noted]:
    """A dismissed note keeps its number, so that no other changes."""
    return [
        Noted(
            note,
            number,
            [(each, [Place(chunks[cited.chunk_id], cited) for cited in each.citations]) for each in note.problems],
            _decision_on(note, chunks, decisions),
        )
        for number, note in enumerate((note for note in notes if note.problems), start=1)
    ]


def _decision_on(note: Note, chunks: Chunks, decisions: Sequence[Decision]) -> Decision | None:
    """The latest that saw every sentence of the note, so that a place which a later draft adds is never hidden."""
    own = sorted(
        (each for each in decisions if each.subject_key == note.decision_key), key=lambda each: each.decided_at
    )
    sentences = Counter(map(sentence_of, places_cited(note.citations, chunks) if own else ()))
    return next((each for each in reversed(own) if sentences <= Counter(map(sentence_of, each.places))), None)
