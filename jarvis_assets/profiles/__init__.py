"""What may be learned from a person, what may be kept, and what a model may be told."""
