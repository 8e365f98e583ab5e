"""Hidden and deleted text in RTF and ODT, marked in the copy that anydoc is given.

anydoc reads both as if they showed. It does work out italics and bold through styles and groups, and we have no use
for those. So in the copy, italics mean hidden and bold means deleted.
"""

import io
import re
import zipfile

from lxml import etree

from jarvis_assets.documents import limits
from jarvis_assets.documents.archives import ZIP_ERRORS
from jarvis_assets.documents.limits import Unreadable, require_within
from jarvis_assets.documents.word.legacy_fields import spell_out_odt

_RTF_SWAPS = {b"v": b"i", b"i": b"v", b"deleted": b"b", b"mvfrom": b"b", b"b": b"deleted", b"striked": b"strike"}
# anydoc also reads the entries of an index or a contents page, and runs a text box into its paragraph.
_RTF_SWAPS |= {b"xe": rb"*\xe", b"tc": rb"*\tc", b"shptxt": rb"shptxt\line"}
_RTF_WORD = re.compile(rb"\\(?:\\|(%b)(?![a-zA-Z]))" % b"|".join(_RTF_SWAPS))
_RTF_DELETION = re.compile(rb"\\(?:deleted|mvfrom)1?(?![a-z0-9])(?:(?!\\(?:plain|deleted0|mvfrom0))[^{}])*+")
_RTF_MARK = re.compile(rb"(?<!\\)\\par(?![a-z])")
_RTF_BINARY = re.compile(rb"\\bin(\d{1,10}) ?")
_TEXT, _STYLE, _DRAW, _FORMAT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "style", "drawing", "xsl-fo-compatible")
)
_HIDING_STYLE = "JarvisHidden"


def marked_rtf(content: bytes) -> bytes:
    parts: list[bytes] = []
    at = 0
    while at < len(content):
        binary = _RTF_BINARY.search(content, at)
        end, after = (binary.end(), binary.end() + int(binary[1])) if binary else (len(content), len(content))
        text = _RTF_DELETION.sub(lambda deleted: _RTF_MARK.sub(rb"\\-", deleted[0]), content[at:end])
        parts += _RTF_WORD.sub(lambda word: b"\\" + _RTF_SWAPS.get(word[1], b"\\"), text), content[end:after]
        at = after
    return b"".join(parts)


def marked_odt(content: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package, zipfile.ZipFile(copy := io.BytesIO(), "w") as marked:
            entries = package.infolist()
            require_within(sum(entry.file_size for entry in entries), limits.FILE_BYTES, "unpacks_too_large")
            for entry in entries:
                part = package.read(entry)
                is_text = entry.filename in ("content.xml", "styles.xml") and b"xmlns" in part
                marked.writestr(entry.filename, _marked_part(part) if is_text else part)
    except (*ZIP_ERRORS, etree.XMLSyntaxError) as error:
        raise Unreadable("corrupt", format="ODT") from error
    return copy.getvalue()


def _marked_part(part: bytes) -> bytes:
    require_within(part.count(b"<") - part.count(b"</") + part.count(b'="'), limits.XML_TAGS, "too_complex")
    root = etree.fromstring(part, etree.XMLParser(resolve_entities=False))
    # anydoc runs a comment, and the pinyin above a word, into the text.
    etree.strip_elements(root, "{*}annotation", _TEXT + "ruby-text", with_tail=False)
    spell_out_odt(root)
    for styles in root.iterchildren("{*}automatic-styles"):
        style = etree.SubElement(styles, _STYLE + "style", {_STYLE + "name": _HIDING_STYLE, _STYLE + "family": "text"})
        etree.SubElement(style, _STYLE + "text-properties", {_TEXT + "display": "none"})
    for properties in root.iter(_STYLE + "text-properties"):
        for name in [name for name in properties.attrib if "font-style" in name or "font-weight" in name]:
            del properties.attrib[name]
        if display := properties.get(_TEXT + "display"):
            properties.set(_FORMAT + "font-style", "italic" if display == "none" else "normal")
    for section in root.iter(_TEXT + "section"):
        if section.get(_TEXT + "display") == "none" or section.get(_TEXT + "is-hidden") == "true":
            for paragraph in list(section.iter(_TEXT + "p", _TEXT + "h")):
                span = paragraph.makeelement(_TEXT + "span", {_TEXT + "style-name": _HIDING_STYLE})
                span.text, span[:], paragraph.text = paragraph.text, list(paragraph), None
                paragraph.append(span)
    # anydoc runs a shape's paragraphs into one another, and into the paragraph that holds the shape.
    for shape in root.iter(_DRAW + "custom-shape", _DRAW + "rect"):
        for paragraph in shape.findall(_TEXT + "p"):
            paragraph.addprevious(shape.makeelement(_TEXT + "line-break"))
    return etree.tostring(root, encoding="UTF-8")
