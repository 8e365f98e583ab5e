"""Review points as a question shows them: numbered, each with the passages around its quotes."""

from collections.abc import Iterator, Sequence

from jarvis_assets.core.asking import Prompt
from jarvis_assets.core.grouping import grouped
from jarvis_assets.tender.enhanced import material
from jarvis_assets.tender.enhanced.guards import Discarded
from jarvis_assets.tender.enhanced.inquiry import Inquiry, Request
from jarvis_assets.tender.enhanced.material import Passage
from jarvis_assets.tender.enhanced.replies import Views
from jarvis_assets.tender.findings import Finding
from jarvis_assets.tender.reports.wording import authorities_of

_PLACES_SHOWN = 3
_POINT_OVERHEAD = 500
"""Characters for a point's title, reason and articles. It also keeps a reply to a couple of dozen points."""


def requests_on(inquiry: Inquiry, findings: Sequence[Finding], prompt: Prompt) -> list[Request]:
    parts = grouped(inquiry.passages, lambda passage: passage.chunk.chunk_id)
    bundles = [(finding, _context(inquiry, list(_quoted(finding, parts)))) for finding in findings]
    requests = []
    for pack in material.packed(bundles, lambda bundle: _size(bundle[1]) + _POINT_OVERHEAD, inquiry.room):
        chosen = [finding for finding, _ in pack]
        passages = material.in_order(passage for _, context in pack for passage in context)
        question = prompt.question(
            Views,
            purchase=inquiry.purchase,
            law={each.id: each.gist for finding in chosen for each in authorities_of(finding, inquiry.review)},
            passages=material.shown(passages),
            points=[_point(number, finding, parts) for number, finding in enumerate(chosen, start=1)],
        )
        requests.append(Request(question, passages, chosen))
    return requests


def finding_numbered(number: int, request: Request) -> Finding:
    if not 1 <= number <= len(request.findings):
        raise Discarded("reference")
    return request.findings[number - 1]


def evidence_of(finding: Finding) -> list[str]:
    """The texts from which words about a point may take their numbers."""
    return [*(place.chunk.text for place in finding.places), *(basis.text for basis in finding.point.bases)]


def _quoted(finding: Finding, parts: dict[str, list[Passage]]) -> Iterator[Passage]:
    for place in finding.places[:_PLACES_SHOWN]:
        own = parts[place.chunk.chunk_id]
        yield next((part for part in own if place.quote in part.text), own[0])


def _context(inquiry: Inquiry, quoted: list[Passage]) -> list[Passage]:
    """The quoted passages, then the neighbours of the first while there is room."""
    main = quoted[0]
    numbers = (main.number - 1, main.number + 1)
    near = (inquiry.passages[number - 1] for number in numbers if 1 <= number <= len(inquiry.passages))
    wanted = {each.number: each for each in (*quoted, *near) if each in quoted or each.chunk.file == main.chunk.file}
    return material.packed(wanted.values(), material.size_of, inquiry.room * 3 // 4)[0]


def _size(passages: Sequence[Passage]) -> int:
    return sum(map(material.size_of, passages))


def _point(number: int, finding: Finding, parts: dict[str, list[Passage]]) -> dict[str, object]:
    point = finding.point
    quotes = zip(_quoted(finding, parts), finding.places, strict=False)
    return {
        "point": number,
        "title": point.statement,
        "reason": point.reason,
        "quotes": [{"passage": str(passage.number), "quote": place.quote} for passage, place in quotes],
        "places_not_shown": len(finding.places[_PLACES_SHOWN:]),
        "authorities": point.authorities,
    }
