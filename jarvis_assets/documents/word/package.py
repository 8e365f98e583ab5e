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
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
W = f"{{{_MAIN}}}"
R = f"{{{_RELATIONS}}}"
_COMPRESSED = (".png", ".jpg", ".jpeg", ".gif")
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


def _target(relation: Element) -> str:
    return posixpath.normpath(posixpath.join("/word", relation.get("Target", "")))[1:]


class WordPackage:
    def __init__(self, content: bytes, outer: "WordPackage | None" = None) -> None:
        """A file that lies inside an `outer` one counts towards that one's limits."""
        self.outer = outer
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(content))
            self._names = set(self._archive.namelist())
            self._main = min(name for name in self._names if re.fullmatch(r"word/document\d*\.xml", name))
        except ZIP_ERRORS as error:
            raise Unreadable("corrupt", format="DOCX") from error
        self._parts: dict[str, Element] = {}
        self._edited: set[Element] = set()
        self._bytes = self._tags = 0
        self._strict = False
        self.body = self.xml(self._main)
        self._relations_name = f"word/_rels/{posixpath.basename(self._main)}.rels"
        self.targets = {relation.get("Id"): _target(relation) for relation in self.xml(self._relations_name)}

    def read(self, name: str | None) -> bytes | None:
        if name is None or name not in self._names:
            return None
        size = self._archive.getinfo(name).file_size
        require_within(size, limits.XML_BYTES, "unpacks_too_large")
        try:
            with self._archive.open(name) as part:
                return part.read(size + 1)
        except ZIP_ERRORS as error:
            raise Unreadable("corrupt", format="DOCX") from error

    def counted(self, text: bytes) -> bytes:
        whole = self.outer or self
        whole._bytes += len(text)
        whole._tags += text.count(b"<") - text.count(b"</") + text.count(b'="')
        require_within(whole._bytes, limits.XML_BYTES, "unpacks_too_large")
        require_within(whole._tags, limits.XML_TAGS, "too_complex")
        return text

    def xml(self, name: str) -> Element:
        """A part that is absent reads as an empty one."""
        if name not in self._parts:
            self._parts[name] = self._parse(name)
        return self._parts[name]

    def touch(self, element: Element) -> None:
        """Notes that the element's part is being edited."""
        self._edited.add(element.getroottree().getroot())

    def part_to_edit(self, name: str, tag: str, relation_type: str, content_type: str) -> Element:
        """The part of that type, added under the name if the file has none."""
        if self._relations_name not in self._names:
            self._parts[self._relations_name] = etree.Element(f"{{{_PACKAGE}}}Relationships", nsmap={None: _PACKAGE})
        relations, types = self.xml(self._relations_name), self.xml("[Content_Types].xml")
        existing = next((_target(relation) for relation in relations if relation.get("Type") == relation_type), None)
        name = existing or name
        if existing is None:
            relation = {"Id": f"rIdJarvis{len(relations)}", "Type": relation_type, "Target": name.removeprefix("word/")}
            etree.SubElement(relations, f"{{{_PACKAGE}}}Relationship", relation)
        if not any(override.get("PartName") == f"/{name}" for override in types):
            override = {"PartName": f"/{name}", "ContentType": content_type}
            etree.SubElement(types, etree.QName(etree.QName(types).namespace, "Override"), override)
        if name not in self._names:
            self._parts[name] = etree.Element(W + tag, nsmap={"w": _MAIN})
        self._edited |= {relations, types, self.xml(name)}
        return self.xml(name)

    def saved(self) -> bytes:
        """The file again. Every part that was not edited keeps its bytes."""
        edited = {name: self._serialized(root) for name, root in self._parts.items() if root in self._edited}
        unpacked = sum(entry.file_size for entry in self._archive.infolist())
        require_within(unpacked, limits.UNPACKED_BYTES, "unpacks_too_large")
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
            for name in dict.fromkeys([*self._archive.namelist(), *edited]):
                packing = zipfile.ZIP_STORED if name.lower().endswith(_COMPRESSED) else None
                copy.writestr(name, edited.get(name) or self.read(name) or b"", packing)
        return buffer.getvalue()

    def _serialized(self, root: Element) -> bytes:
        content = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
        for strict, usual in _STRICT.items() if self._strict else ():
            content = content.replace(usual, strict)
        return content

    def _parse(self, name: str) -> Element:
        content = self.counted(self.read(name) or b"<absent/>")
        # Many paragraphs are empty or share a table row, so this early check allows three for each chunk.
        require_within(len(re.findall(b"<w:p[ />]", content)) // 3, limits.CHUNKS, "too_many_chunks")
        self._strict |= name == self._main and next(iter(_STRICT)) in content[:4096]
        if self._strict:
            for strict, usual in _STRICT.items():
                content = content.replace(strict, usual)
        try:
            return etree.fromstring(content, etree.XMLParser(resolve_entities=False, remove_comments=True))
        except etree.XMLSyntaxError as error:
            raise Unreadable("too_complex" if "depth" in str(error) else "corrupt", format="DOCX") from error
