"""Reads the catalogue, flows, stances and measured errors that ship with the kiosk."""

import functools
import tomllib
from typing import Any

from kiosk.locations import ASSETS
from poses.body.stance import Stance
from poses.classes.flows import Flow
from poses.template import Pose


@functools.cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((ASSETS / name).read_text(encoding="utf-8"))


@functools.cache
def stances() -> dict[str, Stance]:
    tables = _read("stances.toml")
    return {slug: Stance.from_table(slug, table, tables) for slug, table in tables.items()}


@functools.cache
def catalogue() -> dict[str, Pose]:
    checks = _read("checks.toml")
    return {
        slug: Pose.from_table(slug, {"family": stances()[slug].family, "checks": checks.get(slug, ()), **table})
        for slug, table in _read("catalogue.toml").items()
    }


@functools.cache
def flows() -> dict[str, Flow]:
    return {slug: Flow(slug=slug, **table) for slug, table in _read("flows.toml").items()}


@functools.cache
def error_scales(slug: str) -> dict[str, tuple[float, float]]:
    """Each measure's error scales: those measured in this pose, or else those over all poses."""
    measured = _read("check-errors.toml")
    return {name: (colour, depth) for name, (colour, depth) in (measured["any"] | measured.get(slug, {})).items()}


def lines() -> dict[str, str]:
    """The coach's own sentences, by name."""
    return _read("lines.toml")
