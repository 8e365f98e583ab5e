"""A vision model looks at the scanned pages and the pictures that hold text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from jarvis_assets.core.records import Source
from jarvis_assets.documents.ocr.snapshots import snapshots
from jarvis_assets.documents.wording import place
from jarvis_assets.tender.enhanced import material
from jarvis_assets.tender.enhanced.additions import vetted
from jarvis_assets.tender.enhanced.guards import Discarded
from jarvis_assets.tender.enhanced.inquiry import Inquiry, Request
from jarvis_assets.tender.enhanced.material import Passage
from jarvis_assets.tender.enhanced.policy import policy, prompt
from jarvis_assets.tender.enhanced.records import PictureFlag, Unseen
from jarvis_assets.tender.enhanced.replies import Allegations
from jarvis_assets.tender.reports.originals import original_content
from resources.models.records import Role

_PAGED = ("pdf", "image")


@dataclass(frozen=True)
class _Spot:
    source: Source
    number: int
    """Of the page, or in a file without pages of the picture."""
    passages: list[Passage]
    """What OCR made of it."""

    @property
    def place(self) -> str:
        return place("page", page=self.number) if self.source.format in _PAGED else place("picture", number=self.number)

    def unseen(self, reason: str) -> Unseen:
        return Unseen(reason=reason, place=f"{self.source.name} › {self.place}")


def look_at_pictures(inquiry: Inquiry) -> None:
    """What the model reads in a picture counts only if OCR read it too. Otherwise a person is sent to the picture."""
    gathered = inquiry.gathered
    spots = sorted(_spots(inquiry), key=lambda spot: bool(spot.passages))
    most = policy().limits.pictures if inquiry.asker.model_for(Role.VISION) else 0
    gathered.unseen += [spot.unseen("no_room" if most else "no_vision") for spot in spots[most:]]
    requests, spot_of, jpegs = [], {}, _jpegs(spots[:most], inquiry)
    for spot in spots[:most]:
        if picture := jpegs[spot.source.source_id].get(spot.number):
            requests.append(_request(spot, picture, inquiry))
            spot_of[id(requests[-1])] = spot
        else:
            gathered.unseen.append(spot.unseen("no_picture"))
    for request, answer in inquiry.answers(requests):
        spot = spot_of.pop(id(request))
        for allegation in answer.value.findings[: policy().limits.findings_per_reply]:
            try:
                gathered.additions.append(vetted(allegation, spot.passages, answer.model, inquiry))
            except Discarded as why:
                gathered.discarded.append(str(why))
                flag = PictureFlag(file=spot.source.name, place=spot.place, family=allegation.family)
                gathered.flags += [flag] if str(why) == "quote" and flag not in gathered.flags else []
    gathered.unseen += [spot.unseen("no_answer") for spot in spot_of.values()]


def _spots(inquiry: Inquiry) -> Iterator[_Spot]:
    for source in inquiry.review.tender.sources:
        label = place("page", page=r"(\d+)") if source.format in _PAGED else place("picture", number=r"(\d+)")
        step = re.compile(rf"(?:^| › ){label}(?:（| › |$)")
        found: dict[int, list[Passage]] = {
            int(match[1]): [] for gap in source.gaps if gap.material and (match := step.search(gap.locator))
        }
        for passage in inquiry.passages:
            chunk = passage.chunk
            if chunk.from_ocr and chunk.source_id == source.source_id and (match := step.search(chunk.locator)):
                found.setdefault(int(match[1]), []).append(passage)
        yield from (_Spot(source, number, found[number]) for number in sorted(found))


def _request(spot: _Spot, picture: bytes, inquiry: Inquiry) -> Request:
    question = prompt("picture_review", "tests", "findings").question(
        Allegations,
        images=[picture],
        purchase=inquiry.purchase,
        law=inquiry.law,
        passages=material.shown(*material.batches(spot.passages, inquiry.room)[:1] or [[]]),
        already_reported=inquiry.reported(spot.passages),
    )
    return Request(question, ())


def _jpegs(spots: Sequence[_Spot], inquiry: Inquiry) -> dict[str, dict[int, bytes]]:
    """By source and number."""
    jpegs = {}
    for source in dict.fromkeys(spot.source for spot in spots):
        content = original_content(source, inquiry.originals)
        numbers = [spot.number for spot in spots if spot.source is source]
        jpegs[source.source_id] = snapshots(content, source.format, numbers) if content else {}
    return jpegs
