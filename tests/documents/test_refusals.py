import io
import struct
import zlib
from contextlib import suppress

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfWriter

from jarvis_assets.core.errors import InputError
from jarvis_assets.documents import limits
from jarvis_assets.documents.reading import read_documents
from tests.documents.samples import LEGACY_DOC, NAMESPACES, archive, material, paragraph, png, printed, saved, table


def word(body):
    return archive({"word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>"})


def pdf(pages=1, password=None):
    writer = PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(*addresses):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for address in addresses:
            sheet.write(address, "课桌")
    return buffer.getvalue()


def locked_doc():
    content = bytearray(LEGACY_DOC.read_bytes())
    content[content.index(b"\xec\xa5") + 0x0B] |= 1
    return bytes(content)


def locked_docx():
    content, name = bytearray(LEGACY_DOC.read_bytes()), "EncryptedPackage\0".encode("utf-16-le")
    at = content.index("WordDocument".encode("utf-16-le"))
    content[at : at + 66] = name.ljust(64, b"\0") + struct.pack("<H", len(name))
    return bytes(content)


def locked_zip():
    content = bytearray(archive({"a.txt": "x"}))
    content[content.index(b"PK\1\2") + 8] |= 1
    return bytes(content)


def vast_png():
    content = png(printed())
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


REFUSED = [
    ("a.docx", lambda: b"", "is empty"),
    ("a.docx", lambda: word(paragraph("")), "holds no text"),
    ("a.pdf", pdf, "holds no text"),
    ("a.docx", lambda: word(paragraph("x"))[:90], "DOCX file is corrupt"),
    ("a.docx", lambda: word("<w:p>"), "DOCX file is corrupt"),
    ("a.pdf", lambda: pdf()[:60], "PDF file is corrupt"),
    ("a.doc", lambda: LEGACY_DOC.read_bytes()[:700], "corrupt"),
    ("a.png", lambda: png(printed("x"))[:200], "image file is corrupt"),
    ("a.pdf", lambda: pdf(password="secret"), "password"),
    ("a.doc", locked_doc, "password"),
    ("a.docx", locked_docx, "password"),
    ("a.zip", locked_zip, "password"),
    ("a.docx", lambda: b"Rar!\x1a\x07\0", "not DOCX but RAR"),
    ("a.pdf", lambda: bytes(range(256)) * 4, "wrongly named or corrupt"),
    ("a.pdf", lambda: b"%PDF-1.7 cut short", "PDF file is corrupt"),
    ("a.docx", lambda: b"404 Not Found", "wrongly named or corrupt"),
    ("a.ofd", lambda: archive({"OFD.xml": "x"}), "does not read OFD"),
    ("a.zip", lambda: archive({}), "holds no files"),
    ("a.zip", lambda: archive({f"{number}.txt": "x" for number in range(201)}), "200 files"),
    ("a.png", vast_png, "pixels"),
    ("a.xlsx", lambda: workbook("A1", "XFD1048576"), "table cells"),
    ("a.docx", lambda: word("<w:tbl><w:tr><w:tc>" * 200 + "</w:tc></w:tr></w:tbl>" * 200), "deeply nested"),
    ("a.html", lambda: b"<div>" * 5000 + b"x", "deeply nested"),
]


@pytest.mark.parametrize(("name", "make", "cause"), REFUSED)
def test_an_unusable_file_gets_one_message_with_its_name_and_cause(tmp_path, name, make, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read_documents(saved(tmp_path, name, make()))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.pdf: cannot be opened"):
        read_documents(tmp_path / "gone.pdf")


@pytest.mark.parametrize(
    ("limit", "name", "content", "cause"),
    [
        ("FILE_BYTES", "a.txt", b"xxx", "larger than"),
        ("PAGES", "a.pdf", pdf(3), "pages"),
        ("UNPACKED_BYTES", "a.zip", archive({"a.txt": "xxx"}), "unpacks"),
        ("XML_BYTES", "a.docx", word(""), "unpacks"),
        ("CHUNKS", "a.txt", b"a\nb\nc", "paragraphs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_are_enforced(tmp_path, monkeypatch, limit, name, content, cause):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=cause):
        read_documents(saved(tmp_path, name, content))


def test_archives_nested_too_deep_are_a_gap(tmp_path):
    content = archive({"a.txt": "x"})
    for _ in range(limits.ARCHIVE_DEPTH):
        content = archive({"a.zip": content})
    (document,) = read_documents(saved(tmp_path, "a.zip", content))
    assert "嵌套" in material(document)[0].reason


WHOLE = {
    "a.docx": word(paragraph("一、需求") + table(["课桌", "40"])),
    "a.doc": LEGACY_DOC.read_bytes(),
    "a.pdf": pdf(),
    "a.xlsx": workbook("A1"),
    "a.zip": archive({"需求.txt": "课桌"}),
    "a.png": png(printed(size=(40, 40))),
}


@settings(max_examples=200)
@given(
    name=st.sampled_from(list(WHOLE)), damage=st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), max_size=6)
)
def test_a_damaged_file_is_read_or_refused_but_never_crashes_or_passes_as_empty(tmp_path_factory, name, damage):
    content = bytearray(WHOLE[name])
    for share, value in damage:
        content[int(share * len(content))] = value
    with suppress(InputError):
        for document in read_documents(saved(tmp_path_factory.getbasetemp(), name, bytes(content))):
            assert document.pieces or material(document)
