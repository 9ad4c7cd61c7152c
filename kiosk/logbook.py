"""Writes one practice to the store as it goes, so that a power cut loses only the hold under way."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from kiosk.coach.activity import Brief
from kiosk.coach.events import Cue, Event, Fixed, Hold
from kiosk.coach.guide import Guide
from kiosk.coach.practice import Practice
from kiosk.store.history import Session, save_hold, save_session
from kiosk.store.members import Member
from kiosk.store.recorder import Recorder


def briefed(brief: Brief, member: Member | None) -> Brief:
    """With what the store remembers of them."""
    return replace(brief, level=member.level, cautions=member.cautions or frozenset()) if member else brief


class Logbook:
    """A flow is stored once it has begun, to show where flows are left. Anything else is stored with its first hold."""

    def __init__(self, practice: Practice, recorder: Recorder, member: Member | None, flow: str | None = None) -> None:
        self.session = Session(member_id=member.id if member and member.consented else None, flow=flow)
        self.holds: list[Hold] = []
        self.fixed: list[Cue] = []
        self._practice, self._recorder = practice, recorder

    def hear(self, events: Iterable[Event]) -> None:
        practice, activity = self._practice, self._practice.activity
        in_flow = self.session.flow is not None and practice.active_s > 0
        left_at = activity.unfinished_at if in_flow and isinstance(activity, Guide) else None
        changed = left_at != self.session.left_at or (practice.ending is not None and (in_flow or bool(self.holds)))
        self.session = replace(self.session, left_at=left_at, seconds=practice.active_s)
        for event in events:
            if isinstance(event, Hold):
                self.holds.append(event)
                self._recorder.keep(partial(save_hold, session=self.session, hold=event))
            elif isinstance(event, Fixed):
                self.fixed.append(event.cue)
        if changed:
            self._recorder.keep(partial(save_session, session=self.session))

    def rate(self, effort: int) -> None:
        self.session = replace(self.session, effort=effort)
        self._recorder.keep(partial(save_session, session=self.session))
