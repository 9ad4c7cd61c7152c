"""When to speak: one cue at a time, only for a fault that lasts, and never many."""

from collections import Counter
from dataclasses import replace

from kiosk.coach.events import Fixed
from kiosk.coach.what_to_say import correction, easier_cue
from poses.grading.scoring import Finding, Grade
from poses.recognition.naming import Match
from poses.results import Cue
from poses.template import Pose

LASTING_S = 2.0
APART_S = 8.0
CUES_A_HOLD = 2
_TRIES = 2
# A fault that changes by more than this is someone on their slow way in or out, and has not begun to last.
_SETTLED_DEG = 8.0
# A fix is acknowledged once the measure has been back in range for this long.
_FIXED_S = 1.0


def cue_for(finding: Finding, time_s: float) -> Cue:
    check = finding.check
    evidence = finding.value_deg, finding.target_deg, check.limit_deg
    return Cue(time_s, check.name, correction(check).text, *evidence, check.joints, check.key)


class CuePolicy:
    """Decides on one practice's cues. The pause between cues runs on from hold to hold."""

    def __init__(self) -> None:
        self._spoke_s = -APART_S
        self._tries: Counter[tuple[str, str]] = Counter()  # by pose and check, since it was last fixed
        self.begin_hold()

    def begin_hold(self) -> None:
        self.cues: list[Cue] = []
        self.standing: Cue | None = None
        self._cued: Finding | None = None
        self.interrupt()

    def interrupt(self) -> None:
        """Restart the timing of faults and fixes, after a wobble or a loss of tracking."""
        self._faulty_since: dict[tuple[str, str], tuple[float, float]] = {}  # when, and at what value
        self._fine_since: float | None = None

    def respond(self, grade: Grade, match: Match, since_s: float, now_s: float, may_correct: bool) -> list[Cue | Fixed]:
        """Acknowledge a fix, or give a cue, if either is due. `grade` is of the body from `since_s` to `now_s`."""
        faults = {fault.check.kind: fault for fault in grade.findings if fault.is_fault}
        before, self._faulty_since = self._faulty_since, {}
        for key, fault in faults.items():
            settled = key in before and abs(fault.value_deg - before[key][1]) < _SETTLED_DEG
            self._faulty_since[key] = before[key] if settled else (since_s, fault.value_deg)
        fixed = self._acknowledge(grade, match.template.pose, now_s)
        return [*fixed, *(self._correct(grade, match, now_s) if may_correct else [])]

    def _acknowledge(self, grade: Grade, pose: Pose, now_s: float) -> list[Fixed]:
        if self.standing is None or self._cued is None:
            return []
        cued = self._cued.check.name, self._cued.check.limb
        excesses_deg = [each.excess_deg for each in grade.findings if (each.check.name, each.check.limb) == cued]
        if not excesses_deg or max(excesses_deg) > 0:
            self._fine_since = None
            return []
        self._fine_since = now_s if self._fine_since is None else self._fine_since
        if now_s - self._fine_since < _FIXED_S:
            return []
        fixed, self.standing = Fixed(now_s, self.standing), None
        del self._tries[pose.slug, fixed.cue.check]
        return [fixed]

    def _correct(self, grade: Grade, match: Match, now_s: float) -> list[Cue]:
        """Give a cue for the most pressing fault, if one is due.

        A cue that has failed twice gives way to the easier form, and after that the check is no longer cued.
        """
        pose = match.template.pose
        tries_allowed = _TRIES + bool(pose.easier)
        faults = [fault for fault in grade.faults if self._tries[pose.slug, fault.check.name] < tries_allowed]
        if not faults or len(self.cues) >= CUES_A_HOLD or now_s - self._spoke_s < APART_S:
            return []
        # The most pressing fault is waited for, even when a lesser one has already lasted.
        fault = faults[0]
        if now_s - self._faulty_since[fault.check.kind][0] < LASTING_S:
            return []
        self._tries[pose.slug, fault.check.name] += 1
        cue = cue_for(fault, now_s)
        if self._tries[pose.slug, fault.check.name] > _TRIES:
            cue = replace(cue, text=easier_cue(pose, match.side).text, probe=None)
        self.standing, self._cued, self._spoke_s, self._fine_since = cue, fault, now_s, None
        self.cues.append(cue)
        return [cue]
