"""How simulated members do poses: each in their own way, with less range, or with a fault of known size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kiosk.content.assets import catalogue, stances
from kiosk.errors import KioskError
from poses.authoring.posing_within_limits import pose_within_limits, seen_from
from poses.body.posing import Aim
from poses.body.props import Prop
from poses.body.rig import Posture, Proportions, Segment
from poses.body.skeleton import Array, Joint, Side
from poses.body.stance import Shape
from poses.template import Check

_UPRIGHT_LEG_DEG = 68.0
_ARMS = slice(Segment.LEFT_COLLAR, Segment.LEFT_THIGH)
# A posed fault must be within this of the size that was asked for.
_FAULT_TOLERANCE_DEG = 3.0
# How much people differ in how far the collar bone follows the arm, for each degree of looseness.
_SHRUG_SPREAD_A_DEGREE = 0.04
# The measures that the posing cannot aim at, and the stance's keys that add a degree to each. {} is the limb.
_BENDS: dict[str, dict[str, list[float] | float]] = {
    "back-bow": {"lower_back": [0.5, 0], "upper_back": [0.5, 0]},
    "lower-back-bow": {"lower_back": [1, 0]},
    "back-bow-past-hinge": {"lower_back": [0.4, 0], "upper_back": [0.4, 0]},
    "waist-hinge": {"lower_back": [-0.5, 0], "upper_back": [0.5, 0]},
    "back-left": {"lower_back": [0, 0.5], "upper_back": [0, 0.5]},
    "head-nod": {"head": [1, 0, 0]},
    "head-left": {"head": [0, 1, 0]},
    "head-turned-left": {"head": [0, 0, 1]},
    "shoulder-shrug": {"{}_shoulder": [1, 0]},
    "shoulders-shrug": {"left_shoulder": [1, 0], "right_shoulder": [1, 0]},
    "knee-past-straight": {"{}_lock": 1},
}
_BENDING_ROUNDS = 2
# Random attempts that are the easier form with its props.
_PICTURED_SHARE = 0.12


@dataclass(frozen=True)
class Attempt:
    slug: str
    side: Side = "left"
    ease: float = 0.0  # 0 is the full pose, and 1 its easier form
    variant: int | None = None
    looseness_deg: float = 0.0
    fault: Check | None = None
    fault_deg: float = 15.0  # how far past the check's limit
    exact_fault: bool = True  # false takes as much of the fault as can be posed, where that would be an error
    aligned: bool = True  # keeps the other checks in range, bar lesser ones that the fault drags along
    turn_deg: float = 0.0  # away from the best view
    offsets_deg: Mapping[str, Array] = field(default_factory=dict)  # added to the stance's angles
    is_pictured: bool = False  # the easier form as members are shown it, with its props

    @property
    def props(self) -> tuple[Prop, ...]:
        props = stances()[self.slug].pictured.props if self.is_pictured else ()
        return props if self.side == "left" else tuple(prop.mirrored() for prop in props)

    def posture(self, body: Proportions, rng: np.random.Generator) -> Posture:
        """Pose `body` for this attempt, on the mat's centre and turned to a camera on the z axis."""
        stance = stances()[self.slug]
        shape = stance.pictured if self.is_pictured else stance.shape(self.ease, self.variant)
        shape = shape.loosened(rng, self.looseness_deg).offset(self.offsets_deg)
        shrug = 1 + rng.normal(0, _SHRUG_SPREAD_A_DEGREE * self.looseness_deg)
        is_plain = self.aligned and self.slug in catalogue() and self.variant is None and not self.is_pictured
        checks = catalogue()[self.slug].checks if is_plain else ()
        posture = self._faulty(self.fault, shape, body, checks, shrug) if self.fault else None
        posture = seen_from(posture or pose_within_limits(shape, body, checks, shrug=shrug), stance.camera_deg)
        posture = (posture if self.side == "left" else posture.mirrored()).placed(np.radians(self.turn_deg))
        joints = posture.joints(body)
        return posture.placed(0, -(joints.min(axis=0) + joints.max(axis=0)) / 2 * [1, 0, 1])

    def _faulty(self, fault: Check, shape: Shape, body: Proportions, checks: Sequence[Check], shrug: float) -> Posture:
        kept = [check for check in checks if check.name != fault.name and check.priority <= fault.priority]

        def posed(shape: Shape, aims: Mapping[str, Aim]) -> tuple[Posture, float]:
            posture = pose_within_limits(shape, body, kept, aims, shrug)
            return posture, float(fault.excess_deg(posture.joints(body), posture.details(body)))

        if fault.measure in _BENDS:
            bends = {key.format(fault.limb): np.array(way) for key, way in _BENDS[fault.measure].items()}
            sign = fault.sign * (-1 if fault.limb == "right" and fault.measure.endswith("left") else 1)
            posture, past_deg = posed(shape, {})
            for _ in range(_BENDING_ROUNDS):
                shape = shape.offset({key: way * sign * (self.fault_deg - past_deg) for key, way in bends.items()})
                posture, past_deg = posed(shape, {})
        else:
            aim = Aim(fault.value_deg, fault.limit_deg + fault.sign * self.fault_deg)
            posture, past_deg = posed(_freed_for(fault, shape), {fault.key: aim})
        if self.exact_fault and not abs(past_deg - self.fault_deg) <= _FAULT_TOLERANCE_DEG:
            raise KioskError(
                f"The simulator cannot pose {fault.name} in {self.slug} at {self.fault_deg:.0f}° past its limit: "
                f"it reaches only {past_deg:.0f}°. Ask for a smaller fault."
            )
        return posture


def _freed_for(fault: Check, shape: Shape) -> Shape:
    """Change `shape` so that `fault` can occur.

    A head cannot lift while it is held to the floor, nor a knee drift while it is straight.
    """
    if Joint.HEAD in fault.joints:
        return replace(shape, floor=tuple(part for part in shape.floor if not part.endswith(("head", "shoulder"))))
    leg = shape.angles_deg[key := f"{fault.limb}_leg"]
    if fault.measure.endswith("knee-inward") and max(leg[0], leg[2]) < -_UPRIGHT_LEG_DEG:
        bearing = float(shape.angles_deg[f"{fault.limb}_sole"])
        bent = np.array([-_UPRIGHT_LEG_DEG, bearing, -_UPRIGHT_LEG_DEG, bearing + 180])
        return replace(shape, angles_deg={**shape.angles_deg, key: bent})
    return shape


def named_fault(slug: str, name: str) -> Check:
    """The first way to fail the check called `name`."""
    checks = catalogue()[slug].checks if slug in catalogue() else ()
    for check in checks:
        if check.name == name:
            return check
    names = ", ".join(dict.fromkeys(check.name for check in checks))
    raise KioskError(f"{slug} has no check called {name!r}. It has: {names or 'none'}.")


def random_attempt(slug: str, rng: np.random.Generator) -> Attempt:
    """A random attempt seen from any side, with the variety that the networks are trained on."""
    variants = len(stances()[slug].variants)
    checks = catalogue()[slug].checks if slug in catalogue() else ()
    is_pictured = bool(checks or stances()[slug].pictured.props) and rng.random() < _PICTURED_SHARE
    return Attempt(
        slug,
        side="left" if rng.random() < 0.5 else "right",
        ease=rng.uniform(-0.25, 1.1),
        variant=int(rng.integers(variants)) if rng.random() < variants / (variants + 3) else None,
        looseness_deg=rng.uniform(1, 6.5) * stances()[slug].spread,
        fault=checks[rng.integers(len(checks))] if checks and not is_pictured and rng.random() < 0.3 else None,
        fault_deg=rng.uniform(0, 22),
        exact_fault=False,
        aligned=False,
        turn_deg=rng.normal(0, 20) if rng.random() < 0.68 else rng.uniform(0, 360),
        is_pictured=is_pictured,
    )


def random_habits(rng: np.random.Generator) -> dict[str, Array]:
    """Offsets for the back, shoulders, head and feet that owe nothing to the pose, so no network can guess them."""

    def now_and_then(share: float, spread_deg: list[float] | float, mean_deg: list[float] | float = 0.0) -> Array:
        return np.asarray(rng.normal(mean_deg, spread_deg)) * (1 if rng.random() < share else 0.2)

    back = now_and_then(0.7, [12, 4], [2, 0]) + now_and_then(0.3, [0, 9])
    shoulders, feet_out = now_and_then(0.6, [9, 7], [7, 2]), now_and_then(0.6, 15)
    offsets = {
        "lower_back": back + now_and_then(0.6, [8, 3]),
        "upper_back": back + now_and_then(0.6, [8, 3]),
        "head": now_and_then(0.6, [19, 11, 26]),
        "chin": now_and_then(0.5, 12, 6),
    }
    locks = rng.uniform(0, 15) * (rng.random() < 0.3) * (rng.random(2) < 0.8)
    for side, leftward, lock in zip(("left", "right"), (1, -1), locks, strict=True):
        out = feet_out + now_and_then(0.5, 12)
        offsets[f"{side}_shoulder"] = (shoulders + now_and_then(0.35, [8, 5])).clip(-10, 30)
        offsets |= {f"{side}_sole": out * leftward, f"{side}_toe": out, f"{side}_lock": lock}
    return offsets


def random_slug(rng: np.random.Generator) -> str:
    slugs = list(catalogue() if rng.random() < 0.15 else stances())
    return slugs[rng.integers(len(slugs))]


def random_posture(body: Proportions, rng: np.random.Generator) -> Posture:
    """A random posture that is no known pose, so that the body fit cannot memorise the catalogue."""
    first, second = (replace(random_attempt(random_slug(rng), rng), offsets_deg=random_habits(rng)) for _ in range(2))
    kind = rng.random()
    if kind < 0.4:
        posture = replace(first, looseness_deg=rng.uniform(8, 17), fault=None).posture(body, rng)
    elif kind < 0.7:
        posture = first.posture(body, rng)
        posture.turns[_ARMS] = second.posture(body, rng).turns[_ARMS]
    else:
        start = Attempt("mountain") if rng.random() < 0.6 else first
        posture = start.posture(body, rng).toward(second.posture(body, rng), rng.uniform(0.1, 0.9, 1))[0]
    return posture.grounded(body).placed(rng.normal(0, 0.7))
