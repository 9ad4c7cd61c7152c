"""Reads the catalogue and the stances that ship with the kiosk."""

import functools
import tomllib
from typing import Any

from kiosk.locations import ASSETS
from poses.stance import Stance
from poses.template import Pose


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((ASSETS / name).read_text(encoding="utf-8"))


@functools.cache
def stances() -> dict[str, Stance]:
    return {slug: Stance.from_table(slug, table) for slug, table in _read("stances.toml").items()}


@functools.cache
def catalogue() -> dict[str, Pose]:
    return {
        slug: Pose.from_table(slug, {"family": stances()[slug].family, **table})
        for slug, table in _read("catalogue.toml").items()
    }
