"""The networks that read skeletons, and their training."""
