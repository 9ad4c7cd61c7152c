"""Templates and history in SQLite."""
