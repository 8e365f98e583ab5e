from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_assets.core.dates import find_dates, parse_date
from jarvis_assets.core.errors import InputError

DAYS = st.dates(date(1900, 1, 1), date(2099, 12, 31))
SPELLINGS = [
    "{0:%Y-%m-%d}",
    "{0.year}/{0.month}/{0.day}",
    "{0.year}年{0.month}月{0.day}日",
    "{0:%B %d, %Y}",
    "{0:%d %b %Y}",
]


@pytest.mark.parametrize(
    "typed",
    [
        *("2025-4-7", "2025/04/07", "2025.4.7", "20250407", " 2025年4月7日 ", "２０２５－０４－０７", "2025年4月7"),
        *("二〇二五年四月七日", "7 April 2025", "Apr. 7th, 2025", "2025-04-07T08:00:00+10:00", "2025/4/7 0:00"),
    ],
)
def test_a_date_is_read_however_it_is_typed(typed):
    assert parse_date(typed) == date(2025, 4, 7)


@pytest.mark.parametrize("typed", ["", "2024年3月", "2024-03", "2024", "2025-02-30", "soon", "2025-04-07 or later"])
def test_what_is_not_one_real_day_is_refused(typed):
    with pytest.raises(InputError, match="not a full, real date"):
        parse_date(typed)


def test_day_first_or_month_first_is_accepted_only_when_it_cannot_be_both():
    assert parse_date("25/04/2025") == parse_date("04/25/2025") == date(2025, 4, 25)
    with pytest.raises(InputError, match="2025-03-04 or 2025-04-03"):
        parse_date("03/04/2025")


def test_a_month_or_year_gets_no_invented_day():
    month, year, blank = find_dates("二〇二四年十二月发布，2023年度，2024年  月  日")
    assert (month.exact, month.first_day, month.last_day) == (None, date(2024, 12, 1), date(2024, 12, 31))
    assert (year.year, year.month, blank.month) == (2023, None, None)


@pytest.mark.parametrize(
    "text", ["GB/T 2024.1-2", "10.2019.3.4", "2024年2月30日", "2024年13月", "12024年", "X2024-01-02"]
)
def test_codes_and_impossible_days_are_not_dates(text):
    assert find_dates(text) == []


@given(DAYS, st.sampled_from(SPELLINGS))
def test_any_day_is_found_with_its_span(day, spelling):
    written = spelling.format(day)
    [mention] = find_dates(f"截止：{written}，逾期不收")
    assert (mention.exact, mention.start, mention.end) == (day, 3, 3 + len(written))
    assert parse_date(written) == day


@given(st.text("0129年月日二〇十-/. May", max_size=30))
def test_no_text_breaks_the_finder(text):
    assert all(mention.first_day <= mention.last_day for mention in find_dates(text))
