"""Official legal texts that the user supplies, split into articles and kept in the home."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from jarvis_assets.core.datafiles import DataFile
from jarvis_assets.core.errors import InputError
from jarvis_assets.core.ids import content_id
from jarvis_assets.core.quantities import whole_number
from resources.home.files import write_whole
from resources.wording.messages import faulty_file

_NUMERAL = "[零一二三四五六七八九十百千]{1,8}"
_ARTICLE = re.compile(rf"第\s?({_NUMERAL}|\d{{1,4}})\s?条(?!第|规定|的规定|所|、)")
_SECTION = re.compile(rf"({_NUMERAL})、")
_DIVISION = re.compile(rf"第{_NUMERAL}[编章节](?:\s|$|[^。，]{{0,16}}$)")
_INVISIBLE = re.compile("[\u200b-\u200f\ufeff]")
_AFTER_THE_TEXT = re.compile(r"附件?\s?\d?[:：]?$|附\s?\d")


class LawText(DataFile):
    format_version: Literal[1] = 1
    title: str
    file: str
    instrument: str | None
    """The id of the authority file that it is the text of, if any."""
    articles: dict[str, str]
    """By number, in digits. Each starts with its own label."""


def split_articles(lines: Iterable[str]) -> tuple[str, dict[str, str]]:
    """What stands before the first article, and the articles: 第一条, 第二条... or, in a notice, 一、二、..."""
    stripped = [
        line for raw in lines if (line := _INVISIBLE.sub("", raw).strip().strip("#*").strip()) and not line.isdecimal()
    ]
    return max((_split(stripped, label) for label in (_ARTICLE, _SECTION)), key=lambda parts: len(parts[1]))


def store_text(text: LawText, user_folder: Path) -> None:
    """Replaces an earlier import of the same instrument or title."""
    path = user_folder / "law" / "texts" / f"{content_id(text.instrument or text.title)}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    # A review that runs meanwhile must never see half a file.
    write_whole(path, text.model_dump_json(indent=1).encode())


def stored_text_files(user_folder: Path | None) -> list[Path]:
    return sorted((user_folder / "law" / "texts").glob("[!.]*.json")) if user_folder else []


def stored_texts(user_folder: Path | None) -> list[LawText]:
    texts = []
    for path in stored_text_files(user_folder):
        try:
            texts.append(LawText.model_validate_json(path.read_bytes()))
        except ValidationError as error:
            raise InputError(
                faulty_file(path, "damaged, or from a newer Jarvis; delete it and import the text again")
            ) from error
    return texts


def _split(lines: list[str], label: re.Pattern[str]) -> tuple[str, dict[str, str]]:
    opening: list[str] = []
    articles: list[list[str]] = []
    for line in lines:
        found = label.match(line)
        # Only the next number starts an article; a wrapped line can begin with a reference to any other.
        if found and whole_number(found[1]) == len(articles) + 1:
            articles.append([line])
        elif not articles:
            opening.append(line)
        elif _AFTER_THE_TEXT.match(line) and any("施行" in earlier for earlier in articles[-1]):
            break
        elif not _DIVISION.match(line):
            articles[-1].append(line)
    return "\n".join(opening), {str(number): _unwrapped(parts) for number, parts in enumerate(articles, 1)}


def _unwrapped(lines: list[str]) -> str:
    """A line ends a paragraph only if it ends a sentence or is a numbered title; PDF copies break lines anywhere."""
    ends = ("\n" if line[-1] in "。；：;:" or _SECTION.match(line) else "" for line in lines)
    return "".join(line + end for line, end in zip(lines, ends, strict=True)).strip()
