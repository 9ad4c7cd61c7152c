"""What follows what on the screen: signing in, a visit, and recording a pose."""
