"""The research report: its sections, its check of every sentence, and its files."""
