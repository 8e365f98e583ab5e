"""The files in a ZIP, under the names that their author saw."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from jarvis_assets.documents import limits
from jarvis_assets.documents.limits import Unreadable, require_within

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError)
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_LITTER = ("thumbs.db", "desktop.ini", ".ds_store")


@dataclass
class Allowance:
    """What an archive and the archives inside it have used up between them."""

    files: int = 0
    unpacked_bytes: int = 0


def members(content: bytes, allowance: Allowance) -> Iterator[tuple[str, bytes | Unreadable]]:
    """One at a time, and never written to disk, so that no name can point outside a folder."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = [entry for entry in archive.infolist() if not _is_litter(entry)]
        if not entries:
            raise Unreadable("empty_archive")
        if all(entry.flag_bits & _ENCRYPTED_FLAG for entry in entries):
            raise Unreadable("encrypted")
        files = allowance.files + len(entries)
        unpacked_bytes = allowance.unpacked_bytes + sum(entry.file_size for entry in entries)
        require_within(files, limits.ARCHIVE_FILES, "too_many_files")
        require_within(unpacked_bytes, limits.UNPACKED_BYTES, "unpacks_too_large")
        allowance.files, allowance.unpacked_bytes = files, unpacked_bytes
        seen: dict[str, int] = {}
        for entry in entries:
            name = _name(entry)
            seen[name] = seen.get(name, 0) + 1
            name = name if seen[name] == 1 else f"({seen[name]}) {name}"
            try:
                yield name, _unpack(archive, entry)
            except Unreadable as error:
                yield name, error


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise Unreadable("encrypted")
    require_within(entry.file_size, limits.FILE_BYTES, "too_large")
    try:
        with archive.open(entry) as member:
            # Asking for a length keeps a header that understates the size from filling the memory.
            return member.read(entry.file_size + 1)
    except ZIP_ERRORS as error:
        raise Unreadable("corrupt", format="ZIP") from error


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        # A name is too short for detection. Unflagged ones are UTF-8 from macOS, or GBK from Chinese Windows.
        raw = entry.orig_filename.encode("cp437")
        try:
            name = raw.decode("utf-8")
        except UnicodeDecodeError:
            name = raw.decode("gb18030", errors="replace")
    return "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))


def _is_litter(entry: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(entry.filename)
    is_folder = entry.filename.endswith("/")
    return is_folder or "__MACOSX" in path.parts or path.name.startswith("~$") or path.name.lower() in _LITTER
