"""From frames to skeletons."""
