"""Which page follows which: signing in, a visit, editing a pose, and setting up."""
