"""Follows whether whoever signed in is still the one who is there."""

from enum import Enum, auto

from kiosk.coach.appearance import Appearance
from kiosk.coach.observation import Observation
from kiosk.coach.practice_session import Whereabouts
from kiosk.coach.presence import is_on_mat

# The camera cannot see someone at the screen, so only this long with no touch is an absence.
MEMBER_AT_SCREEN_S = 20.0
# The same limit for staff.
STAFF_AT_SCREEN_S = 60.0
# A practice pauses 3 s after they step off. This much longer is more than a walk to the screen.
_OFF_THE_MAT_S = 7.0


class Identity(Enum):
    CONFIRMED = auto()
    WAS_ABSENT = auto()  # it may be them, and may not
    SOMEONE_ELSE = auto()


class IdentityWatch:
    def __init__(self, at_screen_s: float | None, compares_bodies: bool = True) -> None:
        """`at_screen_s` is how long unseen and with no touch is an absence.

        None ignores absences: a guest has no PIN.
        """
        self.identity = Identity.CONFIRMED
        self._at_screen_s, self._appearance = at_screen_s, Appearance() if compares_bodies else None
        self._present_s: float | None = None
        self._camera_failed = False  # since they were last seen; if so, they cannot be assumed to be lying there

    def touched(self) -> None:
        self._present_s = None

    def confirm(self) -> None:
        """Note that they have shown who they are. A member who has changed their top is then learnt afresh."""
        if self.identity is Identity.SOMEONE_ELSE:
            self._appearance = Appearance()
        self.identity, self._present_s = Identity.CONFIRMED, None

    def see(self, observation: Observation, whereabouts: Whereabouts | None) -> None:
        """Update `identity` from one frame.

        `whereabouts` is None outside a practice, when whoever is on the mat need not be the member.
        """
        now_s, is_practising = observation.time_s, whereabouts is Whereabouts.ON_MAT
        if self._appearance:
            self._appearance.see(observation, may_learn=is_practising)
            if self._appearance.is_someone_else:
                self.identity = Identity.SOMEONE_ELSE
        self._camera_failed = not is_on_mat(observation) and (
            self._camera_failed or observation.frame.trouble is not None
        )
        # Before any practice their looks are unknown, so whoever stands on the mat proves nothing.
        is_seen = is_on_mat(observation) and (whereabouts or not self._appearance or self._appearance.knows_someone)
        if self._present_s is None or is_seen or (is_practising and not self._camera_failed):
            self._present_s = now_s
        elif self._at_screen_s and self.identity is Identity.CONFIRMED:
            allowed_s = _OFF_THE_MAT_S if whereabouts is Whereabouts.AWAY and self._appearance else self._at_screen_s
            if now_s - self._present_s >= allowed_s:
                self.identity = Identity.WAS_ABSENT
