"""Holds and cues as lines of text."""

from kiosk.coach.events import Cue, Hold


def describe_hold(hold: Hold) -> str:
    name = hold.pose or "pose not recognised"
    side = f", {hold.side} side" if hold.side else ""
    score = hold.verdict if hold.score is None else f"alignment {hold.score:.0f}, {hold.verdict}"
    score = score if hold.seen else "timed, but not seen"
    score += "" if hold.range_percent is None else f"; range {hold.range_percent:.0f}%"
    when = f"{hold.start_s:.1f} to {hold.end_s:.1f} s: " if hold.end_s else ""
    return f"{when}{name}{side} ({hold.family}), {score}"


def describe_cue(cue: Cue) -> str:
    return f'"{cue.text}" ({cue.check}: {cue.measured_deg:.0f}°, limit {cue.limit_deg:.0f}°)'
