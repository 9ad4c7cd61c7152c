"""One blueprint for each part of the staff pages."""
