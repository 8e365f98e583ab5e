"""Network, database and environment access. Imports nothing else of the project."""
