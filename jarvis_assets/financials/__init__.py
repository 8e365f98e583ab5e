"""Exact figures from filings: read from tables and XBRL, cross-checked, merged and turned into ratios."""
