"""A PDF by clause: the text layer where there is a usable one, OCR where there is not."""

import math
from collections import Counter
from contextlib import closing
from functools import partial

import pypdfium2
import tablers

from jarvis_assets.documents.blocks import Block, Paragraph, Picture, Unread
from jarvis_assets.documents.layout.blocks import blocks_of
from jarvis_assets.documents.layout.geometry import Box, PageLayout, cell_at
from jarvis_assets.documents.layout.margins import MARGIN
from jarvis_assets.documents.layout.rulings import ruled_tables
from jarvis_assets.documents.limits import Unreadable
from jarvis_assets.documents.ocr.pictures import PictureReader
from jarvis_assets.documents.pdf.artwork import artwork_of, render_picture
from jarvis_assets.documents.pdf.fields import typed_over
from jarvis_assets.documents.pdf.fragments import fragments_of
from jarvis_assets.documents.pdf.layer import PaleText, TextLayer
from jarvis_assets.documents.pdf.triage import Kind, rendered, triage
from jarvis_assets.documents.pdf.unseen import drop_off_page, is_cropped
from jarvis_assets.documents.unseen import hidden_gaps
from jarvis_assets.documents.wording import gap_reason, place

_SCAN_SHARE = 1 / 2
_MOST_PATHS = 20_000
_TRAILER_BYTES = 4096
_TICK_BOX_POINTS = 12


def read_pdf(content: bytes, document: pypdfium2.PdfDocument, pictures: PictureReader) -> tuple[list[Block], list[str]]:
    """The blocks, and the number printed on each page.

    Pictures are rendered on demand, so the document must stay open while the blocks are used.
    """
    layouts = []
    document.init_forms()
    pale: PaleText = set()
    try:
        ruled = tablers.Document(bytes=content)
    except RuntimeError as error:
        raise Unreadable("corrupt", format="PDF") from error
    with ruled:
        for index in range(len(document)):
            try:
                with closing(document[index]) as page:
                    layouts.append(_layout(page, TextLayer(page, pale), index + 1, ruled, pictures))
            except RuntimeError:
                layouts.append(PageLayout(1, 1, extras=[(0, Unread(gap_reason("page_broken"), page=index + 1))]))
    _skip_running_pictures(layouts)
    blocks = blocks_of(layouts)
    for name in (document.get_attachment(index).get_name() for index in range(document.count_attachments())):
        blocks.append(Unread(gap_reason("embedded_file", name=name), placeless=True))
    if b"%%EOF" not in content.rstrip(b"\0")[-_TRAILER_BYTES:]:
        blocks.append(Unread(gap_reason("cut_short"), placeless=True))
    return blocks, [layout.printed for layout in layouts]


def _layout(
    page: pypdfium2.PdfPage, layer: TextLayer, number: int, ruled: tablers.Document, pictures: PictureReader
) -> PageLayout:
    beyond = drop_off_page(page, layer)
    artwork = artwork_of(page)
    kind, hidden = triage(page, layer, artwork, _SCAN_SHARE)
    if kind in (Kind.SCAN, Kind.GARBLED):
        return pictures.read_page(partial(rendered, page, page.get_rotation()), number, garbled=kind is Kind.GARBLED)
    _, _, width, height = layer.shown(*page.get_bbox())
    paths = [layer.shown(*box) for box in artwork.path_boxes] if len(artwork.path_boxes) < _MOST_PATHS else []
    tables = _ruled_cells(ruled, page, layer, number) if artwork.ruled and paths else []
    tables = [cells for cells in tables if any(cell_at([(0, 0, width, height)], *cell[:2]) for cell in cells)]
    fields, typed = typed_over(page, layer, number)
    fragments = fragments_of(layer, [cell for cells in tables for cell in cells], number, paths) + fields
    layout = PageLayout(width, height, fragments, tables)
    if layer.watermarked:
        layout.extras.append((0, Unread(gap_reason("watermark"), material=False, page=number)))
    if kind is Kind.LAYERED:
        layout = pictures.read_layered(rendered(page, layer.rotation), layout, number)
    else:
        layout.extras += [(box[1], _picture(page, number, box, pixels)) for box, pixels in artwork.images]
        layout.extras += [(0, gap) for gap in hidden_gaps(hidden + ("" if is_cropped(page) else beyond), number)]
    layout.extras += [(math.inf, Paragraph(line, aside=place("annotation"), page=number)) for line in typed]
    if not layout.fragments and not layout.extras:
        layout.extras.append((0, Unread(gap_reason("blank_page"), material=False, page=number)))
    return layout


def _picture(page: pypdfium2.PdfPage, number: int, box: Box, pixels: tuple[int, int]) -> Picture:
    return Picture(partial(render_picture, page.pdf, number, box, pixels), (box[2] - box[0], box[3] - box[1]), number)


def _skip_running_pictures(layouts: list[PageLayout]) -> None:
    """A picture in the margin of several pages is a logo. One that stands there once may be anything."""
    in_margin = [
        (layout, index, top, picture)
        for layout in layouts
        for index, (top, picture) in enumerate(layout.extras)
        if isinstance(picture, Picture) and picture.size_points
        if top + picture.size_points[1] < MARGIN * layout.height or top > (1 - MARGIN) * layout.height
    ]
    sizes = [tuple(map(round, picture.size_points or ())) for *_, picture in in_margin]
    copies = Counter(sizes)
    for (layout, index, top, picture), size in zip(in_margin, sizes, strict=True):
        if copies[size] > 1:
            layout.extras[index] = top, Unread(gap_reason("margin_picture"), material=False, page=picture.page)


def _ruled_cells(ruled: tablers.Document, page: pypdfium2.PdfPage, layer: TextLayer, number: int) -> list[list[Box]]:
    sheet = ruled.get_page(number - 1)
    # On its own, tablers takes only lines and thin bars. A cell or a table's frame may be one outlined rectangle.
    boxes = (rectangle.bbox for rectangle in sheet.objects.rects if rectangle.is_stroked)
    frames = [box for box in boxes if min(box[2] - box[0], box[3] - box[1]) > _TICK_BOX_POINTS]
    found = tablers.get_edges(
        sheet,
        explicit_h_edges=[tablers.Edge("h", box[0], y, box[2], y) for box in frames for y in box[1::2]],
        explicit_v_edges=[tablers.Edge("v", x, box[1], x, box[3]) for box in frames for x in box[::2]],
    )
    edges = [*found["h"], *found["v"]]
    sheet.clear_cache()
    # tablers ignores the page's rotation and origin, and only flips the vertical axis.
    height = page.get_bbox()[3] - page.get_bbox()[1]
    lines = [layer.shown(edge.x1, height - edge.y2, edge.x2, height - edge.y1) for edge in edges]
    across = [line for line in lines if line[2] - line[0] > line[3] - line[1]]
    return ruled_tables(across, [line for line in lines if line[2] - line[0] <= line[3] - line[1]], exact=True)
