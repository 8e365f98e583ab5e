"""The parts of a DOCX file, opened within our limits."""

import io
import posixpath
import re
import zipfile

from lxml import etree
from lxml.etree import _Element as Element

from jarvis_assets.documents import limits
from jarvis_assets.documents.archives import ZIP_ERRORS
from jarvis_assets.documents.limits import Unreadable, require_within

_MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
W = f"{{{_MAIN}}}"
R = f"{{{_RELATIONS}}}"
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": _MAIN.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": _RELATIONS.encode(),
}


def value(parent: Element, name: str) -> str | None:
    """The `w:val` of a child."""
    for child in parent.iterchildren(W + name):
        return child.get(W + "val")
    return None


def integer(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get(W + "val") not in ("0", "false", "off")


class WordPackage:
    def __init__(self, content: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(content))
        self._names = set(self.archive.namelist())
        self._bytes = self._tags = 0
        self.main = min(name for name in self._names if re.fullmatch(r"word/document\d*\.xml", name))
        self.body = self.xml(self.main)
        relations = self.xml(f"word/_rels/{posixpath.basename(self.main)}.rels")
        self.targets = {
            relation.get("Id"): posixpath.normpath(posixpath.join("/word", relation.get("Target", "")))[1:]
            for relation in relations
        }

    def read(self, name: str | None) -> bytes | None:
        if name is None or name not in self._names:
            return None
        size = self.archive.getinfo(name).file_size
        require_within(size, limits.XML_BYTES, "unpacks_too_large")
        try:
            with self.archive.open(name) as part:
                return part.read(size + 1)
        except ZIP_ERRORS as error:
            raise Unreadable("corrupt", format="DOCX") from error

    def xml(self, name: str | None) -> Element:
        """A part that is absent reads as an empty one."""
        content = self.read(name) or b"<absent/>"
        self._bytes += len(content)
        self._tags += content.count(b"<") - content.count(b"</") + content.count(b'="')
        require_within(self._bytes, limits.XML_BYTES, "unpacks_too_large")
        require_within(self._tags, limits.XML_TAGS, "too_complex")
        if b"purl.oclc.org/ooxml" in content[:4096]:
            for strict, usual in _STRICT.items():
                content = content.replace(strict, usual)
        try:
            return etree.fromstring(content, etree.XMLParser(resolve_entities=False, remove_comments=True))
        except etree.XMLSyntaxError as error:
            raise Unreadable("too_complex" if "depth" in str(error) else "corrupt", format="DOCX") from error
