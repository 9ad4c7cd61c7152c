"""Fetches, exports and loads the networks."""
