"""The records and small rules that all three workflows share."""
