"""SQL models with ref() lineage, and the SQL of the gates."""
