"""The rule-based red team: objections to an insight, from the same filings."""
