from hypothesis import given
from hypothesis import strategies as st

from jarvis_assets.tender.requirements.vocabulary import WordIndex


@given(st.sets(st.text("注册资本a", min_size=1, max_size=4), max_size=12), st.text("注册资本a,", max_size=24))
def test_every_occurrence_is_found_by_start_and_longest_first(words, text):
    spans = [(start, end) for start in range(len(text)) for end in range(len(text), start, -1)]
    assert WordIndex(words).every(text) == [span for span in spans if text[slice(*span)] in words]
