"""Working days in mainland China, with public holidays and the weekend days worked in exchange (调休)."""

from datetime import date, timedelta


def working_days(first: date, last: date) -> int:
    """How many there are from one day to another, both included."""
    import holidays

    calendar = holidays.country_holidays("CN")
    return sum(calendar.is_working_day(first + timedelta(days)) for days in range((last - first).days + 1))
