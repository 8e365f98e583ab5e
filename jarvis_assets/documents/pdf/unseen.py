"""Text in a PDF that the page does not show: a scanner's text layer, hidden text, or what lies beyond its edge."""

import pypdfium2
import pypdfium2.raw as pdfium

from jarvis_assets.documents.layout.geometry import cell_at
from jarvis_assets.documents.pdf.artwork import Artwork, is_invisible
from jarvis_assets.documents.pdf.layer import BLANK, LINE, TextLayer
from jarvis_assets.documents.pdf.undrawn import renderings, undrawn_positions

_PROBE_SCALE = 0.5


def shown_and_hidden(page: pypdfium2.PdfPage, layer: TextLayer, artwork: Artwork) -> tuple[str, str]:
    """The page's text with what does not show blanked, and the part of that which no picture accounts for."""
    text = layer.text
    if artwork.picture_over_text and _looks_the_same_without_text(page):
        return BLANK * len(text), ""
    undrawn = undrawn_positions(page, layer, artwork)
    if not (artwork.invisible_text or undrawn):
        return text, ""
    shown, hidden = list(text), []
    pictures = [box for box, _ in artwork.images]
    for index, sign in enumerate(text):
        if not sign.isspace() and (index in undrawn or is_invisible(layer.text_object(index))):
            shown[index] = BLANK
            if not cell_at(pictures, *layer.middle(index)):
                hidden.append(" " * text[index - 1].isspace() + sign)
    return "".join(shown), "".join(hidden)


def is_cropped(page: pypdfium2.PdfPage) -> bool:
    """Then what lies beyond its edge is a printer's note or the facing page."""
    return bool(page.get_cropbox() != page.get_mediabox())


def drop_off_page(page: pypdfium2.PdfPage, layer: TextLayer) -> str:
    """Takes what lies beyond the page's edge out of the layer, and returns it."""
    sheet, text = [layer.shown(*page.get_bbox())], layer.text
    ends = (at for line in LINE.finditer(text) for at in (line.start(), line.end() - 1))
    if all(cell_at(sheet, *layer.middle(at)) for at in ends):
        return ""
    beyond = {at for at, sign in enumerate(text) if not (sign.isspace() or cell_at(sheet, *layer.middle(at)))}
    layer.text = "".join(BLANK if at in beyond else sign for at, sign in enumerate(text))
    return "".join(sign for at, sign in enumerate(text) if at in beyond or sign.isspace())


def _looks_the_same_without_text(page: pypdfium2.PdfPage) -> bool:
    """A picture over the text may be a transparent stamp. Only drawing the page tells."""
    without, whole = renderings(page, [text.raw for text in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT])], _PROBE_SCALE)
    return bool((without == whole).all())
