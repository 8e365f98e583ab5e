"""A model's opinion of the prose that code left unverifiable. It is labelled, and never touches a number."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from jarvis_assets.core.asking import Asker, ModelReply, Quote, cite, fitted, load_prompt, passages
from jarvis_assets.core.records import EvidenceChunk
from jarvis_assets.retrieval.packs import pack_context
from jarvis_assets.retrieval.ranking import ChunkIndex
from jarvis_assets.verification.records import Check, Finding, Part, Proof
from jarvis_assets.verification.wording import Wording
from resources.models.records import Answer, ModelFailure

_PASSAGES = 6


class Judgement(ModelReply):
    verdict: Literal["supported", "contradicted", "unverifiable"]
    quotes: tuple[Quote, ...] = ()


def judge_prose(
    checks: Sequence[Check], chunks: Sequence[EvidenceChunk], asker: Asker
) -> tuple[list[Check], list[str]]:
    """The checks with the model's opinions, and why any question went unanswered."""
    return fitted(asker, lambda: _judge(checks, chunks, asker))


def _judge(checks: Sequence[Check], chunks: Sequence[EvidenceChunk], asker: Asker) -> tuple[list[Check], list[str]]:
    prompt = load_prompt(Path(__file__).parent / "data" / "judge.toml")
    index = ChunkIndex(chunks)
    shown: dict[tuple[str, Part], dict[str, EvidenceChunk]] = {}
    for check in checks:
        for part in check.parts:
            if check.verdict == part.verdict == Finding.UNVERIFIABLE and not (part.numeric or part.own_view):
                pack = pack_context(
                    index.rank(part.text, about_filings=True)[:_PASSAGES],
                    asker.evidence_characters // 3,
                    question=part.text,
                )
                cut = [
                    piece.chunk.model_copy(update={"text": piece.chunk.text[piece.start : piece.end]})
                    for piece in pack.pieces
                ]
                shown |= {(check.text, part): {chunk.chunk_id: chunk for chunk in cut}} if cut else {}
    questions = [
        prompt.question(Judgement, statement=text, part=part.text, passages=passages(evidence.values()))
        for (text, part), evidence in shown.items()
    ]
    answers = dict(zip(shown, asker.ask_all(questions), strict=True))
    judged = {key: _judged(key[1], answer, shown[key]) for key, answer in answers.items() if isinstance(answer, Answer)}
    failures = [str(answer) for answer in answers.values() if isinstance(answer, ModelFailure)]
    revised = [
        Check.of(each.text, each.locator, (judged.get((each.text, part), part) for part in each.parts))
        for each in checks
    ]
    return revised, list(dict.fromkeys(failures))


def _judged(part: Part, answer: Answer[Judgement], chunks: dict[str, EvidenceChunk]) -> Part:
    citations = cite(answer.value.quotes, chunks)
    if not citations or answer.value.verdict == Finding.UNVERIFIABLE:
        return part
    chunk = chunks[citations[0].chunk_id]
    proof = Proof(file=chunk.file, page=chunk.page, quote=citations[0].quote(chunk), from_ocr=chunk.from_ocr)
    reason = Wording.like(part.text).quoting("judged", proof, model=answer.model)
    return Part(
        text=part.text, verdict=Finding(answer.value.verdict), reason=reason, sources=(proof,), judged_by=answer.model
    )
