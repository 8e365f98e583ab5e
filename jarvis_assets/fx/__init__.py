"""Exchange rates: alerts by arithmetic, and a daily brief from evidence."""
