"""PDF: the text layer where there is a usable one, OCR where there is not."""

import math
from contextlib import closing
from functools import partial

import pypdfium2
import tablers

from jarvis_assets.documents import limits
from jarvis_assets.documents.blocks import Block, Picture, Unread
from jarvis_assets.documents.geometry import Box, PageLayout
from jarvis_assets.documents.layout import blocks_of
from jarvis_assets.documents.layout_margins import MARGIN
from jarvis_assets.documents.limits import Unreadable
from jarvis_assets.documents.pdf_artwork import artwork_of, render_picture
from jarvis_assets.documents.pdf_text import characters, fragments_of, is_garbled
from jarvis_assets.documents.pictures import PictureReader
from jarvis_assets.documents.wording import gap_reason

_SCAN_DPI = 170
_SCAN_PIXELS = 6_000_000
_STRAY_CHARACTERS = 80
"""A scan may carry a page number, a stamp or a scanner's name as real text."""
_OUTLINED_TEXT_SEGMENTS = 1500
_MOST_PATHS = 20_000


def read_pdf(content: bytes, document: pypdfium2.PdfDocument, pictures: PictureReader) -> list[Block]:
    """Pictures are rendered on demand, so the document must stay open while the blocks are used."""
    document.init_forms()
    layouts = []
    try:
        ruled = tablers.Document(bytes=content)
    except RuntimeError as error:
        raise Unreadable("corrupt", format="PDF") from error
    with ruled:
        for index in range(len(document)):
            try:
                with closing(document[index]) as page:
                    layouts.append(_layout(page, index + 1, ruled, pictures))
            except RuntimeError:
                layouts.append(PageLayout(1, 1, extras=[(0, Unread(gap_reason("page_broken"), page=index + 1))]))
    names = (document.get_attachment(index).get_name() for index in range(document.count_attachments()))
    return [*blocks_of(layouts), *(Unread(gap_reason("embedded_file", name=name), aside=name) for name in names)]


def _layout(page: pypdfium2.PdfPage, number: int, ruled: tablers.Document, pictures: PictureReader) -> PageLayout:
    width, height = page.get_size()
    artwork = artwork_of(page)
    covered = sum((box[2] - box[0]) * (box[3] - box[1]) for box, _ in artwork.images) / max(width * height, 1)
    with closing(page.get_textpage()) as text_page:
        text = characters(text_page)
        drawn = covered > 0.5 or artwork.curve_segments > _OUTLINED_TEXT_SEGMENTS
        garbled = is_garbled(text)
        if garbled or (drawn and len("".join(text.split())) < _STRAY_CHARACTERS):
            scale = min(_SCAN_DPI / 72, math.sqrt(_SCAN_PIXELS / max(width * height, 1)))
            decodable = all(across * down <= limits.PIXELS for _, (across, down) in artwork.images)
            return pictures.read_page(
                lambda: page.render(scale).to_pil() if decodable else None, number, garbled=garbled
            )
        layout = PageLayout(width, height, tables=_tables(ruled, number) if 0 < artwork.paths < _MOST_PATHS else [])
        cells = [cell for table in layout.tables for cell in table]
        layout.fragments = fragments_of(page, text_page, text, cells, number)
    if artwork.invisible_text and covered > 0.5:
        # Somebody else's OCR lies under the picture of the page.
        for fragment in layout.fragments:
            fragment.from_ocr = True
        return layout
    for box, pixels in artwork.images:
        if box[3] < MARGIN * height or box[1] > (1 - MARGIN) * height:
            layout.extras.append((box[1], Unread(gap_reason("margin_picture"), material=False, page=number)))
        else:
            load = partial(render_picture, page.pdf, number, box, pixels)
            layout.extras.append((box[1], Picture(load, (box[2] - box[0], box[3] - box[1]), number)))
    return layout


def _tables(ruled: tablers.Document, number: int) -> list[list[Box]]:
    page = ruled.get_page(number - 1)
    tables = tablers.find_tables(page, extract_text=False)
    page.clear_cache()
    return [[cell.bbox for cell in table.cells] for table in tables]
