"""A pose described in angles, as `assets/stances.toml` writes it. `poses.body.posing` puts a body in it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from poses.body.props import Prop, PropKind
from poses.body.skeleton import Array
from poses.families import Family

_DEFAULTS: dict[str, Any] = {
    "pelvis": [0, 0, 0],
    "spine": [0, 0, 0],
    "head": [0, 0, 0],
    "arms": [-84, 90, -85, 30],
    "legs": [-89, 90, -90, 0],
    "ankles": 0,
    "soles": 0,
    "lower_back": [0, 0],
    "upper_back": [0, 0],
    "chin": 0,
    "shoulders": [0, 0],
    "toes": 0,
    "locks": 0,
}
# Keys that set both sides: the name of one side's key, and how the right mirrors the left.
_PAIRS = {
    "arms": ("arm", [1, -1, 1, -1]),
    "legs": ("leg", [1, -1, 1, -1]),
    "ankles": ("ankle", 1),
    "soles": ("sole", -1),
    "shoulders": ("shoulder", 1),
    "toes": ("toe", 1),
    "locks": ("lock", 1),
}
# How much people differ in each angle, against a looseness of one.
_SPREAD: dict[str, float | tuple[float, ...]] = {
    "pelvis": (1, 0.4, 0.6),
    "spine": (1.3, 0.6, 0.8),
    "head": (2, 1, 2.5),
    "arm": 1.8,
    "leg": 1,
    "ankle": 3,
    "sole": 2,
}
# Past this share of the way to the easier form, a shape takes that form's floor contacts and touches.
_EASIER_CONTACTS_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Shape:
    """One way to do a pose."""

    angles_deg: Mapping[str, Array]
    floor: tuple[str, ...] = ("left_sole", "right_sole")
    touches: tuple[tuple[str, str, float], ...] = ()
    props: tuple[Prop, ...] = ()  # a part that is on one rests there, and not on the floor

    def changed(self, table: Mapping[str, Any]) -> Self:
        """This shape with the keys of a stance's table, or of one of its variants, laid over it."""
        angles = dict(self.angles_deg)
        for key, (single, mirror) in _PAIRS.items():
            if key in table:
                left = np.array(table[key], dtype=float)
                angles |= {f"left_{single}": left, f"right_{single}": left * mirror}
        # Random draws follow the order of the angles, so it must be the same in every run.
        for key in sorted(table.keys() - _PAIRS.keys() - {"floor", "touch", "props"}):
            if self.angles_deg and key not in angles:
                raise ValueError(f"a stance has no key {key!r}")
            angles[key] = np.array(table[key], dtype=float)
        floor = tuple(name for part in table.get("floor", self.floor) for name in _each_side(part))
        touches = tuple(
            (one, other, gap_m)
            for first, second, gap_m in table.get("touch", self.touches)
            for one, other in zip(_each_side(first), _each_side(second), strict=True)
        )
        props = tuple(map(_prop, table["props"])) if "props" in table else self.props
        return type(self)(angles, floor, touches, props)

    def toward(self, other: Self, share: float) -> Self:
        angles = {key: value + share * (other.angles_deg[key] - value) for key, value in self.angles_deg.items()}
        return replace(other if share > _EASIER_CONTACTS_SHARE else self, angles_deg=angles)

    def loosened(self, rng: np.random.Generator, looseness_deg: float) -> Self:
        """This shape as one person might do it, with its main angles off by a random amount."""
        return self.offset(
            {
                key: rng.normal(size=value.shape) * np.array(spread) * looseness_deg
                for key, value in self.angles_deg.items()
                if (spread := _SPREAD.get(key.rpartition("_")[2]))
            }
        )

    def offset(self, by_deg: Mapping[str, Any]) -> Self:
        """This shape with amounts added to some of its angles."""
        return replace(
            self, angles_deg={**self.angles_deg, **{key: self.angles_deg[key] + by_deg[key] for key in by_deg}}
        )


@dataclass(frozen=True, eq=False)
class Stance:
    slug: str
    family: Family | None  # None for a pose that fits no family cleanly
    camera_deg: float  # the bearing from which it is best seen
    spread: float
    full: Shape
    easier: Shape
    variants: tuple[Mapping[str, Any], ...]
    pictured: Shape  # the easier form as members are told and shown it, with its props
    pictured_as: str | None = None  # the stance that `pictured` is taken from, where the easier form is another pose

    @classmethod
    def from_table(cls, slug: str, table: Mapping[str, Any], tables: Mapping[str, Any] | None = None) -> Self:
        """Read a stance. `tables` holds the others by slug, for one whose easier form is another pose."""
        keys = dict(table)
        family, camera_deg, spread = keys.pop("family", None), keys.pop("camera", 0), keys.pop("spread", 1)
        easier, variants = keys.pop("easier", {}), tuple(keys.pop("variants", ()))
        pictured = keys.pop("pictured", {})
        full = Shape({}).changed(_DEFAULTS).changed(keys)
        eased = full.changed(easier)
        other = pictured if isinstance(pictured, str) else None
        if other is None:
            shown = eased.changed(pictured)
        elif tables and other in tables:
            shown = cls.from_table(other, tables[other]).pictured
        else:
            raise ValueError(f"{slug} is pictured as {other!r}, which is not a stance with a picture of its own")
        return cls(slug, family and Family(family), camera_deg, spread, full, eased, variants, shown, other)

    def shape(self, ease: float = 0.0, variant: int | None = None) -> Shape:
        """The shape of this stance, or of a variant. `ease` runs from 0, the full pose, to 1, its easier form."""
        shape = self.full.toward(self.easier, ease)
        return shape if variant is None else shape.changed(self.variants[variant])


def _prop(table: Mapping[str, Any]) -> Prop:
    parts = [table["under"]] if isinstance(table["under"], str) else table["under"]
    return Prop(
        PropKind(table["kind"]), tuple(name for part in parts for name in _each_side(part)), table.get("height")
    )


def _each_side(part: str) -> tuple[str, ...]:
    """Expand a plural, such as "knees", to the left and the right one."""
    return (f"left_{part[:-1]}", f"right_{part[:-1]}") if part.endswith("s") and part != "pelvis" else (part,)
