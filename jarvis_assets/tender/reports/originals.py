"""The user's own files, in a format that can be written on."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.records import Source
from jarvis_assets.documents.reading import member_content
from jarvis_assets.tender.reports.wording import say
from jarvis_assets.tender.review import Review
from resources.errors import ResourceError
from resources.home.files import scratch_folder
from resources.office import as_docx, office_program

WORD_FORMATS = ("docx", "doc", "rtf", "odt")


def numbered_sources(review: Review, stem: str) -> list[tuple[str, Source]]:
    """Each file with the stem of its copy. Copies of several files are told apart by a number."""
    sources = sorted(review.tender.sources, key=lambda source: source.name)
    return [(f"{stem}-{number}" if len(sources) > 1 else stem, source) for number, source in enumerate(sources, 1)]


@contextmanager
def editable(source: Source, originals: Mapping[str, Path]) -> Iterator[Path]:
    """A PDF or a DOCX. InputError tells the reader why there is none."""
    is_legacy = source.format in WORD_FORMATS[1:]
    if source.format not in ("docx", "pdf") and not (is_legacy and office_program()):
        raise InputError(say("needs_office" if is_legacy else "unmarkable", format=source.format.upper()))
    if (content := original_content(source, originals)) is None:
        raise InputError(say("original_gone"))
    if not is_legacy and (stored := originals.get(source.name)) and stored.suffix == f".{source.format}":
        yield stored
        return
    try:
        content = as_docx(content, source.format) if is_legacy else content
    except ResourceError as error:
        raise InputError(say("not_converted")) from error
    with scratch_folder() as folder:
        path = folder / f"original.{'docx' if is_legacy else source.format}"
        path.write_bytes(content)
        yield path


def original_content(source: Source, originals: Mapping[str, Path]) -> bytes | None:
    """The very bytes that were reviewed. A ZIP's member is named after the ZIP, a slash and its own name."""
    paths = (path for name, path in originals.items() if f"{source.name}/".startswith(f"{name}/") and path.is_file())
    return next(filter(None, (member_content(path, source.digest) for path in paths)), None)
