"""Simulated members and cameras, for training, benchmarks and the demo."""
