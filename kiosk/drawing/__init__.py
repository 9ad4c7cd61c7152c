"""Draws bodies as arrays, for the screen, the staff pages and reports."""
