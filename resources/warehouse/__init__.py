"""One DuckDB file that several processes share, holding typed rows by case."""
