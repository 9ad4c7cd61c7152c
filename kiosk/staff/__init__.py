"""The studio's records as staff use them, from the browser or the command line."""
