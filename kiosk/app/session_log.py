"""Writes one practice to the store as it goes, so that a power cut loses only the hold under way."""

from collections.abc import Iterable
from dataclasses import replace

from kiosk.coach.events import Event
from kiosk.coach.practice_session import Practice
from kiosk.store.history import HistoryEntry, Session
from kiosk.store.members import Member
from kiosk.store.worker import DatabaseWorker
from poses.results import Hold


class SessionLog:
    """Saves a practice's session and holds.

    A flow is stored once it has begun, so staff see where flows are left. Anything else is stored with its first hold.
    """

    def __init__(self, practice: Practice, worker: DatabaseWorker, member: Member | None, flow: str | None) -> None:
        self.session = Session(member_id=member.id if member and member.consented else None, flow=flow)
        self._practice, self._worker = practice, worker
        self._unclaimed: Session | None = None  # a guest's session, for what follows an absence
        self._claimed_s = 0.0  # the member's practice time when the guest's session began
        self._holds_before = 0  # how many holds there were by then

    def add(self, events: Iterable[Event]) -> None:
        practice, before = self._practice, self.session
        left_at = practice.mode.unfinished_at if before.flow and practice.active_s > 0 else None
        self.session = replace(before, left_at=left_at, seconds=practice.active_s)
        if self._unclaimed:
            self._unclaimed = replace(self._unclaimed, seconds=practice.active_s - self._claimed_s)
        for hold in (event for event in events if isinstance(event, Hold)):
            self._save(hold)
        if left_at != before.left_at or practice.ending:
            self._save()

    def stop_naming(self) -> None:
        """Store what follows in a guest's session, since whoever is on the mat may not be the member."""
        if self.session.member_id and not (self._unclaimed or self._practice.ending):
            self._save()
            self._unclaimed, self._claimed_s = Session(started=self.session.started), self.session.seconds
            self._holds_before = len(self._practice.holds)

    def claim(self) -> None:
        """Merge that guest's session into the member's, now that they have given their PIN."""
        unclaimed, session, self._unclaimed = self._unclaimed, self.session, None
        if unclaimed and self._is_worth_storing:
            self._worker.keep_history(HistoryEntry(session=session, merged=unclaimed))

    def rate(self, effort: int) -> None:
        self.session = replace(self.session, effort=effort)
        self._save()

    @property
    def _is_worth_storing(self) -> bool:
        if self._unclaimed:
            return len(self._practice.holds) > self._holds_before
        return bool(self._practice.holds or (self.session.flow and self.session.seconds))

    def _save(self, hold: Hold | None = None) -> None:
        if hold or self._is_worth_storing:
            self._worker.keep_history(HistoryEntry(session=self._unclaimed or self.session, hold=hold))
