"""Speech and chimes."""
