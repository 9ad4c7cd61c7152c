"""Flows, and how they are planned for one member."""
