"""Scores a body against a template, with its uncertainty, and says which way to move."""
