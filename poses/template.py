"""A pose as the grader knows it: a reference body, and checks against it."""

import itertools
import re
import unicodedata
from collections.abc import Container, Mapping
from enum import IntEnum, StrEnum
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator

from poses.body.details import DETAIL_NAMES, Detail
from poses.body.measures import MEASURES
from poses.body.measures.lines import chest_facing
from poses.body.props import Prop
from poses.body.skeleton import JOINT_COUNT, OTHER_SIDE, Array, Joint, Side, mirror_joints
from poses.cautions import Caution
from poses.families import Family
from poses.side_slots import Name, Sentence, fill_sides

Slug = Annotated[str, Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=60)]
Region = Literal["legs", "trunk", "arms", "head"]
TOP_LEVEL = 3
# A template's first forms show the same thing at less and less range.
RANGE_FORMS = 3
# How far a drawn back bulges for each radian that it is rounded.
_DRAWN_BOW_M = 0.13
SENTENCE_FIELDS = "enter", "leave", "easier", "enter_easier", "leave_easier"
Degrees = Annotated[float, Field(ge=-360, le=360)]
_Metres = Annotated[float, Field(ge=-10, le=10)]
Body = Annotated[tuple[tuple[_Metres, _Metres, _Metres], ...], Field(min_length=JOINT_COUNT, max_length=JOINT_COUNT)]

# By each `Detail`'s name, in lower case.
DetailValues = dict[Literal[*DETAIL_NAMES], Degrees]  # type: ignore[valid-type]


def slug_for(name: str, taken: Container[str]) -> str:
    """A new slug that reads like `name`."""
    stem = "-".join(
        re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower())
    )
    stem = stem[:50].strip("-") or "unnamed"
    return next(
        slug for slug in itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2))) if slug not in taken
    )


# How people stand between poses, and on their way to the screen.
IDLE_POSE = "mountain"


class Priority(IntEnum):
    """The order in which faults are spoken."""

    JOINT = 0
    BASE = 1
    TRUNK = 2
    ARMS = 3


class Part(StrEnum):
    """What a cue asks to move. A singular is the check's own limb."""

    HEAD = "head"
    CHEST = "chest"
    BACK = "back"
    SHOULDER = "shoulder"
    ELBOW = "elbow"
    HAND = "hand"
    HIPS = "hips"
    HIP = "hip"
    KNEE = "knee"
    FOOT = "foot"


class FrozenModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Probe(FrozenModel):
    """A measure, taken on one side of the body."""

    measure: str
    limb: Side = "left"  # "right" takes the measure on the mirrored body
    needs_depth: bool = False  # for one that colour alone gets wrong in ways that its error does not foretell

    @field_validator("measure")
    @classmethod
    def _known(cls, measure: str) -> str:
        if measure not in MEASURES:
            raise ValueError(f"there is no measure called {measure!r}")
        return measure

    @property
    def key(self) -> str:
        """The limb and the measure, as one string. Probes with one key share a target."""
        return f"{self.limb}:{self.measure}"

    @property
    def joints(self) -> tuple[Joint, ...]:
        return MEASURES[self.measure].joints(self.limb)

    @property
    def reads_details(self) -> bool:
        return MEASURES[self.measure].reads_details

    @property
    def region(self) -> Region:
        """The part of the body whose score this counts toward."""
        joints = self.joints
        if Joint.HEAD in joints:
            return "head"
        if any(Joint.LEFT_ELBOW <= joint <= Joint.RIGHT_WRIST for joint in joints):
            return "arms"
        return "legs" if Joint.NECK not in joints and any(joint >= Joint.LEFT_KNEE for joint in joints) else "trunk"

    def value_deg(self, joints: Array, details: Array | None = None) -> Array:
        return MEASURES[self.measure](joints, self.limb, details)


class Check(Probe):
    """The direction and limit past which a measure is a fault, and what to say then.

    It is written for the pose's left side, and `{side}` in its cue is its limb.
    Several checks may share a name, one for each way to go astray.
    """

    name: Slug
    fault: Literal["above", "below"]
    limit_deg: Degrees
    say: Sentence | None = None  # None only counts toward the score
    priority: Priority
    moves: Part | None = None  # where the screen's arrow goes; None for no arrow
    downward: bool = False  # the arrow points down, for a fault that could be left either way

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> list[Self]:
        """Build from the short form that `assets/checks.toml` uses. A row for both limbs makes two."""
        fields = dict(row)
        fault = "above" if "above" in fields else "below"
        limb, priority = fields.pop("limb", "left"), Priority[fields.pop("priority").upper()]
        fields |= {
            "limb": limb.replace("both", "left"),
            "fault": fault,
            "limit_deg": fields.pop(fault),
            "priority": priority,
        }
        check = cls.model_validate(fields)
        return [check, check.mirrored()] if limb == "both" else [check]

    @property
    def sign(self) -> int:
        return 1 if self.fault == "above" else -1

    def excess_deg(self, joints: Array, details: Array | None = None) -> Array:
        """How far each body is past the limit; negative inside it."""
        return self.sign * (self.value_deg(joints, details) - self.limit_deg)

    def mirrored(self) -> Self:
        """The same check for the other side of the body."""
        return self.model_copy(update={"limb": OTHER_SIDE[self.limb]})

    @property
    def kind(self) -> tuple[str, str]:
        """The probe's key and the fault's direction: what the check watches for, whatever its limit and words."""
        return self.key, self.fault

    @property
    def as_typed(self) -> str:
        """The cue as an instructor reads and edits it; empty for a silent check."""
        return fill_sides(self.say or "", self.limb)


class Pose(FrozenModel):
    """What an instructor says about a pose, apart from showing it. `{side}` in a sentence is the side being done."""

    slug: Slug
    name: Name
    family: Family
    two_sided: bool = False
    faces: Literal["front", "side", "diagonal"] = "front"
    rest: bool = False  # timed, and neither scored nor corrected
    # By risk and the flexibility that it needs. A pose that nobody has rated is not for beginners.
    level: Annotated[int, Field(ge=1, le=TOP_LEVEL)] = TOP_LEVEL
    enter: Sentence = ""
    leave: Sentence = ""
    easier: Sentence = ""  # the cue for someone who is in the pose
    enter_easier: Sentence = ""
    leave_easier: Sentence = ""  # when `leave` would not do
    skip: tuple[Caution, ...] = ()  # these swap it for `instead`
    care: tuple[Caution, ...] = ()  # these ask for the easier form
    instead: Slug | None = None
    range: Probe | None = None  # how far someone goes, from 0; reported, and never scored
    checks: Annotated[tuple[Check, ...], Field(max_length=60)] = ()

    @property
    def probes(self) -> tuple[Probe, ...]:
        return (*self.checks, self.range) if self.range else self.checks


class Template(FrozenModel):
    """One version of a pose's reference, on its left side."""

    pose: Pose
    reference: Body
    # The other right forms: half the range, the least range, and then the accepted variants.
    other_forms: Annotated[tuple[Body, ...], Field(max_length=16)] = ()
    easier_figure: Body | None = None  # None when no figure agrees with the words for the easier form
    easier_is_apart: bool = False  # the figure is another position, as low cobra is for upward dog
    easier_props: Annotated[tuple[Prop, ...], Field(max_length=8)] = ()
    details: DetailValues = {}  # the reference's; none if its takes had no picture
    other_details: Annotated[tuple[DetailValues, ...], Field(max_length=17)] = ()  # the other right forms', or none
    targets_deg: dict[str, Degrees]  # by `Probe.key`: the reference's own measurement
    spread_deg: dict[str, Degrees]  # by `Probe.key`: how much it varied over the takes
    starter: bool  # posed on the rig by a model, and not approved by an instructor
    version: int = 0  # the store numbers versions from 1
    shipped: bool = False  # a starter as a release made it, with no edit. The store says so

    @property
    def joints(self) -> Array:
        return np.array(self.reference)

    def has_same_content(self, other: "Template | None") -> bool:
        """Whether two templates are equal, apart from `version` and `shipped`, which the store sets."""
        return other is not None and self == other.model_copy(update={"version": self.version, "shipped": self.shipped})

    def figures(self, side: Side | None, easier: bool = False) -> Array:
        """The bodies that may be drawn for a member, with the one to show first. (n, joints, 3), and n may be 0.

        Variants that break a check, as hands on hips break level arms, are left out.
        """
        bodies, count = self.right_forms, len(self.forms)
        # A skeleton's mid-spine is only a midpoint, by which cat and cow would look alike.
        bows_rad = np.radians(self.form_details[:, Detail.BACK_FORWARD_DEG, None])
        bodies[:, Joint.MID_SPINE] -= _DRAWN_BOW_M * bows_rad * chest_facing(bodies)
        is_shown = (np.arange(len(bodies)) >= count) == easier
        for check in self.pose.checks:
            is_shown[1:count] &= ~(check.excess_deg(bodies[1:count]) > 0)
        return mirror_joints(bodies[is_shown]) if side == "right" else bodies[is_shown]

    @property
    def forms(self) -> Array:
        """The reference, then the other forms. (forms, joints, 3)."""
        return np.array([self.reference, *self.other_forms])

    @property
    def is_easier_elsewhere(self) -> bool:
        """Whether the easier form is another position, or may be, since it has no figure."""
        return self.easier_is_apart or self.easier_figure is None

    def props(self, side: Side | None, easier: bool = False) -> tuple[Prop, ...]:
        """The props that go with `figures`."""
        props = self.easier_props if easier else ()
        return tuple(prop.mirrored() for prop in props) if side == "right" else props

    @property
    def right_forms(self) -> Array:
        """The forms, and then the easier figure if there is one."""
        return np.concatenate([self.forms, np.reshape(self.easier_figure or (), (-1, JOINT_COUNT, 3))])

    @property
    def form_details(self) -> Array:
        """The details of the reference, then of the other right forms. One that was never read is at ease."""
        rows = (self.details, *self.other_details, *[{}] * len(self.right_forms))[: len(self.right_forms)]
        return np.array([[row.get(name, 0.0) for name in DETAIL_NAMES] for row in rows])
