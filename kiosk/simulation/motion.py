"""Members in time: moving between poses, swaying in them, and doing things that are not yoga."""

from dataclasses import dataclass, field

import numpy as np
from scipy.ndimage import gaussian_filter1d

from kiosk.simulation.attempts import Attempt
from poses.body.rig import SEGMENT_COUNT, Posture, Proportions, Segment
from poses.body.skeleton import Array, Joint
from poses.families import Phase

# How much each segment sways, against the arms. The legs are planted.
_SWAY = np.array([0.25, 0.4, 0.3, 0.2, 0.8, 1.2, 0.3, 0.3, 1, 1, 0, 0, 1, 1, 0.25, 0.25, 0, 0, 0, 0])[:, None]


@dataclass
class Performance:
    """A list of postures at a fixed rate, built up one move at a time."""

    body: Proportions
    rate_hz: float
    rng: np.random.Generator
    posture: Posture  # where the last move ended
    phases: list[Phase] = field(default_factory=list)
    _pieces: list[Posture] = field(default_factory=list)

    @property
    def time_s(self) -> float:
        return len(self.phases) / self.rate_hz

    def hold(self, seconds: float, phase: Phase = Phase.HOLDING) -> None:
        self._add(self.posture.toward(self.posture, np.zeros(self._frames(seconds))), phase)

    def move(self, target: Posture, seconds: float, phase: Phase | None = None) -> None:
        """Move to `target`. With no `phase`, the first half is labelled leaving and the second entering."""
        times = np.arange(1, self._frames(seconds) + 1) / self._frames(seconds)
        path = self.posture.toward(target, times**2 * (3 - 2 * times)).grounded(self.body)
        half = len(times) // 2
        self._add(path[:half], phase or Phase.LEAVING)
        self._add(path[half:], phase or Phase.ENTERING)
        self.posture = target

    def fidget(self, seconds: float) -> None:
        """Stay in the pose, with the small shifts and corrections that real people make."""
        end_s, settled = self.time_s + seconds, self.posture
        while self.time_s < end_s:
            self.hold(self.rng.uniform(0.3, 2))
            shift = self.rng.normal(size=(SEGMENT_COUNT, 3)) * (_SWAY + 0.3) * np.radians(self.rng.uniform(0.5, 4))
            self.move(Posture(settled.turns + shift, settled.position), self.rng.uniform(0.3, 1.5), Phase.HOLDING)
        self.hold(0.3)

    def exercise(self, seconds: float) -> None:
        """Walk, do jumping jacks or dance, on the spot."""
        kind, turn_deg, end_s = (
            self.rng.choice(["stride", "star", "gesture"]),
            self.rng.uniform(0, 360),
            self.time_s + seconds,
        )
        beat_s, beat = self.rng.uniform(0.35, 0.8), 0
        while self.time_s < end_s:
            beat += 1
            slug = "mountain" if kind == "star" and beat % 2 else str(kind)
            looseness_deg = 12 if kind == "gesture" else 3
            attempt = Attempt(
                slug, "left" if beat % 2 else "right", looseness_deg=looseness_deg, aligned=False, turn_deg=turn_deg
            )
            self.move(attempt.posture(self.body, self.rng), beat_s, Phase.REST)

    def postures(self, sway_deg: float, sway_s: float = 0.6) -> Posture:
        turns = np.concatenate([piece.turns for piece in self._pieces])
        wander = gaussian_filter1d(self.rng.normal(size=(len(turns), SEGMENT_COUNT, 3)), sway_s * self.rate_hz, axis=0)
        wander *= np.radians(sway_deg) * _SWAY / wander.std()
        wander[:, Segment.LEFT_THIGH : Segment.LEFT_SHIN] = -wander[:, Segment.PELVIS, None]
        return Posture(turns + wander, np.concatenate([piece.position for piece in self._pieces]))

    def _frames(self, seconds: float) -> int:
        return max(round(seconds * self.rate_hz), 2)

    def _add(self, piece: Posture, phase: Phase) -> None:
        self._pieces.append(piece)
        self.phases += [phase] * len(piece.turns)


def tracker_noise(joints: Array, rate_hz: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """True joints (frames, joints, 3) as a tracker of random quality might give them, and their confidence."""
    frames, count, _ = joints.shape
    level_m = np.exp(rng.uniform(np.log(0.0007), np.log(0.012)))
    axes = np.array([1, 1, rng.choice([1, 3, 5])])
    hidden = rng.random(count) < rng.choice([0, 0.15, 0.35])
    confidence = np.where(hidden, rng.uniform(0.05, 0.5, count), rng.uniform(0.65, 1, count))

    def wander(seconds: float) -> Array:
        noise = gaussian_filter1d(rng.normal(size=joints.shape), seconds * rate_hz, axis=0)
        return noise / noise.std()

    noise = (0.6 * wander(0.05) + wander(0.25) + 1.5 * wander(1.0)) * level_m * axes * np.where(hidden, 3.5, 1)[:, None]
    for _ in range(rng.poisson(frames / rate_hz * (0.05 + level_m * 60))):  # a limb jumps, and comes back
        start, first = rng.integers(frames), rng.integers(Joint.HEAD, count)
        jump = rng.normal(0, rng.choice([0.02, 0.06]), 3) * axes**0.5
        noise[start : start + rng.integers(1, 2 * rate_hz), first : first + rng.integers(1, 8) : 2] += jump
    # The tracker repeats itself while the picture hardly changes.
    repeats = rng.integers(1, 4)
    noisy = joints + noise[np.arange(frames) // repeats * repeats] + rng.normal(0, 0.02, (count, 3)) * axes
    if rng.random() < 0.5:
        noisy -= noisy[:, :1]  # as a source with no depth gives them
    return noisy, (confidence + rng.normal(0, 0.03, (frames, count))).clip(0, 1)
