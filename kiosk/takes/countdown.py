"""Records an instructor's take with nobody at the screen: a countdown, and then the first still period."""

from kiosk.coach.cooldown import Cooldown
from kiosk.coach.events import Notice
from kiosk.coach.observation import Observation
from kiosk.coach.presence import Presence
from kiosk.coach.sentence_names import Line
from kiosk.coach.speech_queue import SpeechQueue
from kiosk.takes.collector import TAKE_S, WAIT_S, TakeCollector, is_idle_take
from poses.body.skeleton import Array, Skeleton
from poses.template import Pose

_FRAMING_AGAIN_S = 10.0


class TakeCountdown:
    def __init__(self, pose: Pose, standing: Array) -> None:
        self.take: list[Skeleton] | None = None
        self.waited_s = 0.0
        self._speech, self._presence, self._collector = SpeechQueue(), Presence(), TakeCollector(TAKE_S)
        self._pose, self._standing = pose, standing
        self._start_s: float | None = None
        self._has_counted, self._framing_help = False, Cooldown(_FRAMING_AGAIN_S)
        self._speech.add(Line.GET_READY, Line.LEFT_SIDE if pose.two_sided else None)

    @property
    def is_over(self) -> bool:
        return self.take is not None or self.waited_s > WAIT_S

    @property
    def share_taken(self) -> float:
        return 1.0 if self.is_over else self._collector.lasted_s / TAKE_S

    @property
    def caption(self) -> str:
        return (self._speech.current or self._presence.problem or Line.HOLD_STILL).text

    def see(self, observation: Observation) -> list[Notice]:
        now_s, speech, presence = observation.time_s, self._speech, self._presence
        self._start_s = now_s if self._start_s is None else self._start_s
        self.waited_s = now_s - self._start_s
        presence.see(observation)
        if presence.lasting_problem:
            self._collector.finish()
            if speech.is_quiet and self._framing_help.allows(now_s):
                speech.add(presence.lasting_problem)
        elif speech.is_quiet and not self._has_counted and not presence.problem:
            self._has_counted = True
            speech.add(Line.COUNTDOWN, Line.HOLD_STILL)
        elif speech.is_quiet and self._has_counted:
            for take in (take for reading in observation.readings for take in self._collector.read(reading)):
                if take[-1].time_s - take[0].time_s >= TAKE_S and not is_idle_take(take, self._pose, self._standing):
                    self.take = take
        return speech.tick(now_s)
