"""Reads the catalogue, sequences, flows, stances and measured errors that ship with the kiosk."""

import functools
import tomllib
from collections.abc import Iterable
from typing import Any

from kiosk.locations import ASSETS
from poses.body.stance import Stance
from poses.classes.flows import Flow
from poses.grading.rules import Rules
from poses.sequence import SequenceTemplate
from poses.template import Check, Pose


@functools.cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((ASSETS / name).read_text(encoding="utf-8"))


@functools.cache
def stances() -> dict[str, Stance]:
    tables = _read("stances.toml")
    return {slug: Stance.from_table(slug, table, tables) for slug, table in tables.items()}


@functools.cache
def catalogue() -> dict[str, Pose]:
    checks = _read("checks.toml")["poses"]
    return {
        slug: Pose(slug=slug, checks=_checks(checks.get(slug, ())), **_pose_fields(slug, table))
        for slug, table in _read("catalogue.toml").items()
    }


def _pose_fields(slug: str, table: dict[str, Any]) -> dict[str, Any]:
    return {
        "family": stances()[slug].family,
        **table,
        "range": {"measure": table["range"]} if "range" in table else None,
    }


def _checks(rows: Iterable[str | dict[str, Any]]) -> tuple[Check, ...]:
    """Build checks from rows. A row may be a shared check's name, or be `like` one and change some of it."""
    shared, checks = _read("checks.toml")["shared"], []
    for row in rows:
        own = {"like": row} if isinstance(row, str) else dict(row)
        like = own.pop("like", None)
        for fields in shared[like] if like else [{}]:
            checks += Check.from_row(({"name": like} if like else {}) | fields | own)
    return tuple(checks)


@functools.cache
def sequences() -> dict[str, SequenceTemplate]:
    """The starter sequences, by slug."""
    return {
        slug: SequenceTemplate.model_validate(
            table | {"slug": slug, "starter": True, "positions": [_position(row) for row in table["positions"]]}
        )
        for slug, table in _read("sequences.toml")["sequences"].items()
    }


def _position(row: str | dict[str, Any]) -> dict[str, Any]:
    """A position's fields. A row may be a shared move's name, or be `like` one and change some of it."""
    own = {"like": row} if isinstance(row, str) else dict(row)
    like = own.pop("like", None)
    return (_read("sequences.toml")["moves"][like] if like else {}) | own


@functools.cache
def flows() -> dict[str, Flow]:
    return {slug: Flow(slug=slug, **table) for slug, table in _read("flows.toml").items()}


@functools.cache
def grading_rules(slug: str) -> Rules:
    """The rules for a pose. Each measure's error scales are those measured in it, or else those over all poses."""
    measured, tables = _read("check-errors.toml"), _read("checks.toml")
    scales = {name: (colour, depth) for name, (colour, depth) in (measured["any"] | measured.get(slug, {})).items()}
    general, placing = ({key: _checks(rows) for key, rows in tables[name].items()} for name in ("general", "placing"))
    return Rules(scales, general, placing)


def checks_of(pose: Pose) -> list[Check]:
    """Every check that may be cued in a pose: its own, and then those for any pose."""
    return [*pose.checks, *grading_rules(pose.slug).checks]


def lines() -> dict[str, str]:
    """The coach's own sentences, by name."""
    return _read("lines.toml")
