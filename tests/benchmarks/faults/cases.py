"""The benchmark's cases: who does what, in which room. One room's cases are a job that needs no other."""

from dataclasses import dataclass, replace

import numpy as np

from kiosk.content.assets import stances
from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.camera import Camera, Mount
from kiosk.simulation.dressed_body import DressedBody
from kiosk.simulation.motion import Performance
from kiosk.simulation.room import Room, prop_meshes
from kiosk.simulation.scene import UNSEEN_BANK, Scene
from poses.body.skeleton import OTHER_SIDE

from .postures import SHARE_TOLERANCE, CannotPose, Form, faulty_posture, right_posture
from .rows import SIDES, is_rest, rows, rows_of, slugs

FAULT_KINDS = ("depth", "colour")
RIGHT_KINDS = ("right-depth", "right-colour")
KINDS = (*FAULT_KINDS, *RIGHT_KINDS, "range")
# Seeds under 1000 are for tuning.
SEED = 3000
HALF_RANGE_EASE = 0.5
FPS = 5
HOLD_S = 3.6
# A camera takes most of a second to build. The number is even, so that a pair of ranges shares a room.
_CASES_A_ROOM = 12
_SHARES = (1 + SHARE_TOLERANCE, 1.3 - SHARE_TOLERANCE)
_HEIGHTS_M = (1.5, 2.0)
_LOOSE_SHARE = 0.2
_TURN_DEG = 10.0
_DEPTH_TILT_DEG = 10.0
# Without depth, nothing says which way is up, so the camera must be hung level.
_COLOUR_TILT_DEG = 4.0
_SWAY_DEG = 0.5
# Each new picture has to be rendered, so the sway moves on only after this many frames.
_FRAMES_A_PICTURE = 6
_BODIES_TRIED = 8


@dataclass(frozen=True)
class Case:
    """What one scene shows. Sides are the member's own."""

    kind: str
    slug: str
    seed: tuple[int, ...]  # of the member and their way of posing; a pair of ranges shares it
    fault: str | None = None  # None for a right form
    ease: float = 0.0
    variant: int | None = None
    pictured: bool = False
    side: str = "left"  # "right" is the mirror image of the stance, whether or not the pose has two sides
    faulty_side: str | None = None  # of a fault in one limb
    share: float = 0.0  # of the plain size
    size: float | None = None  # in the row's own unit

    @property
    def row(self):
        return self.fault and rows()[f"{self.slug}/{self.fault}"]

    @property
    def form(self):
        return Form(self.slug, self.ease, self.variant, self.pictured)

    @property
    def shown_slug(self):
        """The pose that the body is in, since some easier forms are another pose."""
        return (self.pictured and stances()[self.slug].pictured_as) or self.slug

    @property
    def has_depth(self):
        return not self.kind.endswith("colour")


@dataclass(frozen=True)
class Job:
    """A room's seed, and the cases to stage in it. Their sides and sizes are drawn as they are staged."""

    seed: tuple[int, ...]
    planned: tuple[Case, ...]


def jobs(kind, seed=SEED, rounds=1, only=None):
    """The jobs of one of `KINDS`. Each round has every case once. `only` keeps some poses, or "pose/fault" rows."""
    found = []
    for round_number in range(rounds):
        start = (UNSEEN_BANK, seed, KINDS.index(kind), round_number)
        rng = np.random.default_rng(start)
        planned = [
            case
            for number in rng.permutation(len(slugs())).tolist()
            for case in _planned(kind, slugs()[number], (*start, number), rng)
            if not only or case.slug in only or f"{case.slug}/{case.fault}" in only
        ]
        for first in range(0, len(planned), _CASES_A_ROOM):
            found.append(Job((*start, first), tuple(planned[first : first + _CASES_A_ROOM])))
    return found


def staged(job):
    """Yields each case of a job with its scene."""
    rng = np.random.default_rng(job.seed)
    tilt_deg = _DEPTH_TILT_DEG if job.planned[0].has_depth else _COLOUR_TILT_DEG
    camera = Camera(Room.random(rng), Mount.random(rng, tilt_deg))
    for planned in job.planned:
        case, member, posture = posed(planned)
        yield case, _scene(case, member, posture, camera)


def cases(kind, seed=SEED, rounds=1, only=None):
    """Yields every case of a kind with its scene, one room after another."""
    for job in jobs(kind, seed, rounds, only):
        yield from staged(job)


def posed(planned):
    """A planned case in full, with its member and their posture on the left side, facing as the stance does."""
    for attempt in range(_BODIES_TRIED):
        rng = np.random.default_rng([*planned.seed, attempt])
        loose, height_m = rng.random() < _LOOSE_SHARE, rng.uniform(*_HEIGHTS_M)
        member = DressedBody.random(load_bank(UNSEEN_BANK), rng, height_m, loose)
        case, body = replace(planned, side=SIDES[rng.integers(2)]), member.body.proportions
        try:
            case, posture = _with_fault(case, body, rng) if case.fault else (case, right_posture(case.form, body, rng))
        except CannotPose:
            if attempt == _BODIES_TRIED - 1:
                raise
        else:
            break
    return case, member, posture


def _planned(kind, slug, seed, rng):
    if kind in FAULT_KINDS:
        return [Case(kind, slug, (*seed, number), row.fault) for number, row in enumerate(rows_of(slug))]
    if is_rest(slug):
        return []
    if kind == "range":
        return [Case(kind, slug, (*seed, 0), ease=ease) for ease in (0.0, HALF_RANGE_EASE)]
    forms = [{"ease": 0.0}, {"ease": rng.random()}, {"ease": 1.0}, {"ease": 1.0, "pictured": True}]
    forms += [{"ease": rng.random(), "variant": number} for number in range(len(stances()[slug].variants))]
    return [Case(kind, slug, (*seed, number), **form) for number, form in enumerate(forms)]


def _with_fault(case, body, rng):
    row = case.row
    share, ease = rng.uniform(*_SHARES), rng.uniform(*row.ease)
    limb, way = (choices[rng.integers(len(choices))] for choices in (row.limbs, row.ways))
    posture = faulty_posture(row, body, share, ease, limb=limb, way=way, rng=rng)
    faulty_side = None if limb == "both" else limb if case.side == "left" else OTHER_SIDE[limb]
    return replace(case, ease=ease, faulty_side=faulty_side, share=share, size=row.value_at(share, way)), posture


def _scene(case, member, posture, camera):
    rng, body = np.random.default_rng([*case.seed, _BODIES_TRIED]), member.body.proportions
    bearing_deg = stances()[case.shown_slug].camera_deg + rng.uniform(-_TURN_DEG, _TURN_DEG)
    posture = posture.placed(np.radians(-bearing_deg))
    joints = posture.joints(body)
    posture = posture.placed(0, -(joints.min(axis=0) + joints.max(axis=0)) / 2 * [1, 0, 1])
    props = case.form.shape.props
    if case.side == "right":
        posture, props = posture.mirrored(), [prop.mirrored() for prop in props]
    performance = Performance(body, FPS, rng, posture)
    performance.hold(HOLD_S)
    pictures = np.arange(len(performance.phases)) // _FRAMES_A_PICTURE * _FRAMES_A_PICTURE
    postures = performance.postures(_SWAY_DEG)[pictures]
    things = prop_meshes(props, posture.joints(body), rng)
    return Scene(member, camera, postures, performance.phases, FPS, int(rng.integers(10**6)), things=things)
