"""Templates, flows, members and history in SQLite, with their backups."""
