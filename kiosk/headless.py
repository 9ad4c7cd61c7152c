"""Runs the kiosk with no window or sound, and prints the coaching."""

import sys
from collections.abc import Iterable

from kiosk.coach.activity import Brief
from kiosk.coach.describing import describe_cue, describe_hold
from kiosk.coach.events import Cue, Event, Fixed, Hold, Named, Notice
from kiosk.coach.practice import Practice
from kiosk.coach.presence import is_on_mat
from kiosk.coach.sight import Sight
from kiosk.logbook import Logbook, briefed
from kiosk.store.members import Member
from kiosk.store.recorder import Recorder
from poses.flows import Flow, Step


def coach(sights: Iterable[Sight], brief: Brief, recorder: Recorder, member: Member | None, flow: Flow | None) -> None:
    """A flow ends the run. In free practice, whoever comes after the first person has left is a guest."""
    theirs = briefed(brief, member)
    practice = Practice(theirs, theirs.steps_of(flow) if flow else None)
    logbook, told = Logbook(practice, recorder, member, flow.slug if flow else None), set[str | None]()
    try:
        for sight in sights:
            troubles = {sight.frame.trouble, *recorder.warnings}
            for trouble in filter(None, troubles - told):
                print(trouble, file=sys.stderr)
            told = troubles
            if practice.ending and flow:
                return
            if practice.ending and is_on_mat(sight):
                practice = Practice(brief)
                logbook = Logbook(practice, recorder, None)
            if not practice.ending:
                _tell(practice.see(sight), logbook, sight.time_s)
    finally:
        _tell(practice.finish(), logbook, practice.now_s)


def _tell(events: list[Event], logbook: Logbook, time_s: float) -> None:
    logbook.hear(events)
    for event in events:
        match event:
            case Notice():
                line = event.text
            case Named():
                line = Step(event.template.pose, 0, False, event.side).title
            case Cue():
                line = describe_cue(event)
            case Fixed():
                line = f"Fixed: {event.cue.check}"
            case Hold():
                line = f"Held {describe_hold(event)}"
        print(f"{time_s:6.1f} s  {line}", flush=True)
