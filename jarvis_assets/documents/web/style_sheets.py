"""What a page's style sheets say about whether each element shows on a screen."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import cssselect2
import tinycss2
from lxml.etree import _Element as Element

from jarvis_assets.documents import limits

_PROPERTY = re.compile("display|visibility|opacity|font-size|mso-hide|text-decoration.*")
_SCREEN = ("screen", "only screen", "all")
_SEARCH = re.compile(r"~|[^\s>+~,]\s+[^\s>+~,]|:has")
_MOST_SEARCHES = 4
"""Each one in a selector multiplies the work for an element by its depth, or by its siblings."""


def declarations_by_element(root: Element, sheets: Iterable[str], hides: Callable[[str], bool]) -> dict[Element, str]:
    """The weakest first. Only for elements that some rule would hide."""
    rules = [each for sheet in sheets for each in _rules(tinycss2.parse_stylesheet(sheet, True, True))]
    hiding, matcher = cssselect2.Matcher(), cssselect2.Matcher()
    for selectors, declarations in rules:
        # A browser skips a rule that it cannot parse. cssselect2 raises any of these for one.
        with suppress(cssselect2.SelectorError, AttributeError, SyntaxError):
            for selector in cssselect2.compile_selector_list(selectors):
                for each in (hiding, matcher) if hides(declarations) else (matcher,):
                    each.add_selector(selector, declarations)
    declared, started = {}, time.thread_time()
    for element in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        limits.require_within(int(time.thread_time() - started), limits.STYLE_SECONDS, "too_complex")
        if hiding.match(element):
            matches = matcher.match(element)
            declared[element.etree_element] = ";".join(said for _, _, pseudo, said in matches if not pseudo)
    return declared


def _rules(nodes: list[Any], nested: bool = False) -> Iterator[tuple[str, str]]:
    for rule in (node for node in nodes if node.type != "error" and node.content):
        prelude = tinycss2.serialize(rule.prelude).strip()
        if rule.type == "at-rule":
            if rule.lower_at_keyword == "media" and prelude.lower() in _SCREEN and not nested:
                yield from _rules(tinycss2.parse_rule_list(rule.content, True, True), nested=True)
            continue
        declarations = (each for each in tinycss2.parse_blocks_contents(rule.content) if each.type == "declaration")
        said = ";".join(each.serialize() for each in declarations if _PROPERTY.fullmatch(each.lower_name))
        if said and all(len(_SEARCH.findall(each)) <= _MOST_SEARCHES for each in prelude.split(",")):
            yield prelude, said
