"""A folder of colour and depth frames, from any camera."""
