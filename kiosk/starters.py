"""The starter templates: each catalogue pose on the rig's average body. No instructor has approved them."""

import functools
from pathlib import Path

import numpy as np

import poses
from kiosk.content import catalogue, stances
from kiosk.digest import digest_of
from kiosk.locations import ASSETS
from poses.template import Template

# The same pose, fitted on two machines, differs by less than this.
_SAME_BODY_M = 0.005


@functools.cache
def starters_digest() -> str:
    """It changes whenever the starters may have."""
    return digest_of(ASSETS / "catalogue.toml", ASSETS / "stances.toml", Path(poses.__file__).parent)


@functools.cache
def starter_template(slug: str) -> Template:
    from poses.starter import make_starter  # it brings SciPy, which most commands never need

    return make_starter(catalogue()[slug], stances()[slug])


def starter_templates() -> list[Template]:
    return [starter_template(slug) for slug in catalogue()]


def is_same_starter(one: Template, other: Template) -> bool:
    """Whether they have the same words, checks and bodies, rounding aside."""
    ours, theirs = (np.concatenate([each.forms, each.figures(None, easier=True)]) for each in (one, other))
    return one.pose == other.pose and ours.shape == theirs.shape and np.allclose(ours, theirs, 0, _SAME_BODY_M)
