"""The starter templates: each catalogue pose on the rig's average body. No instructor has approved them."""

import functools

import numpy as np

from kiosk.content.assets import catalogue, stances
from kiosk.locations import ASSETS
from kiosk.system.digest import digest_of
from poses.template import Template

# The same pose, fitted on two machines, differs by less than this.
_SAME_BODY_M = 0.005


def starters_digest() -> str:
    """A hash of everything that the starters are made from, to tell when they may have changed."""
    return digest_of(ASSETS / "catalogue.toml", ASSETS / "checks.toml", ASSETS / "stances.toml", "poses")


@functools.cache
def starter_template(slug: str) -> Template:
    from poses.authoring.from_stances import make_starter  # it brings SciPy, which most commands never need

    return make_starter(catalogue()[slug], stances()[slug])


def starter_templates() -> list[Template]:
    return [starter_template(slug) for slug in catalogue()]


def is_same_starter(one: Template, other: Template) -> bool:
    """Whether two starters have the same words, checks and bodies, rounding aside."""
    ours, theirs = (np.concatenate([each.forms, each.figures(None, easier=True)]) for each in (one, other))
    return one.pose == other.pose and ours.shape == theirs.shape and np.allclose(ours, theirs, 0, _SAME_BODY_M)
