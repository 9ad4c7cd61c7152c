"""The list of faults, read from `rows.toml`, and how much of each a body shows."""

import functools
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from kiosk.locations import ASSETS

from .sizes import measure

SIDES = ("left", "right")
_REGION_PARTS = {
    "spine": "back",
    "neck": "head",
    "shoulders": "shoulder",
    "arms": "arm",
    "hips": "hips",
    "knees": "leg",
    "feet": "foot",
}


@dataclass(frozen=True, eq=False)
class Row:
    """One fault of one pose. The head of `rows.toml` explains each field."""

    pose: str
    fault: str
    region: str
    harm: str
    view: str
    size: str
    plain: float
    neutral: float = 0.0
    limbs: Sequence[str] = ("both",)
    ways: Sequence[int] = (1,)
    needs: Mapping[str, float] = field(default_factory=dict)
    also: Mapping[str, float] = field(default_factory=dict)
    free: Sequence[str] = ()
    firm: Sequence[str] = ()
    slide: Sequence[str] = ()
    lift: Sequence[str] = ()
    ease: Sequence[float] = (0.0, 1.0)
    parts: Sequence[str] = ()

    @property
    def name(self):
        return f"{self.pose}/{self.fault}"

    @property
    def accepted_parts(self):
        return {_REGION_PARTS[self.region], *self.parts}

    def value_at(self, share, way=1):
        """The size's value at a share of the plain fault."""
        return self.neutral + way * share * (self.plain - self.neutral)

    def share(self, figure, right_form, limb, way):
        """The share of the plain size that `figure` has, on one limb or on the lesser of both."""
        values = np.array([measure(self.size, figure, side, right_form) for side in sides_of(limb)])
        return (way * (values - self.neutral) / (self.plain - self.neutral)).min(axis=0)

    def applies(self, figure, right_form, limb, slack=0.0):
        """Whether `figure` meets the fault's other conditions."""
        return all(
            measure(size, figure, side, right_form) >= least - slack
            for size, least in self.needs.items()
            for side in sides_of(limb)
        )

    def shown(self, figure, right_form):
        """The largest share of this fault that `figure` shows, with the limb and the way that show it."""
        return max(
            (float(self.share(figure, right_form, limb, way)) * self.applies(figure, right_form, limb), limb, way)
            for limb in self.limbs
            for way in self.ways
        )


def sides_of(limb):
    return SIDES if limb == "both" else (limb,)


@functools.cache
def rows():
    """Every row, by its name: "pose/fault"."""
    tables = tomllib.loads(Path(__file__).with_name("rows.toml").read_text(encoding="utf-8"))
    recipes, found = tables.pop("recipes"), []
    for pose, faults in tables.items():
        for fault, table in faults.items():
            region, harm, view = table.pop("is").split()
            shared = recipes[table.pop("like")] if "like" in table else {}
            found.append(Row(pose, fault, region, harm, view, **(shared | table)))
    return {row.name: row for row in found}


def rows_of(slug):
    return [row for row in rows().values() if row.pose == slug]


def slugs():
    return list(dict.fromkeys(row.pose for row in rows().values()))


def is_rest(slug):
    return _catalogue().get(slug, {}).get("rest", False)


@functools.cache
def _catalogue():
    """The catalogue's plain tables. The product's own loader would bring the checks with them."""
    return tomllib.loads((ASSETS / "catalogue.toml").read_text(encoding="utf-8"))
