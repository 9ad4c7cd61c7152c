"""The starter templates: each catalogue pose on the rig's average body. No instructor has approved them."""

import contextlib
import functools

import numpy as np
from pydantic import ValidationError

from kiosk.content.assets import catalogue, stances
from kiosk.locations import ASSETS, cache_folder
from kiosk.system.atomic_write import atomic_write
from kiosk.system.digest import digest_of
from poses.template import Template

# The same pose, fitted on two machines, differs by less than this.
_SAME_BODY_M = 0.005


@functools.cache
def starters_digest() -> str:
    """A hash of everything that the starters are made from, to tell when they may have changed."""
    return digest_of(ASSETS / "catalogue.toml", ASSETS / "checks.toml", ASSETS / "stances.toml", "poses")


@functools.cache
def starter_template(slug: str) -> Template:
    """A starter, from the cache if it can be: posing them all takes seconds."""
    cached = cache_folder() / f"starters-{starters_digest()}" / f"{slug}.json"
    with contextlib.suppress(OSError, ValidationError):
        return Template.model_validate_json(cached.read_bytes())
    from poses.authoring.from_stances import make_starter  # it brings SciPy, which most commands never need

    template = make_starter(catalogue()[slug], stances()[slug])
    with contextlib.suppress(OSError), atomic_write(cached) as file:
        file.write(template.model_dump_json().encode())
    return template


def starter_templates() -> list[Template]:
    return [starter_template(slug) for slug in catalogue()]


def is_same_starter(one: Template, other: Template) -> bool:
    """Whether two starters have the same words, checks and bodies, rounding aside."""
    ours, theirs = one.right_forms, other.right_forms
    return one.pose == other.pose and ours.shape == theirs.shape and np.allclose(ours, theirs, 0, _SAME_BODY_M)
