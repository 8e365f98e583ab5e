"""What a model's sentence must pass before a reader sees it."""

import re
from collections.abc import Sequence

from jarvis_assets.core.numbers import invented_numbers
from jarvis_assets.core.quantities import find_quantities
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.policy import advice_in, any_of, lexicon

_LONGEST = 400
_SHARES = ("%", "percentage_point", "basis_point")


def holds_up(sentence: Text, evidence: Sequence[str]) -> bool:
    """Every number is in the evidence, percentages as percentages, no move is turned round, and nothing is advised."""
    joined = "\n".join(evidence)
    shares = {(abs(each.value), each.unit) for each in find_quantities(joined)}
    for text in (sentence.en, sentence.zh):
        if (
            not 0 < len(text) <= _LONGEST
            or advice_in(text)
            or invented_numbers(text, evidence)
            or re.search("://|www[.]", text)
        ):
            return False
        if any(each.unit in _SHARES and (abs(each.value), each.unit) not in shares for each in find_quantities(text)):
            return False
        moves = [any_of(words) for words in (lexicon().rises, lexicon().falls)]
        for said, opposite in (moves, reversed(moves)):
            if said.search(text) and opposite.search(joined) and not said.search(joined):
                return False
    return True
