"""A member practising in front of a camera, rendered frame by frame with the truth beside it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from kiosk.capture.frame import Depth, Frame
from kiosk.capture.kinect.writer import write_recording
from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.attempts import Attempt
from kiosk.simulation.camera import Camera, Mount
from kiosk.simulation.depth_damage import Damage
from kiosk.simulation.dressed_body import DressedBody
from kiosk.simulation.mesh import Mesh
from kiosk.simulation.motion import Performance
from kiosk.simulation.room import Room
from kiosk.tracking.ground import Ground
from poses.body.rig import Posture
from poses.body.skeleton import Array, Skeleton
from poses.families import Phase

# No network was trained on this bank's bodies.
UNSEEN_BANK = 1
# A new picture is rendered only once some joint has moved this far. Noise is fresh in every frame.
_KEYFRAME_M = 0.004
_COLOUR_NOISE = 2.0
# A passer-by's speed: an ordinary walk.
_WALK_M_S = 1.2
# The time that each of their steps takes.
_STRIDE_S = 0.55
# How far to each side of the mat they walk.
_WALK_HALF_M = 2.4


@dataclass(frozen=True, eq=False)
class PasserBy:
    """Walks to and fro across the room, in front of the mat and behind it by turns."""

    member: DressedBody
    stride: Posture
    lanes_m: tuple[float, float]

    crossing_s = 2 * _WALK_HALF_M / _WALK_M_S

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        member = DressedBody.random(load_bank(UNSEEN_BANK), rng)
        return cls(
            member,
            Attempt("stride").posture(member.body.proportions, rng),
            (rng.uniform(0.8, 1.3), -rng.uniform(0.7, 0.95)),
        )

    def posture(self, time_s: float) -> Posture:
        crossing, share = divmod(time_s / self.crossing_s, 1)
        way = 1 if crossing % 2 == 0 else -1
        swing = np.array([0.5 + 0.5 * np.cos(np.pi * time_s / _STRIDE_S)])
        walking = self.stride.toward(self.stride.mirrored(), swing)[0].grounded(self.member.body.proportions)
        return walking.placed(
            way * np.pi / 2, np.array([way * (2 * share - 1) * _WALK_HALF_M, 0, self.lanes_m[way < 0]])
        )


@dataclass(frozen=True, eq=False)
class Scene:
    member: DressedBody
    camera: Camera
    postures: Posture  # one for each frame
    phases: Sequence[Phase]
    fps: int
    seed: int
    passer_by: PasserBy | None = None
    drop_share: float = 0.0  # of frames that lose their colour, their depth or both
    damage: Mapping[Damage, float] = field(default_factory=dict)  # the strength of each kind
    things: Sequence[Mesh] = ()  # props and furniture near the member

    @classmethod
    def staged(
        cls,
        attempts: Sequence[Attempt],
        seed: int,
        *,
        hold_s: float = 5.0,
        move_s: float = 0.0,
        fps: int = 15,
        sway_deg: float = 0.7,
        height_m: float | None = None,
        mount: Mount | None = None,
        mirror: bool = False,
        passer_by: bool = False,
        drop_share: float = 0.0,
        loose_clothes: bool = False,
        damage: Mapping[Damage, float] | None = None,
    ) -> Self:
        """A scene in which a random member holds each attempt in turn.

        With a `move_s`, the member comes from standing and goes back to it; otherwise they start in the pose.
        """
        rng = np.random.default_rng([UNSEEN_BANK, seed])
        member, room = DressedBody.random(load_bank(UNSEEN_BANK), rng, height_m, loose_clothes), Room.random(rng)
        camera = Camera(room.with_mirror() if mirror else room, mount or Mount.random(rng))
        body = member.body.proportions
        postures = [attempt.posture(body, rng) for attempt in attempts]
        upright = Attempt("mountain", turn_deg=rng.normal(0, 20)).posture(body, rng)
        performance = Performance(body, fps, rng, upright if move_s else postures[0])
        for number, posture in enumerate(postures):
            if move_s or number:
                performance.move(posture, move_s or 2.0, None if number else Phase.ENTERING)
            performance.hold(hold_s)
        if move_s:
            performance.move(upright, move_s, Phase.LEAVING)
        passing = PasserBy.random(rng) if passer_by else None
        swaying = performance.postures(sway_deg)
        return cls(member, camera, swaying, performance.phases, fps, seed, passing, drop_share, damage or {})

    def truth(self) -> Array:
        """The member's joints in the frame that `track` uses. (frames, joints, 3)."""
        position, room_from_depth = self.camera.depth_pose
        ground = Ground.level(self.camera.calibration, self.camera.up, position[1])
        return ground.to_room((self.member.joints(self.postures) - position) @ room_from_depth)

    def frames(self, with_depth: bool = True) -> Iterator[Frame]:
        rng, camera = np.random.default_rng(self.seed), self.camera
        lens = camera.calibration.colour
        grain = np.rint(rng.standard_normal((2 * lens.height, lens.width, 3), dtype=np.float32) * _COLOUR_NOISE).astype(
            np.int8
        )
        drawn = None
        for number, joints in enumerate(self.member.joints(self.postures)):
            time_s = number / self.fps
            if drawn is None or self.passer_by or abs(joints - drawn).max() > _KEYFRAME_M:
                people = [self.member.mesh(self.postures[number]), *self.things]
                people += [self.passer_by.member.mesh(self.passer_by.posture(time_s))] if self.passer_by else []
                drawn, picture = joints, camera.colour(people)
                # The damage is drawn alike each time, since a room's faults do not average out.
                damage_rng = np.random.default_rng(self.seed)
                ranges = camera.ranges(people).damaged(self.damage, damage_rng) if with_depth else None
            if ranges is None:
                yield Frame(time_s, picture)
                continue
            start, lost = (
                rng.integers(lens.height),
                rng.integers(1, 4) if number and rng.random() < self.drop_share else 0,
            )
            colour = None if lost & 1 else cv2.add(picture, grain[start : start + lens.height], dtype=cv2.CV_8U)
            if lost != 3:
                yield Frame(
                    time_s,
                    colour,
                    Depth(None if lost & 2 else camera.depth_mm(ranges, rng), camera.calibration, camera.up),
                )

    def record(self, path: Path, frames: Iterator[Frame] | None = None) -> Path:
        """Writes the recording, and the true joints beside it as JSON Lines, whose path it returns."""
        write_recording(path, frames or self.frames(), self.fps)
        truth_path = path.with_suffix(".truth.jsonl")
        with truth_path.open("w", encoding="utf-8") as file:
            for number, (joints, phase) in enumerate(zip(self.truth(), self.phases, strict=True)):
                row = {"time": round(number / self.fps, 3), "phase": phase, "joints": Skeleton.exact(joints).by_name()}
                file.write(json.dumps(row) + "\n")
        return truth_path
