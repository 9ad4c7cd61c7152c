"""A pose as the grader knows it: a reference body, and checks against it."""

from enum import IntEnum
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from poses.families import Family
from poses.skeleton import JOINT_COUNT, Array

Slug = Annotated[str, Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=60)]


class Priority(IntEnum):
    """The order in which faults are spoken."""

    JOINT = 0
    BASE = 1
    TRUNK = 2
    ARMS = 3


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Check(Record):
    """A measure, the range in which it is acceptable, and what to say outside it.

    A check is written for the pose's left side. A limit with no sentence is not a fault.
    """

    name: Slug
    measure: str
    low_deg: FiniteFloat | None = None
    high_deg: FiniteFloat | None = None
    say_low: str | None = None
    say_high: str | None = None
    priority: Priority


class Pose(Record):
    """What an instructor says about a pose, apart from showing it."""

    slug: Slug
    name: str
    family: Family
    two_sided: bool = False
    faces: Literal["front", "side", "diagonal"] = "front"
    rest: bool = False  # timed, and never corrected aloud
    checks: tuple[Check, ...] = ()


class Template(Record):
    """One version of a pose's reference, on its left side."""

    pose: Pose
    reference: Annotated[
        tuple[tuple[FiniteFloat, FiniteFloat, FiniteFloat], ...],
        Field(min_length=JOINT_COUNT, max_length=JOINT_COUNT),
    ]
    targets_deg: dict[str, FiniteFloat]  # by check name: the reference's own measurement
    spread_deg: dict[str, FiniteFloat]  # by check name: how much it varied over the take
    starter: bool  # posed on the rig by a model, and not approved by an instructor
    version: int = 0  # the store numbers versions from 1

    @property
    def joints(self) -> Array:
        return np.array(self.reference)
