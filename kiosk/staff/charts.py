"""Where things go on the pages' charts. The drawing is in `templates/charts.html`."""

import math
from bisect import bisect
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple, Self

from poses.results import Cue

# The SVG's view box.
WIDTH = 520
HEIGHT = 210
# The plot's edges, which leave room for the labels.
LEFT = 50
RIGHT = 500
TOP = 22
BOTTOM = 176


class Mark(NamedTuple):
    x: float
    y: float
    label: str
    is_partial: bool = False  # a point whose scores leave something out


@dataclass(frozen=True)
class Chart:
    lines: list[list[Mark]]  # the points, with a line for each grading
    levels: list[Mark]
    dates: list[Mark]
    changes: list[Mark]  # of a template
    regradings: list[Mark]
    bar_width: float

    @classmethod
    def of(
        cls,
        values: Mapping[date, float | None],
        most: float = 0,
        weekly: bool = False,
        changes: Iterable[date] = (),
        regraded: Sequence[date] = (),
        partial: Collection[date] = (),
    ) -> Self:
        """Lay out `values` by date, as a line or as `weekly` bars. The y axis runs from 0 to at least `most`.

        A day in `regraded` begins a new line, and its mark stands for any of that day's template `changes` too.
        """
        known = {day: value for day, value in values.items() if value is not None}
        if not known:
            return cls([], [], [], [], [], 0)
        margin = timedelta(days=4 if weekly else 1)
        first, last = min(values) - margin, max(values) + margin
        top = _round_up(max(most, *known.values(), 2))

        def x_of(day: date) -> float:
            return round(LEFT + (RIGHT - LEFT) * (day - first) / (last - first), 1)

        def y_of(value: float) -> float:
            return round(BOTTOM - (BOTTOM - TOP) * value / top, 1)

        def point(day: date) -> Mark:
            note = ", some holds only partly seen" if day in partial else ""
            return Mark(x_of(day), y_of(known[day]), f"{day:%-d %b %Y}: {known[day]:.0f}{note}", day in partial)

        days, changed = sorted(values), sorted(set(changes) - set(regraded))
        labelled = {days[0], days[-1], *[days[0] + (days[-1] - days[0]) / 2] * (not weekly and len(days) > 2)}
        date_format = "%b %Y" if (last - first).days > 300 else "%-d %b"
        return cls(
            [[*map(point, line)] for _, line in groupby(sorted(known), lambda day: bisect(regraded, day))],
            [Mark(LEFT, y_of(level), f"{level:,g}") for level in (0, top / 2, top)],
            [Mark(x_of(day), HEIGHT - 12, f"{day:{date_format}}") for day in sorted(labelled)],
            [Mark(x_of(day), TOP, f"A template changed on {day:%-d %b %Y}") for day in changed],
            [Mark(x_of(day), BOTTOM - 8, f"The grading changed by {day:%-d %b %Y}") for day in regraded],
            min((RIGHT - LEFT) * 5 / (last - first).days, 48) if weekly else 0,
        )


def gauge(cue: Cue) -> dict[str, float]:
    """Where the target, the limit and the measurement fall along a line from 40 to 320."""
    marks = {"target": cue.target_deg, "limit": cue.limit_deg, "measured": cue.measured_deg}
    span = (cue.measured_deg - cue.target_deg) or 1
    return {name: round(40 + 280 * min(max((value - cue.target_deg) / span, 0), 1)) for name, value in marks.items()}


def _round_up(value: float) -> float:
    power = 10 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 1.2, 1.6, 2, 3, 4, 6, 8, 10) if step * power >= value)
