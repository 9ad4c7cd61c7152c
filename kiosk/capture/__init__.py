"""Cameras and files, as sources of frames."""
