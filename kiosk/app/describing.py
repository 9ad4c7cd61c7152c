"""Poses, holds, cues and the coach's other events as lines of text."""

from kiosk.coach.events import Event, Fixed, Named, Notice, Reached, RoundDone
from poses.body.skeleton import Side
from poses.results import GRADING, Cue, Hold, SequenceRun
from poses.template import Pose


def describe_pose(pose: Pose, side: Side | None) -> str:
    return f"{pose.name}, {side} side" if side else pose.name


def describe_hold(hold: Hold) -> str:
    name = hold.pose or "pose not recognised"
    side = f", {hold.side} side" if hold.side else ""
    score = hold.verdict if hold.score is None else f"alignment {hold.score:.0f}, {hold.verdict}"
    score += f" (not checked: {hold.unchecked_words})" if hold.is_partial else ""
    score += " (earlier grading)" if hold.score is not None and hold.grading != GRADING else ""
    score = score if hold.seen else "timed, but not seen"
    score += "" if hold.range_percent is None else f"; range {hold.range_percent:.0f}%"
    when = f"{hold.start_s:.1f} to {hold.end_s:.1f} s: " if hold.end_s else ""
    return f"{when}{name}{side} ({hold.family}), {score}"


def describe_run(run: SequenceRun) -> str:
    words = f"{run.start_s:.1f} to {run.end_s:.1f} s: {run.sequence}, {run.rounds} round{'s' * (run.rounds != 1)}"
    if not run.seen:
        return f"{words}, led but not seen"
    words += ", not graded" if run.score is None else f", alignment {run.score:.0f}"
    words += "".join(f", {side} side {score:.0f}" for side, score in run.side_scores.items())
    return words if run.evenness is None else f"{words}; evenness of pace {run.evenness:.0f}"


def describe_cue(cue: Cue) -> str:
    return f'"{cue.text}" ({cue.check}: {cue.measured_deg:.0f}°, limit {cue.limit_deg:.0f}°)'


def describe_event(event: Event) -> str:
    match event:
        case Notice():
            return event.text
        case Named():
            return describe_pose(event.template.pose, event.side)
        case Cue():
            return describe_cue(event)
        case Fixed():
            return f"Fixed: {event.cue.check}"
        case Hold():
            return f"{'Held' if event.seen else 'Timed'} {describe_hold(event)}"
        case Reached():
            return f"Reached {event.sequence.positions[event.index].name}"
        case RoundDone():
            return f"Round {event.rounds} of {event.sequence.name}"
        case SequenceRun():
            return f"Moved {describe_run(event)}"
