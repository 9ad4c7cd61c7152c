"""Names a pose from the recogniser's outputs and from how alike two bodies are."""
