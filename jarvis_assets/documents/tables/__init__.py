"""Rows from lines, tables from rows and over pages, and the reading of a table's title, periods and unit."""
