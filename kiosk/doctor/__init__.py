"""Checks that a kiosk is ready for members, and says how to mend what is not."""
