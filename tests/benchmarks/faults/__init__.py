"""Faults that teachers correct, posed with no knowledge of the grader, then rendered and run through `analyze`."""
