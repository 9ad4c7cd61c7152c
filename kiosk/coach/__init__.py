"""What the kiosk decides: which pose is held, and what to say about it."""
