"""The starter templates: each catalogue pose on the rig's average body. No instructor has approved them."""

import functools

import numpy as np

from kiosk.content import catalogue
from kiosk.simulation.practice import Attempt
from poses.reference import make_template
from poses.rig import AVERAGE_BODY
from poses.skeleton import Skeleton
from poses.template import Template


@functools.cache
def starter_template(slug: str) -> Template:
    joints = Attempt(slug).posture(AVERAGE_BODY, np.random.default_rng(0)).joints(AVERAGE_BODY)
    return make_template(catalogue()[slug], [Skeleton.exact(joints)], starter=True)


def starter_templates() -> list[Template]:
    return [starter_template(slug) for slug in catalogue()]
