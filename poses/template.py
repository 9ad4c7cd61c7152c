"""A pose as the grader knows it: a reference body, and checks against it."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, field_validator

from poses.families import Family
from poses.measures import MEASURES
from poses.skeleton import JOINT_COUNT, Array, Joint, Side

Slug = Annotated[str, Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=60)]
Body = Annotated[
    tuple[tuple[FiniteFloat, FiniteFloat, FiniteFloat], ...], Field(min_length=JOINT_COUNT, max_length=JOINT_COUNT)
]
_OTHER_SIDE = {"left": "right", "right": "left"}


class Priority(IntEnum):
    """The order in which faults are spoken."""

    JOINT = 0
    BASE = 1
    TRUNK = 2
    ARMS = 3


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Check(Record):
    """A measure, the direction and limit past which it is a fault, and what to say then.

    It is written for the pose's left side. Several checks may share a name, one for each way to go astray.
    """

    name: Slug
    measure: str
    limb: Side = "left"  # "right" takes the measure on the mirrored body
    fault: Literal["above", "below"]
    limit_deg: FiniteFloat
    say: str | None = None  # None only counts toward the score
    priority: Priority

    @field_validator("measure")
    @classmethod
    def _known(cls, measure: str) -> str:
        if measure not in MEASURES:
            raise ValueError(f"there is no measure called {measure!r}")
        return measure

    @property
    def key(self) -> str:
        """What is measured. Checks with one key share a target."""
        return f"{self.limb}:{self.measure}"

    @property
    def sign(self) -> int:
        return 1 if self.fault == "above" else -1

    @property
    def joints(self) -> tuple[Joint, ...]:
        return MEASURES[self.measure].joints(self.limb)

    def value_deg(self, joints: Array) -> Array:
        return MEASURES[self.measure](joints, self.limb)

    def mirrored(self) -> Self:
        """The same check for the other side of the body."""
        say = self.say and re.sub(r"\b(left|right)\b", lambda word: _OTHER_SIDE[word[0]], self.say)
        return self.model_copy(update={"limb": _OTHER_SIDE[self.limb], "say": say})


class Pose(Record):
    """What an instructor says about a pose, apart from showing it."""

    slug: Slug
    name: Annotated[str, Field(min_length=1, max_length=60)]
    family: Family
    two_sided: bool = False
    faces: Literal["front", "side", "diagonal"] = "front"
    rest: bool = False  # timed, and never corrected aloud
    checks: tuple[Check, ...] = ()

    @classmethod
    def from_table(cls, slug: str, table: Mapping[str, Any]) -> Self:
        """From the short form that `assets/catalogue.toml` uses."""
        checks = []
        for row in map(dict, table["checks"]):
            fault = "above" if "above" in row else "below"
            limb, limit_deg, priority = row.pop("limb", "left"), row.pop(fault), Priority[row.pop("priority").upper()]
            fields = {
                "limb": limb.replace("both", "left"),
                "fault": fault,
                "limit_deg": limit_deg,
                "priority": priority,
            }
            check = Check.model_validate(row | fields)
            checks += [check, check.mirrored()] if limb == "both" else [check]
        return cls.model_validate({**table, "slug": slug, "checks": checks})


class Template(Record):
    """One version of a pose's reference, on its left side."""

    pose: Pose
    reference: Body
    other_forms: tuple[Body, ...] = ()  # easier ways and variants, by which the pose is also recognised
    targets_deg: dict[str, FiniteFloat]  # by `Check.key`: the reference's own measurement
    spread_deg: dict[str, FiniteFloat]  # by `Check.key`: how much it varied over the take
    starter: bool  # posed on the rig by a model, and not approved by an instructor
    version: int = 0  # the store numbers versions from 1

    @property
    def joints(self) -> Array:
        return np.array(self.reference)

    @property
    def forms(self) -> Array:
        """The reference, then the other forms. (forms, joints, 3)."""
        return np.array([self.reference, *self.other_forms])
