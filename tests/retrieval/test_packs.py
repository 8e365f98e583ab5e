from hypothesis import given
from hypothesis import strategies as st

from jarvis_assets.retrieval.packs import Reason, estimate_tokens, pack_context
from jarvis_assets.retrieval.ranking import Scored
from tests.retrieval.chunks import chunk


def test_every_candidate_has_its_reason():
    candidates = [
        Scored(chunk("best", "Copper rose."), 9),
        Scored(chunk("copy", "copper  rose", source="t"), 8),
        Scored(chunk("third", "Iron ore fell."), 7),
        Scored(chunk("long", "Wheat was flat. " * 9, source="u"), 6),
        Scored(chunk("bank", "The bank held rates.", source="v"), 0.1),
        Scored(chunk("noise", "A cat was found.", source="w"), 0),
    ]
    pack = pack_context(candidates, 30, reserved=[({"bank"}, 1)], per_source=1)
    assert [entry.reason for entry in pack.entries] == [
        Reason.RANKED,
        Reason.DUPLICATE,
        Reason.SOURCE_FULL,
        Reason.OVER_BUDGET,
        Reason.RESERVED,
        Reason.IRRELEVANT,
    ]
    assert [piece.chunk.chunk_id for piece in pack.pieces] == ["best", "bank"]


def test_an_oversized_chunk_gives_the_part_that_answers_the_question():
    text = "Nothing happened. " * 200 + "The dividend was halved. " + "Nothing happened. " * 200
    pack = pack_context([Scored(chunk("a", text, headings=("Minutes",)), 1)], 100, question="dividends")
    assert pack.entries[0].reason == Reason.SPLIT
    assert pack.pieces[0].text.startswith("Minutes\n")
    assert "dividend was halved" in pack.pieces[0].text


def test_a_long_reserved_chunk_leaves_room_for_the_other_reserved_places():
    candidates = [Scored(chunk("a", "央行维持利率不变。" * 99), 2), Scored(chunk("b", "铁矿石价格下跌。" * 99), 1)]
    pack = pack_context(candidates, 200, reserved=[({"a"}, 1), ({"b"}, 1)])
    assert [piece.chunk.chunk_id for piece in pack.pieces] == ["a", "b"]


@given(st.lists(st.text("ab 1。营收\n", min_size=1, max_size=400), max_size=8), st.integers(0, 500))
def test_a_pack_never_exceeds_its_budget(texts, budget):
    pack = pack_context([Scored(chunk(str(n), text), n + 1) for n, text in enumerate(texts)], budget)
    assert sum(estimate_tokens(piece.text) for piece in pack.pieces) == pack.tokens <= budget
    assert len(pack.entries) == len(texts)
