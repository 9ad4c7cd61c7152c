"""What comes of practising: holds, runs of sequences, and their cues. Times are in seconds."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from poses.body.skeleton import OTHER_SIDE, Joint, Side
from poses.families import Family
from poses.template import Check

# The grading that scored a pose's checks and nothing else.
CHECKS_ONLY_GRADING = 1
# The grading in use, which matches the whole body. Scores of different gradings are never compared.
GRADING = 2
_PRAISED_FROM = 90
_NEARLY_FROM = 75


@dataclass(frozen=True)
class Cue:
    """A correction to speak and show, with the evidence for it."""

    time_s: float
    check: str
    text: str
    measured_deg: float
    target_deg: float
    limit_deg: float
    joints: tuple[Joint, ...]  # the member's own joints to light, with the bones between them
    probe: str | None = None  # the `Probe.key` that it corrects; None when it gives the easier form instead

    def broken_check(self, among: Iterable[Check]) -> Check | None:
        """The check that this cue corrects, for the cue's own limb."""
        checks = (each for check in among for each in (check, check.mirrored()))
        kind = self.probe, "above" if self.measured_deg > self.limit_deg else "below"
        return next((check for check in checks if (check.name, check.kind) == (self.check, kind)), None)

    def as_json(self) -> dict[str, object]:
        return {
            "time": round(self.time_s, 2),
            "check": self.check,
            "text": self.text,
            "joints": [joint.name.lower() for joint in self.joints],
            "measured": round(self.measured_deg, 1),
            "target": round(self.target_deg, 1),
            "limit": round(self.limit_deg, 1),
        }


@dataclass(frozen=True)
class Hold:
    """A hold so far or, as an event, a finished one."""

    start_s: float
    end_s: float
    family: Family
    pose: str | None  # the slug; None when unsure
    side: Side | None
    score: float | None  # alignment from 0 to 100; None when not graded
    template_version: int | None
    cues: tuple[Cue, ...]
    part_scores: dict[str, float] = field(default_factory=dict)
    range_percent: float | None = None  # of the reference's
    steadiness: float | None = None  # from 0 to 100
    seen: bool = True  # false for a step that was timed although the pose was not made out
    unchecked: tuple[str, ...] = ()  # the checks and parts that could not be judged. The score is for the rest
    partly_seen: tuple[str, ...] = ()  # which of legs, trunk, arms and head those belong to
    grading: int = GRADING  # which grading made the score

    @property
    def is_partial(self) -> bool:
        """Whether it has a score that leaves something out."""
        return self.score is not None and bool(self.unchecked)

    @property
    def verdict(self) -> str:
        return verdict(self.score, self.grading, bool(self.cues), self.part_scores, self.unchecked, self.partly_seen)

    @property
    def unchecked_words(self) -> str:
        """What the score leaves out, as "knee caves, arms". It is empty when there is no score."""
        return ", ".join(self.unchecked).replace("-", " ") if self.is_partial else ""

    def as_json(self) -> dict[str, object]:
        return {
            "start": round(self.start_s, 2),
            "end": round(self.end_s, 2),
            "family": self.family,
            "pose": self.pose,
            "side": self.side,
            "seen": self.seen,
            "score": _tenths(self.score),
            "verdict": self.verdict,
            "unchecked": list(self.unchecked),
            "partly_seen": list(self.partly_seen),
            "grading": self.grading,
            "parts": {part: _tenths(score) for part, score in self.part_scores.items()},
            "range": _tenths(self.range_percent),
            "steadiness": _tenths(self.steadiness),
            "held": round(self.end_s - self.start_s, 2),
            "template_version": self.template_version,
            "cues": [cue.as_json() for cue in self.cues],
        }


@dataclass(frozen=True)
class PassedPosition:
    """One position of a sequence, as the member passed through it."""

    index: int  # among the sequence's positions
    round: int  # the pass that it belongs to, from 1. A pass that is not whole has a number too
    name: str
    pose: str | None  # the pose that was taken, which may be a variant; None for one that the catalogue does not have
    side: Side | None
    time_s: float  # when it was reached
    until_s: float  # when it was left
    score: float | None = None  # None when not graded
    unchecked: tuple[str, ...] = ()
    fault: Cue | None = None  # the first to correct, in the position or on the way into it

    def as_json(self) -> dict[str, object]:
        return {
            "pose": self.pose,
            "time": round(self.time_s, 2),
            "until": round(self.until_s, 2),
            "name": self.name,
            "index": self.index,
            "round": self.round,
            "side": self.side,
            "score": _tenths(self.score),
            "unchecked": list(self.unchecked),
            "fault": self.fault and self.fault.as_json(),
        }


@dataclass(frozen=True)
class SequenceRun:
    """The rounds of a sequence so far or, as an event, when they are over."""

    sequence: str  # the slug
    start_s: float
    end_s: float
    rounds: int  # whole passes
    positions: tuple[PassedPosition, ...]
    cues: tuple[Cue, ...] = ()  # the faults that were kept for the next time round: at most one a round
    evenness: float | None = None  # of the pace, from 0 to 100; None with too few moves to tell
    version: int | None = None  # the sequence's
    seen: bool = True  # false for a step that was led although the sequence was not made out
    grading: int = GRADING

    @property
    def score(self) -> float | None:
        """The mean of the positions' scores. It is never praised, since a body in motion is not checked in full."""
        return _mean_score(self.positions)

    @property
    def side_scores(self) -> dict[Side, float]:
        """The mean score of the positions on each side. It is empty unless both sides were graded."""
        scores = {side: _mean_score(each for each in self.positions if each.side == side) for side in OTHER_SIDE}
        graded = {side: score for side, score in scores.items() if score is not None}
        return graded if len(graded) == len(scores) else {}

    def as_json(self) -> dict[str, object]:
        return {
            "name": self.sequence,
            "start": round(self.start_s, 2),
            "end": round(self.end_s, 2),
            "rounds": self.rounds,
            "seen": self.seen,
            "score": _tenths(self.score),
            "evenness": _tenths(self.evenness),
            "sides": {side: _tenths(score) for side, score in self.side_scores.items()},
            "grading": self.grading,
            "version": self.version,
            "positions": [position.as_json() for position in self.positions],
            "cues": [cue.as_json() for cue in self.cues],
        }


def _mean_score(positions: Iterable[PassedPosition]) -> float | None:
    scores = [position.score for position in positions if position.score is not None]
    return fmean(scores) if scores else None


def verdict(
    score: float | None,
    grading: int,
    was_corrected: bool,
    judged: Collection[str],
    unchecked: Collection[str],
    partly_seen: Sequence[str],
) -> str:
    """Put a score in words. `judged` are the parts of which something was judged.

    Praise is a claim, so "well aligned" is only for a hold that was checked in full and drew no correction.
    A hold of the checks-only grading keeps the verdict that it was given, by its score alone.
    """
    if score is None:
        return "not graded"
    is_praised = round(score) >= _PRAISED_FROM and (grading == CHECKS_ONLY_GRADING or not was_corrected)
    if not is_praised:
        words = "nearly there" if round(score) >= _NEARLY_FROM else "keep practising"
    elif not unchecked:
        words = "well aligned"
    else:
        whole = [part for part in judged if partly_seen and part not in partly_seen]
        words = f"no fault seen in {in_a_list(whole)}" if whole else "no fault seen"
    return f"{words}; {in_a_list(partly_seen) or 'body'} not fully seen" if unchecked else words


def in_a_list(names: Sequence[str]) -> str:
    """Join names as "legs, trunk and arms"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _tenths(value: float | None) -> float | None:
    return None if value is None else round(value, 1)
