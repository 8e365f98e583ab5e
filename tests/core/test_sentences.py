import random

import pytest

from jarvis_assets.core.sentences import sentence_spans


@pytest.mark.parametrize(
    ("marked", "options"),
    [
        ("收入增长。|他说：“利润下降！”|原因不明；待查", {}),
        ("Acme Inc. sold 1.5 million U.S. units. |Costs fell.|The rest held at Acme Ltd. |It grew", {}),
        ("A heading\n\n|The rate was\nheld at 4.35 per cent.\n|4 members agreed", {}),
        ("1. 投标人须具有资质；|2. 详见 http://example.org/a?b=1;|其余不变", {"semicolons": True}),
        ("交货期\t|30天\n|a) Sales rose and\nthen fell", {"lines": True}),
    ],
)
def test_sentences_end_where_a_reader_ends_them(marked, options):
    text = marked.replace("|", "")
    assert [text[a:b] for a, b in sentence_spans(text, **options)] == [each.strip() for each in marked.split("|")]


def test_spans_lie_in_order_within_their_bounds_and_lose_no_letter():
    chance = random.Random(7)
    for _ in range(500):
        text = "".join(chance.choices("。！?.;； \n\t”)aaB1元", k=30))
        spans = sentence_spans(text, semicolons=chance.random() < 0.5, lines=chance.random() < 0.5)
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges)
        assert [c for a, b in spans for c in text[a:b] if c.isalnum()] == [c for c in text if c.isalnum()]
