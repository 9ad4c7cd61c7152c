"""The starter templates: each catalogue pose on the rig's average body. No instructor has approved them."""

import functools

import numpy as np

from kiosk.content import catalogue, stances
from kiosk.simulation.practice import Attempt
from poses.posing import pose_body
from poses.reference import as_body, make_template
from poses.rig import AVERAGE_BODY
from poses.skeleton import Skeleton
from poses.template import Template


@functools.cache
def starter_template(slug: str) -> Template:
    variants = [
        Attempt(slug, ease=0.3, variant=number, aligned=False) for number in range(len(stances()[slug].variants))
    ]
    attempts = [Attempt(slug), Attempt(slug, ease=0.5, aligned=False), Attempt(slug, ease=1, aligned=False), *variants]
    full, *others = (
        attempt.posture(AVERAGE_BODY, np.random.default_rng(0)).joints(AVERAGE_BODY) for attempt in attempts
    )
    template = make_template(catalogue()[slug], [[Skeleton.exact(full)]])
    stance, figure = stances()[slug], None
    if stance.pictured:
        posture = pose_body(stance.pictured, AVERAGE_BODY).placed(np.radians(-stance.camera_deg))
        figure = as_body(posture.joints(AVERAGE_BODY))
    return template.model_copy(
        update={"other_forms": tuple(map(as_body, others)), "easier_figure": figure, "starter": True}
    )


def starter_templates() -> list[Template]:
    return [starter_template(slug) for slug in catalogue()]
