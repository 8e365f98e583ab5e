"""Clauses against the whole library at once, where one rule's pattern can catch another's lawful clause."""

import tomllib
from pathlib import Path

import pytest

from jarvis_assets.tender.examples import judge_example
from jarvis_assets.tender.review_records import Section

CLAUSES = tomllib.loads(Path(__file__).with_name("look_alikes.toml").read_text(encoding="utf-8"))


def is_raised(text, section, library):
    return any(point.citations for point, _ in judge_example(text, library, Section(section)).findings())


@pytest.mark.parametrize("section", CLAUSES["unlawful"])
def test_unlawful_clauses_are_raised(section, library):
    assert [text for text in CLAUSES["unlawful"][section] if not is_raised(text, section, library)] == []


@pytest.mark.parametrize("section", CLAUSES["lawful"])
def test_lawful_look_alikes_are_left_alone(section, library):
    assert [text for text in CLAUSES["lawful"][section] if is_raised(text, section, library)] == []
