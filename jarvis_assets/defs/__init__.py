"""Assets, checks and jobs. Wiring only."""
