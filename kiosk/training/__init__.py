"""Training data, training runs and evaluation."""
