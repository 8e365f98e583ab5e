"""The schema of data/redrafts.toml, whose recipes rule files name."""

from pathlib import Path
from typing import Literal

from jarvis_assets.core.datafiles import DataFile, shipped


class Step(DataFile):
    """One way of mending a fault. A recipe's steps are tried in order, and the first that fits is taken."""

    edit: Literal["replace", "drop", "limit", "criterion", "none"]
    pattern: str = ""
    """What it fits, in the sentence. ‹ and › stand for the ends of the offending words; without them it must touch
    those words. `replace` and `limit` write over the match, or over its group `old`."""
    unless: str = ""
    """It does not fit if this is found in the paragraph or cell."""
    text: str | tuple[str, ...] = ""
    """The new words. Braces name a group of the pattern, a value of the finding, or a limit of its article. Of several
    texts, the first is taken whose braces can all be filled."""
    along: str = ""
    """With `drop`: the neighbouring phrases that fall with the faulty one."""
    note: str = ""
    """What the buyer should check; with `none`, why only the buyer can supply the wording."""


class Subject(DataFile):
    """A kind of thing that criteria grade."""

    pattern: str
    usual: tuple[str, ...]
    """What is looked for in it where the criterion lists nothing, the most needed first."""
    wording: str = "plan"


class Recipes(DataFile):
    subjects: tuple[Subject, ...]
    recipes: dict[str, tuple[Step, ...]]
    patterns: dict[str, str]
    wording: dict[str, str]


recipes = shipped(Path(__file__).parents[1] / "data" / "redrafts.toml", Recipes)
