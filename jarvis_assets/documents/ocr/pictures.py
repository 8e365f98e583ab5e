"""Scanned pages and pictures: which are worth the cost of OCR, and what to list when one goes unread."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from jarvis_assets.core.ids import digest_of
from jarvis_assets.documents import limits
from jarvis_assets.documents.blocks import Block, Paragraph, Picture, Row, Table, Unread
from jarvis_assets.documents.layout.geometry import PageLayout
from jarvis_assets.documents.limits import Unreadable
from jarvis_assets.documents.structure.outline_words import outline_words
from jarvis_assets.documents.unseen import hidden_gaps
from jarvis_assets.documents.wording import gap_reason, place

if TYPE_CHECKING:
    from PIL.Image import Image

    from resources.models.ocr import Ocr

_ICON_POINTS = 40
_THUMBNAIL_POINTS = 130
_HAIRLINE_POINTS = 5
_SHORTEST_LINE = 4
_PAGE_SIZED_POINTS = 400 * 450
_PAGES_TO_TRUST, _CHECKED_EVERY = 3, 10


class PictureReader:
    """One for each file, since the limits on OCR are by the file."""

    def __init__(self, ocr: "Ocr | None") -> None:
        self._ocr = ocr if ocr and ocr.engines else None
        self._pictures = self._pictures_read = self._pages_read = 0
        self._layers_agreed = 0
        self._known: dict[str, list[Block]] = {}
        self.engine_failed = False
        """An engine that is installed did not work, so another try may read more."""

    def read_page(self, render: "Callable[[], Image | None]", number: int, *, garbled: bool = False) -> PageLayout:
        from jarvis_assets.documents.ocr import imaging

        layout, reason = PageLayout(1, 1), None
        if self._pages_read >= limits.OCR_PAGES:
            reason = gap_reason("page_limit", limit=limits.OCR_PAGES)
        elif (image := render()) is None:
            reason = gap_reason("picture_unreadable")
        elif imaging.is_blank(image := image.convert("RGB")):
            reason = gap_reason("blank_page")
            return PageLayout(1, 1, extras=[(0, Unread(reason, material=garbled, page=number))])
        else:
            self._pages_read += 1
            layout, reason = self._recognise(image, number)
            if not layout.fragments and not reason:
                reason = gap_reason("ocr_nothing")
        if reason:
            layout.extras.append((0, Unread(gap_reason("garbled", reason=reason) if garbled else reason, page=number)))
        return layout

    def read_layered(self, image: "Image | None", layer: PageLayout, number: int) -> PageLayout:
        """A scan with somebody else's OCR under it. The picture is the document, and that layer only a short cut."""
        from jarvis_assets.documents.ocr import imaging, text_layers

        if image is not None and imaging.is_blank(image):
            return PageLayout(1, 1, extras=[(0, gap) for gap in hidden_gaps(text_layers.text_of(layer), number)])
        for fragment in layer.fragments:
            fragment.from_ocr = True
        whole = image is not None and text_layers.is_whole(layer, image)
        trusted = self._layers_agreed >= _PAGES_TO_TRUST and number % _CHECKED_EVERY
        if whole and (trusted or not self._ocr or self._pages_read >= limits.OCR_PAGES):
            return layer
        scan = self.read_page(lambda: image, number)
        if scan.fragments:
            if whole:
                self._layers_agreed = self._layers_agreed + 1 if text_layers.agree(layer, scan) else 0
            return scan
        for top, gap in () if whole else scan.extras:
            if isinstance(gap, Unread):
                layer.extras.append((top, replace(gap, reason=gap_reason("layer_with_holes", reason=gap.reason))))
        return layer

    def read_picture(self, picture: Picture, lead_in: str) -> list[Block]:
        """`lead_in` is the text just before the picture."""
        self._pictures += 1
        size = picture.size_points
        if size and min(size) > 0 and (max(size) < _ICON_POINTS or min(size) < _HAIRLINE_POINTS):
            blocks: list[Block] = [Unread(gap_reason("picture_without_text"), material=False)]
        elif (content := picture.load()) is None:
            blocks = [_undecodable(picture)]
        elif (digest := digest_of(content)) in self._known:
            blocks = self._known[digest]
        else:
            blocks = self._known[digest] = self._triage(picture, content, lead_in)
        return _placed(blocks, place("picture", number=self._pictures), picture)

    def _triage(self, picture: Picture, content: bytes, lead_in: str) -> list[Block]:
        from jarvis_assets.documents.ocr.images import decoded, is_colourful, open_image

        try:
            image = decoded(open_image(content))
        except Unreadable:
            image = None
        if image is None:
            return [_undecodable(picture)]
        width, height = picture.size_points or (0, 0)
        page_sized, colourful = width * height > _PAGE_SIZED_POINTS, is_colourful(image)
        if colourful and not page_sized and all(words.search(lead_in) for words in outline_words().software_steps):
            return [Unread(gap_reason("screenshot"), material=False)]
        from jarvis_assets.documents.ocr import imaging

        if imaging.is_blank(image) if page_sized else not imaging.holds_text(image, colourful=colourful):
            return [Unread(gap_reason("picture_without_text"), material=False)]
        return self._read_text(image, page_sized)

    def _read_text(self, image: "Image", page_sized: bool) -> list[Block]:
        if self._pictures_read >= limits.OCR_PICTURES and not page_sized:
            return [Unread(gap_reason("picture_limit", limit=limits.OCR_PICTURES))]
        if page_sized and self._pages_read >= limits.OCR_PAGES:
            return [Unread(gap_reason("page_limit", limit=limits.OCR_PAGES))]
        self._pages_read += page_sized
        self._pictures_read += not page_sized
        layout, reason = self._recognise(image, None)
        from jarvis_assets.documents.layout.blocks import blocks_of

        blocks = blocks_of([layout], has_margins=False)
        if reason:
            return [*blocks, Unread(reason)]
        return blocks or [Unread(gap_reason("picture_without_text"), material=False)]

    def _recognise(self, image: "Image", page: int | None) -> tuple[PageLayout, str | None]:
        """What was read, and why that may not be all."""
        if not self._ocr:
            return PageLayout(1, 1), gap_reason("no_ocr")
        from jarvis_assets.documents.ocr.scans import recognise
        from resources.models.ocr import OcrUnavailable

        try:
            scan = recognise(image, self._ocr, page)
        except OcrUnavailable:
            self.engine_failed = True
            return PageLayout(1, 1), gap_reason("no_ocr")
        if not scan.doubtful:
            return scan.layout, None
        return scan.layout, gap_reason("ocr_doubtful" if scan.layout.fragments else "ocr_nothing")


def _undecodable(picture: Picture) -> Unread:
    """A logo is small and squat. What has the shape of a line of writing may be one."""
    width, height = picture.size_points or (0, 0)
    small = 0 < max(width, height) < _THUMBNAIL_POINTS and width < _SHORTEST_LINE * height
    return Unread(gap_reason("small_picture" if small else "picture_unreadable"), material=not small)


def _placed(blocks: Iterable[Block], aside: str, picture: Picture) -> list[Block]:
    """Copies that say which picture they came from. The same picture may stand in several places."""
    placed: list[Block] = []
    for block in blocks:
        if isinstance(block, Table):
            rows = (row.cells for row in block.rows)
            copies = ([replace(cell, blocks=_placed(cell.blocks, aside, picture)) for cell in row] for row in rows)
            placed.append(Table(list(map(Row, copies))))
        elif isinstance(block, Paragraph | Unread):
            placed.append(replace(block, aside=aside, page=picture.page, placeless=picture.placeless))
    return placed
