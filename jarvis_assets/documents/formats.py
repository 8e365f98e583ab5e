"""What a file really is, by its content. The name only tells kinds of plain text apart."""

import io
import re
import zipfile
from pathlib import Path, PurePath

from jarvis_assets.core.errors import InputError
from jarvis_assets.documents import limits
from jarvis_assets.documents.limits import Unreadable, require_within
from jarvis_assets.documents.wording import PHRASES
from resources.wording.messages import Message, about

EXTENSIONS = {
    "docx": (".docx", ".docm", ".dotx", ".wps"),
    "doc": (".doc", ".dot", ".wps"),
    "rtf": (".rtf",),
    "odt": (".odt",),
    "pdf": (".pdf",),
    "xlsx": (".xlsx", ".xlsm", ".xlsb", ".et"),
    "xls": (".xls", ".et"),
    "ods": (".ods",),
    "csv": (".csv", ".tsv"),
    "html": (".html", ".htm", ".xhtml"),
    "mhtml": (".mht", ".mhtml"),
    "markdown": (".md", ".markdown"),
    "text": (".txt", ".text", ".json"),
    "image": (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp"),
    "zip": (".zip",),
}
_KNOWN_EXTENSIONS = {extension for extensions in EXTENSIONS.values() for extension in extensions}
_UNSUPPORTED = {
    "rar": "archive",
    "7z": "archive",
    "gzip": "archive",
    "ofd": "document",
    "pptx": "document",
    "ppt": "document",
    "epub": "document",
    "word xml": "document",
}
_SIGNATURES = {
    "image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP",
    "rtf": rb"\s*\{\\rtf",
    "rar": rb"Rar!\x1a",
    "7z": rb"7z\xbc\xaf",
    "gzip": rb"\x1f\x8b\x08",
    "pdf": rb"\s*%PDF|.{0,1024}?%PDF-\d\.\d\s*[\r\n%]",
    "mhtml": rb"(?i)(?:from: <saved.{0,999}?)?mime-version:.{0,999}?multipart/related",
    "word xml": rb".{0,200}?<\?mso-application",
}
_PACKAGE_PARTS = {
    r"word/document\d*\.xml": "docx",
    r"xl/workbook\.(xml|bin)": "xlsx",
    r"ppt/presentation\.xml": "pptx",
    r"OFD\.xml": "ofd",
    r"META-INF/container\.xml": "epub",
}
_OLE_STREAMS = {"WordDocument": "doc", "Workbook": "xls", "Book": "xls", "PowerPoint Document": "ppt"}
_HTML = re.compile(rb"(?is)\W{0,200}(?:<[?!].{0,2000}?)?<(?:!doctype html|html|head|body|meta|table|div|p)[\s>]")
_SHORTEST_MISNAMED_TEXT = 200
"""Fewer bytes of text under another format's name are a failed download or junk, and not a document."""
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")


class UnusableFile(InputError):
    def __init__(self, message: Message, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason
        """The cause in Chinese, as a report lists it."""


def load(path: Path) -> bytes:
    try:
        require_within(path.stat().st_size, limits.FILE_BYTES, "too_large")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable("missing", why=error.strerror) from error


def format_of(content: bytes, name: str) -> str:
    """A key of EXTENSIONS, or `Unreadable` saying what the file is instead."""
    if not content.strip():
        raise Unreadable("empty")
    extension = PurePath(name).suffix.lower()
    found = _by_content(content, extension)
    claimed = extension[1:].upper() if extension in _KNOWN_EXTENSIONS else None
    if found == "text" and is_misnamed(name, found) and len(content) < _SHORTEST_MISNAMED_TEXT:
        found = None
    if found in EXTENSIONS:
        return found
    if found is None:
        raise Unreadable("unrecognized" if claimed else "unknown", claimed=claimed)
    advice = Message(f"instead.{_UNSUPPORTED[found]}")
    raise Unreadable("misnamed" if claimed else "unsupported", claimed=claimed, format=found.upper(), advice=advice)


def is_misnamed(name: str, found: str) -> bool:
    extension = PurePath(name).suffix.lower()
    return extension in _KNOWN_EXTENSIONS and extension not in EXTENSIONS[found]


def refusal(name: str, error: Unreadable) -> UnusableFile:
    return UnusableFile(about(name, Message(f"file.{error.cause}", **error.details)), refusal_reason(error))


def refusal_reason(error: Unreadable) -> str:
    """The same cause, as a report lists it."""
    return PHRASES(f"refusals.{error.cause}", "zh", **error.details)


def _by_content(content: bytes, extension: str) -> str | None:
    if content.startswith(b"PK\x03\x04") or content.startswith(b"PK\x05\x06"):
        return _package_format(content, extension)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return _ole_format(content)
    head = content[:4096]
    for found, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return found
    return _text_format(content, extension)


def _package_format(content: bytes, extension: str) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            names = package.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Unreadable("corrupt", format=extension[1:].upper() or "ZIP") from error
    for pattern, found in _PACKAGE_PARTS.items():
        if any(re.fullmatch(pattern, name) for name in names):
            return found
    if b"opendocument.text" in content[:128]:
        return "odt"
    if b"opendocument.spreadsheet" in content[:128]:
        return "ods"
    if "[Content_Types].xml" in names:
        raise Unreadable("corrupt", format="Office")
    return "zip"


def _ole_format(content: bytes) -> str | None:
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(content)) as container:
            # A password wraps a DOCX or XLSX in the legacy container.
            if container.exists("EncryptedPackage"):
                raise Unreadable("encrypted")
            return next((found for stream, found in _OLE_STREAMS.items() if container.exists(stream)), None)
    except (OSError, ValueError, IndexError, OverflowError, RecursionError) as error:
        raise Unreadable("corrupt", format="Office") from error


def _text_format(content: bytes, extension: str) -> str | None:
    if _CONTROL_BYTES.search(head := content[:4096]):
        import chardet

        if not (chardet.detect(head)["encoding"] or "").lower().startswith("utf-"):
            return None
    require_within(len(content), limits.TEXT_BYTES, "too_large")
    by_name = next((found for found in ("markdown", "csv", "html") if extension in EXTENSIONS[found]), "text")
    return "html" if by_name != "markdown" and _HTML.match(head.replace(b"\0", b"")) else by_name
