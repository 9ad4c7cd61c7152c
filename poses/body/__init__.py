"""The body: its skeleton and rig, the angles measured on it, and how it is posed and smoothed."""
