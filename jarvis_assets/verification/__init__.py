"""Statements checked against figures, table cells and passages."""
