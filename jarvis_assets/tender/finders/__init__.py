"""Named Python finders, for rules that a pattern cannot decide."""
