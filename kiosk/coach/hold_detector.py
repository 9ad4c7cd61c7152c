"""Finds holds, names them, grades them and decides on cues, for free practice and flows alike. No I/O, and no clock."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from kiosk.coach.cue_policy import CUES_A_HOLD, CuePolicy, cue_for
from kiosk.coach.events import Event, Named
from kiosk.coach.hold_totals import HoldTotals
from kiosk.coach.observation import Observation
from kiosk.coach.still_period import ENDED_S, StillPeriod
from poses.body.skeleton import Skeleton
from poses.families import Phase
from poses.grading.grader import Grader
from poses.grading.rules import Rules
from poses.grading.scoring import Grade
from poses.recognition.naming import Match, Namer
from poses.recognition.network_outputs import Classification, Reading
from poses.results import Cue, Hold
from poses.template import Template

# Live, a pose is named only when it is at least this likely.
ANNOUNCE_CHANCE = 0.8
# A photo is classified only once and nobody acts on its name, so a guess will do.
_PHOTO_NAMED_CHANCE = 0.2
# A photo is graded only when the name is likelier than not.
_PHOTO_GRADED_CHANCE = 0.5
SHORTEST_HOLD_S = 1.5
# The same pose taken up again within this long is one hold.
_RESUMED_S = 3.0


class _State(Enum):
    """Whether the member is moving or still. A hold stays open for a while after they move, in case it is resumed."""

    MOVING = auto()  # or out of view
    SETTLING = auto()  # still, but not yet known to be in a hold
    HOLDING = auto()


class HoldDetector:
    def __init__(
        self, namer: Namer | None, grading_rules: Callable[[str], Rules], cue_policy: CuePolicy | None = None
    ) -> None:
        """With no `namer`, holds are found but never named."""
        self._namer, self._grading_rules, self._cue_policy = namer, grading_rules, cue_policy or CuePolicy()
        self.uncorrected: set[str] = set()  # poses that are graded in silence
        self.eased: set[str] = set()  # poses that are taken in their easier form
        self.has_moved = False  # since it began to watch
        self._state, self._period = _State.MOVING, StillPeriod(0.0)  # the period is a past one while they move
        self._hold: HoldTotals | None = None
        self._earliest_start_s = float("-inf")
        self._graders: dict[tuple[str, bool], Grader] = {}  # by pose, and whether it is eased

    @property
    def hold(self) -> Hold | None:
        """The open hold, with its score just now."""
        totals = self._hold
        return replace(totals.hold(tuple(self._cue_policy.cues)), score=totals.score_now) if totals else None

    @property
    def template(self) -> Template | None:
        return self._hold.match.template if self._hold and self._hold.match else None

    @property
    def is_holding(self) -> bool:
        return self._state is _State.HOLDING

    @property
    def match(self) -> Match | None:
        """The pose that the member is in at this moment."""
        return self._hold.match if self._hold and self.is_holding else None

    @property
    def still_s(self) -> float:
        return 0.0 if self._state is _State.MOVING else self._period.end_s - self._period.start_s

    @property
    def cue(self) -> Cue | None:
        """The correction that still stands. There is none while the member is moving, or out of view."""
        return self._cue_policy.standing if self.is_holding else None

    def see(self, observation: Observation, may_correct: bool = True) -> list[Event]:
        if observation.replaces_poster:
            self._hold = None
            self._end_still_period()
        if observation.skeleton is None or observation.problem:
            return self.tick(observation.time_s)
        if observation.of_photo:
            return [self._hold_from_photo(observation.skeleton, observation.of_photo)]
        return [event for reading in observation.readings for event in self.read(reading, may_correct)]

    def read(self, reading: Reading, may_correct: bool = True) -> list[Event]:
        if reading.phase is not Phase.HOLDING:
            self._note_movement(reading)
            return self.tick(reading.time_s)
        events = self.tick(reading.time_s)
        if self._state is _State.MOVING:
            self._state, self._period = _State.SETTLING, StillPeriod(reading.since_s)
        classification = self._period.add(reading)
        if self._state is _State.SETTLING:
            self._period.start_s = min(self._period.start_s, reading.since_s)
        if classification:
            events += self._name_and_grade(classification, reading.time_s, may_correct)
        if self._hold and self.is_holding:
            self._hold.end_s = reading.time_s
        return events

    def tick(self, time_s: float) -> list[Event]:
        """Let time pass, whether or not anyone is seen."""
        if self._state is not _State.MOVING and self._period.is_lost(time_s):
            self._end_still_period()
        if self._hold and self._state is _State.MOVING and time_s - self._hold.end_s > _RESUMED_S:
            return self.finish()
        return []

    def count_from(self, now_s: float) -> None:
        """Forget what was held before now, as when a step's timer starts."""
        hold = self._hold if self.is_holding else None
        self._hold, self._earliest_start_s = hold and HoldTotals(now_s, now_s, hold.match, hold.family_sums), now_s
        self._cue_policy.begin_hold()

    def drop_cue(self) -> None:
        self._cue_policy.standing = None

    def finish(self) -> list[Event]:
        """Close the open hold, and report it if it was long enough."""
        hold, self._hold = self._hold, None
        self._state = _State.SETTLING if self.is_holding else self._state
        if hold is None:
            return []
        self._earliest_start_s = hold.end_s
        return [hold.hold(tuple(self._cue_policy.cues))] if hold.end_s - hold.start_s >= SHORTEST_HOLD_S else []

    def _note_movement(self, reading: Reading) -> None:
        """End the still period, unless the movement is only a short wobble in a hold."""
        self._cue_policy.interrupt()
        if self._hold and self.is_holding:
            self._hold.end_s = max(min(self._hold.end_s, reading.since_s), self._period.start_s)
        if self._state is _State.SETTLING or reading.time_s - reading.since_s >= ENDED_S:
            self._end_still_period()

    def _end_still_period(self) -> None:
        self._state, self.has_moved = _State.MOVING, True
        self._cue_policy.interrupt()

    def _name_and_grade(self, classification: Classification, now_s: float, may_correct: bool) -> list[Event]:
        """Name and grade the mean body of the latest readings."""
        period, body, events = self._period, self._period.body, []
        if period.has_drifted(body):
            self._end_still_period()
            self._state, self._period, self._earliest_start_s = _State.SETTLING, StillPeriod(now_s), now_s
            return []
        if not (self.match and self.match.knows_side):
            match = self._namer.match(body, classification) if self._namer else None
            is_named = match and (match.chance >= ANNOUNCE_CHANCE or match.is_a_try)
            events += self._extend_or_start_hold(match if is_named else None, now_s)
        if self._hold is None or not self.is_holding:
            return events
        self._hold.add_period(period, body)
        if match := self._hold.match:
            self._hold.add_grade(result := self._grade(match, body))
            may_correct &= match.template.pose.slug not in self.uncorrected
            events += self._cue_policy.respond(result, match, period.body_since_s, now_s, may_correct)
        return events

    def _extend_or_start_hold(self, match: Match | None, now_s: float) -> list[Event]:
        """Make the still period part of the open hold if it is the same pose, or else the start of a new one."""
        events: list[Event] = []
        if self._hold and not self.is_holding:
            known = self._hold.match
            if match is None and now_s - self._period.start_s < SHORTEST_HOLD_S:
                return []  # too soon to tell
            if not (match and known and (match.template, match.side) == (known.template, known.side)):
                events += self.finish()
        if self._hold is None:
            self._hold = HoldTotals(max(self._period.start_s, self._earliest_start_s), now_s)
            self._cue_policy.begin_hold()
        self._state, known = _State.HOLDING, self._hold.match
        if match and (
            known is None or (known.template is match.template and not known.knows_side and match.knows_side)
        ):
            self._hold.match = match
            events += [Named(now_s, match.template, match.side)] if known is None else []
        return events

    def _hold_from_photo(self, skeleton: Skeleton, classification: Classification) -> Hold:
        """Name and grade a photo, as a hold from 0 to 0 with the cues that it would earn."""
        match = self._namer and self._namer.match(skeleton, classification)
        named = match if match and (match.chance >= _PHOTO_NAMED_CHANCE or match.is_a_try) else None
        is_graded = named and (named.chance >= _PHOTO_GRADED_CHANCE or named.is_a_try)
        totals = HoldTotals(0.0, 0.0, named, classification.families)
        totals.add_grade(result := self._grade(named, skeleton) if named and is_graded else Grade())
        return totals.hold(tuple(cue_for(fault, 0.0) for fault in result.faults[:CUES_A_HOLD]))

    def _grade(self, match: Match, body: Skeleton) -> Grade:
        slug = match.template.pose.slug
        if (key := (slug, slug in self.eased)) not in self._graders:
            self._graders[key] = Grader(match.template, self._grading_rules(slug), easier=key[1])
        return self._graders[key].grade(body, match.side)
