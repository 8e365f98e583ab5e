"""The rule-based analyst: insights from a company's filings, with no model."""
