"""Hold-out splits, the metrics that score a model on them, and the comparison of all models."""
