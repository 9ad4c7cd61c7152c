"""An Intel RealSense: the live device, and its recordings."""
