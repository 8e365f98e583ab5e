"""Personal data, in a SQLite file outside the warehouse and outside Dagster's records, so that it can be erased."""
