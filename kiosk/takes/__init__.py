"""Records an instructor's take of a pose, and makes a template of it."""
