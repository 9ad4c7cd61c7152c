"""Right and faulty postures for a body of any proportions, on the pose's left side. Nothing here renders."""

from dataclasses import dataclass, replace

import numpy as np

from kiosk.content.assets import stances
from poses.body.posing import pose_body

from .bending import Bender, Goal
from .rows import rows_of, sides_of
from .sizes import Figure, measure

# A right form shows no more than this share of any listed fault.
MOST_SHARE_WHEN_RIGHT = 0.5
# Where a stance itself shows more, its fault is brought down to this share.
_STRAIGHTENED_SHARE = 0.35
# A posed size may miss its aim by this share of the plain size.
SHARE_TOLERANCE = 0.02
_MOST_SLIP_M = 0.02
_LOOSENESS_DEG = 2.0
_SHRUGS = (0.85, 1.15)
_BACK_SD_DEG = 3.0
_HEAD_SD_DEG = 4.0
# On a collar bone of 15 cm, this is 0.4 cm.
_COLLAR_SD_DEG = 1.5
_DRAWS = 5
_SIZE_WEIGHT = 40.0
_NEEDS_WEIGHT = 30.0
_ALSO_WEIGHT = 8.0
_OTHER_FAULT_WEIGHT = 5.0
# The fit stops a little short of a bound, in degrees or centimetres.
_NEEDS_SLACK = 1.5
# A fault is grown by about this share at a time, so that each limb takes the near way round.
_STAGE_SHARE = 0.6
_CORRECTIONS = 4


class CannotPose(ValueError):
    """This body cannot take the form with its hands and feet planted."""


@dataclass(frozen=True)
class Form:
    """One right way to do a pose."""

    slug: str
    ease: float = 0.0
    variant: int | None = None
    pictured: bool = False

    @property
    def shape(self):
        stance = stances()[self.slug]
        return stance.pictured if self.pictured else stance.shape(self.ease, self.variant)

    @property
    def name(self):
        if self.pictured:
            return f"{self.slug}, pictured"
        return f"{self.slug}, ease {self.ease:.2f}" + ("" if self.variant is None else f", variant {self.variant}")


def right_posture(form, body, rng=None):
    """A posture in `form` that shows at most half of any listed fault. With `rng`, it varies as people do.

    A draw that shows more is rejected. When every draw does, the stance is the cause, and the last is straightened.
    The pictured form is right by definition: a hand on a chair is no drooping arm.
    """
    shape, shrug = form.shape, rng.uniform(*_SHRUGS) if rng else 1.0
    figure = exact = Figure(pose_body(shape, body, shrug=shrug), body)
    excused = faults_shown(form.slug, exact, exact) if form.pictured else {}
    for _ in range(_DRAWS if rng else 0):
        figure = Figure(pose_body(_varied(shape, rng), body, shrug=shrug), body)
        if faults_shown(form.slug, figure, exact).keys() <= excused.keys():
            return figure.posture
    for row in 2 * rows_of(form.slug):
        share, limb, way = row.shown(figure, exact)
        if share > MOST_SHARE_WHEN_RIGHT and row.fault not in excused:
            value = row.value_at(_STRAIGHTENED_SHARE, way)
            goals = [Goal(row.size, side, value, _SIZE_WEIGHT) for side in sides_of(limb)]
            figure = Bender(figure, shape, replace(row, lift=()), limb, exact).reach(goals)
    if shown := faults_shown(form.slug, figure, exact).keys() - excused.keys():
        raise CannotPose(f"{form.name} cannot be posed without {', '.join(shown)}")
    return figure.posture


def faults_shown(slug, figure, right_form):
    """The share of each listed fault of which `figure` shows too much to be right."""
    shares = {row.fault: row.shown(figure, right_form)[0] for row in rows_of(slug)}
    return {fault: share for fault, share in shares.items() if share > MOST_SHARE_WHEN_RIGHT}


def faulty_posture(row, body, share_of_plain, ease=None, *, limb=None, way=None, rng=None):
    """A posture with `row`'s fault at a share of its plain size: 0 is the right form, and 1 is plain.

    `ease`, `limb` and `way` default to the first that the row allows. With `rng`, the body varies as people do.
    Raises `CannotPose` for a size that the body cannot reach.
    """
    form = Form(row.pose, row.ease[0] if ease is None else ease)
    limb, way = limb or row.limbs[0], way or row.ways[0]
    start = Figure(right_posture(form, body, rng), body)
    if share_of_plain == 0:
        return start.posture
    bender, others = Bender(start, form.shape, row, limb, start), _other_faults_kept_small(row, start)
    for share in np.linspace(0, share_of_plain, 1 + int(np.ceil(share_of_plain / _STAGE_SHARE)))[1:]:
        aims, rest = _aims(row, start, share, limb, way), _conditions(row, start, share, limb) + others
        figure = bender.reach(aims + rest)
    pushed, tolerance = aims, SHARE_TOLERANCE * abs(row.plain - row.neutral)
    for _ in range(_CORRECTIONS):
        misses = [aim.value - measure(aim.size, figure, aim.side, start) for aim in aims]
        if np.abs(misses).max() <= tolerance:
            break
        pushed = [replace(aim, value=aim.value + miss) for aim, miss in zip(pushed, misses, strict=True)]
        figure = bender.reach(pushed + rest)
    else:
        raise CannotPose(f"{row.name} does not reach {share_of_plain:.2f} of its plain size")
    if bender.slip_m(figure) > _MOST_SLIP_M:
        raise CannotPose(f"{row.name} at {share_of_plain:.2f} of its plain size does not stay planted")
    if share_of_plain >= 1 and not row.applies(figure, start, limb, _NEEDS_SLACK):
        raise CannotPose(f"{row.name} at {share_of_plain:.2f} of its plain size misses {', '.join(row.needs)}")
    return figure.posture


def _varied(shape, rng):
    back_deg, lift_deg = rng.normal(0, _BACK_SD_DEG / np.sqrt(2), 2), rng.normal(0, _COLLAR_SD_DEG, 2)
    offsets = {"lower_back": [back_deg[0], 0], "upper_back": [back_deg[1], 0]}
    offsets |= {"left_shoulder": [lift_deg[0], 0], "right_shoulder": [lift_deg[1], 0]}
    loose = shape.loosened(rng, _LOOSENESS_DEG).offset(offsets)
    head_deg = shape.angles_deg["head"] + rng.normal(0, _HEAD_SD_DEG, 3)
    return replace(loose, angles_deg={**loose.angles_deg, "head": head_deg})


def _aims(row, start, share, limb, way):
    """The fault's own size on each side. Below the plain size, it grows from what the right form has."""
    values = {side: row.value_at(share, way) for side in sides_of(limb)}
    if share < 1:
        values = {side: _part_way(row.size, side, start, row.value_at(1, way), share) for side in values}
    return [Goal(row.size, side, value, _SIZE_WEIGHT) for side, value in values.items()]


def _conditions(row, start, share, limb):
    """What else the fault's words ask for, all of it by the plain size."""
    return [
        Goal(size, side, _part_way(size, side, start, value, min(share, 1)), weight, bound)
        for values, weight, bound in ((row.needs, _NEEDS_WEIGHT, 1), (row.also, _ALSO_WEIGHT, 0))
        for size, value in values.items()
        for side in sides_of(limb)
    ]


def _part_way(size, side, start, value, share):
    return (1 - share) * measure(size, start, side, start) + share * value


def _other_faults_kept_small(row, start):
    """Bounds that keep the body from making up for one listed fault with another."""
    return [
        Goal(
            other.size,
            side,
            other.value_at(max(MOST_SHARE_WHEN_RIGHT, other.share(start, start, side, way)), way),
            _OTHER_FAULT_WEIGHT,
            -way * int(np.sign(other.plain - other.neutral)),
        )
        for other in rows_of(row.pose)
        if other is not row and not other.needs
        for side in sorted({side for limb in other.limbs for side in sides_of(limb)})
        for way in other.ways
    ]
