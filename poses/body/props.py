"""Chairs, blocks, bolsters, blankets and walls: what rests on each, and where it stands for a posed body."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from poses.body.geometry import UP, across, frame_from, length, unit
from poses.body.rig import AVERAGE_BODY, clearances_m
from poses.body.skeleton import TWINS, Array, Joint


class PropKind(StrEnum):
    CHAIR = "chair"  # the body rests on its seat
    CHAIR_BACK = "chair-back"  # the same chair, held by the top of its back
    BLOCK = "block"  # one under each part
    BOLSTER = "bolster"
    RAISED_BOLSTER = "raised-bolster"  # sloping behind the back, with a block under its far end
    BLANKET = "blanket"
    WALL = "wall"


# How high a part of the average body rests on each kind; a taller one gets a taller prop, so that it need not lean.
# The kinds left out carry no part at a set height, and are fitted to the body.
USUAL_HEIGHTS_M = {
    PropKind.CHAIR: 0.45,
    PropKind.CHAIR_BACK: 0.85,
    PropKind.BLOCK: 0.15,
    PropKind.BOLSTER: 0.18,
    PropKind.BLANKET: 0.06,
}
# Width and length, seen from above.
_FOOTPRINTS_M = {PropKind.BLOCK: (0.15, 0.2), PropKind.BOLSTER: (0.26, 0.62), PropKind.BLANKET: (0.48, 0.34)}
# A chair's seat is a square of twice this.
_SEAT_HALF_M = 0.2
# The thickness of a chair's legs, seat and back.
_TIMBER_M = 0.036
# How far down from its top a chair's back is boarded.
_BACKREST_M = 0.15
# What rests on a seat is this far from its middle: hands toward the front edge, and hips toward the back.
_OFF_SEAT_CENTRE_M = 0.04
# A wall's width, height and thickness: enough to read as one, without filling the picture.
_WALL_M = (0.7, 1.25, 0.04)
# From the joints of the spine to the skin of the back.
_BACK_FLESH_M = 0.09
# A raised bolster's middle is this far past the neck, so that it carries the head and its low end meets the floor.
_RAISED_PAST_NECK_M = 0.08
# A knee lies over the other when they are this near, seen from above.
_STACKED_M = 0.15
# A prop never vanishes, even under a body that is too low for it.
_THINNEST_M = 0.02
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))


@dataclass(frozen=True)
class Prop:
    kind: PropKind
    under: tuple[str, ...]  # the joints, palms and soles that rest on it
    height_m: float | None = None  # where it is not the usual one for its kind

    def __post_init__(self) -> None:
        if not self.under:
            raise ValueError(f"a {self.kind} must be under some part of the body")
        for part in self.under:
            resting_joints(part)

    def mirrored(self) -> Self:
        """This prop for the pose done on the other side."""
        other = {"left": "right", "right": "left"}
        return replace(
            self, under=tuple("_".join(other.get(word, word) for word in part.split("_")) for part in self.under)
        )


class Box(NamedTuple):
    """One piece of a prop."""

    kind: PropKind
    centre: Array  # (3,)
    axes: Array  # (3, 3): a column for each of its width, height and length
    size: Array  # (3,)

    @property
    def corners(self) -> Array:
        """(8, 3)."""
        return self.centre + (_CORNERS * self.size) @ self.axes.T


def resting_joints(part: str) -> list[Joint]:
    """The joints on which a part rests: a sole on heel and toe, a palm on the wrist, and a joint on itself."""
    side, _, name = part.upper().partition("_")
    names = {"SOLE": [f"{side}_HEEL", f"{side}_TOE"], "PALM": [f"{side}_WRIST"]}.get(name, [part.upper()])
    if not set(names) <= Joint.__members__.keys():
        raise ValueError(f"a body has no part {part!r}")
    return [Joint[each] for each in names]


def resting_heights_m(props: Iterable[Prop]) -> dict[str, float]:
    """How far above the floor each part that lies on one of `props` is held."""
    return {
        part: height_m
        for prop in props
        if (height_m := prop.height_m or USUAL_HEIGHTS_M.get(prop.kind))
        for part in prop.under
    }


def prop_boxes(props: Iterable[Prop], joints: Array) -> list[Box]:
    """Place props around a body (joints, 3) at any place and heading. The floor is under its lowest part."""
    undersides = clearances_m(joints, AVERAGE_BODY)
    floor = float(undersides.min())
    boxes = []
    for prop in props:
        resting = [joint for part in prop.under for joint in resting_joints(part)]
        if prop.kind in (PropKind.CHAIR, PropKind.CHAIR_BACK):
            boxes += _chair(prop.kind, joints, resting, floor, float(undersides[resting].min()))
        elif prop.kind is PropKind.RAISED_BOLSTER:
            boxes += _raised_bolster(joints, floor)
        elif prop.kind is PropKind.WALL:
            boxes.append(_wall(joints, resting, floor))
        else:
            groups = [[joint] for joint in resting] if prop.kind is PropKind.BLOCK else [resting]
            boxes += [_pad(prop.kind, joints, group, undersides) for group in groups]
    return boxes


def _upright(
    kind: PropKind, spot: Array, axes: Array, footprint_m: tuple[float, float], low: float, high: float
) -> Box:
    """A level box over `spot`, between two heights."""
    height_m = max(high - low, _THINNEST_M)
    centre = np.array([spot[0], low + height_m / 2, spot[2]])
    return Box(kind, centre, axes, np.array([footprint_m[0], height_m, footprint_m[1]]))


def _along_mat(joints: Array) -> Array:
    """The axes (3, 3) of something that lies square to the body: along a lying trunk, or across the hips."""
    trunk = unit(joints[Joint.NECK] - joints[Joint.PELVIS])
    lying = length(across(trunk, UP)) > abs(trunk[1])
    return frame_from(UP, trunk if lying else np.cross(joints[Joint.LEFT_HIP] - joints[Joint.RIGHT_HIP], UP))


def _pad(kind: PropKind, joints: Array, resting: list[Joint], undersides: Array) -> Box:
    """A block, bolster or blanket. It lies on the floor, or on the lower of two stacked limbs."""
    spot, low, high = joints[resting].mean(axis=0), undersides.min(), undersides[resting].min()
    twin = TWINS[resting[0]]
    twin_top = 2 * joints[twin, 1] - undersides[twin]
    if twin not in resting and twin_top < high and length(across(joints[twin] - spot, UP)) < _STACKED_M:
        low = twin_top
    return _upright(kind, spot, _along_mat(joints), _FOOTPRINTS_M[kind], low, high)


def _chair(kind: PropKind, joints: Array, resting: list[Joint], floor: float, top: float) -> list[Box]:
    """A chair's seat, legs and back. It faces someone who leans on its seat, and away from one who holds its back."""
    spot = joints[resting].mean(axis=0)
    outward = unit(across(spot - joints[Joint.PELVIS], UP))
    seat, back = (floor + USUAL_HEIGHTS_M[each] for each in (PropKind.CHAIR, PropKind.CHAIR_BACK))
    reach = _SEAT_HALF_M - _TIMBER_M / 2
    if kind is PropKind.CHAIR_BACK:
        facing, centre, back = outward, spot + reach * outward, top
    elif Joint.PELVIS in resting:
        facing = unit(np.cross(joints[Joint.LEFT_HIP] - joints[Joint.RIGHT_HIP], UP))
        centre, seat = spot + _OFF_SEAT_CENTRE_M * facing, top
    else:
        facing, centre, seat = -outward, spot + _OFF_SEAT_CENTRE_M * outward, top
    axes, width_m = frame_from(UP, facing), 2 * _SEAT_HALF_M

    def piece(left: int, ahead: int, footprint_m: tuple[float, float], low: float, high: float) -> Box:
        return _upright(PropKind.CHAIR, centre + axes @ [left * reach, 0, ahead * reach], axes, footprint_m, low, high)

    post = (_TIMBER_M, _TIMBER_M)
    return [
        piece(0, 0, (width_m, width_m), seat - _TIMBER_M, seat),
        piece(0, -1, (width_m, _TIMBER_M), back - _BACKREST_M, back),
        *(piece(left, 1, post, floor, seat - _TIMBER_M) for left in (-1, 1)),
        *(piece(left, -1, post, floor, back - _BACKREST_M) for left in (-1, 1)),
    ]


def _raised_bolster(joints: Array, floor: float) -> list[Box]:
    """A bolster along the back of someone who leans on it, and the block that holds its far end up."""
    along = unit(joints[Joint.NECK] - joints[Joint.PELVIS])
    axes = frame_from(across(UP, along), along)
    width_m, length_m = _FOOTPRINTS_M[PropKind.BOLSTER]
    thickness_m = USUAL_HEIGHTS_M[PropKind.BLOCK]
    centre = joints[Joint.NECK] - (_BACK_FLESH_M + thickness_m / 2) * axes[:, 1]
    centre = centre + _RAISED_PAST_NECK_M * along
    far_end = centre + length_m / 3 * along - thickness_m / 2 * axes[:, 1]
    return [
        Box(PropKind.BOLSTER, centre, axes, np.array([width_m, thickness_m, length_m])),
        _upright(PropKind.BLOCK, far_end, frame_from(UP, along), _FOOTPRINTS_M[PropKind.BLOCK], floor, far_end[1]),
    ]


def _wall(joints: Array, resting: list[Joint], floor: float) -> Box:
    """A piece of wall just beyond the parts that lean on it."""
    spot = joints[resting].mean(axis=0)
    axes = frame_from(UP, spot - joints[Joint.NECK])
    width_m, height_m, thickness_m = _WALL_M
    return _upright(
        PropKind.WALL, spot + thickness_m * axes[:, 2], axes, (width_m, thickness_m), floor, floor + height_m
    )
