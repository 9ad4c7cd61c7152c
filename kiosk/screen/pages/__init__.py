"""Each page draws itself and reports touches; the journeys decide what follows."""
