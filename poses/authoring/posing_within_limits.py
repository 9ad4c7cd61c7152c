"""Poses a body so that it keeps inside a pose's limits, and turns it to the camera."""

from collections.abc import Mapping, Sequence

import numpy as np

from poses.body.posing import Aim, pose_body
from poses.body.rig import Posture, Proportions
from poses.body.stance import Shape
from poses.template import Check

# An aligned body keeps this far inside every limit.
_MARGIN_DEG = 3.0
# Mending one check can upset another, so the limits that bind are gathered over a few rounds.
_ROUNDS = 4


def pose_within_limits(
    shape: Shape, body: Proportions, checks: Sequence[Check], aims: Mapping[str, Aim] | None = None, shrug: float = 1.0
) -> Posture:
    """Fit `body` to `shape` without breaking `checks`. `aims`, by `Probe.key`, overrule them."""
    aims = dict(aims or {})
    posture = pose_body(shape, body, list(aims.values()), shrug)
    for _ in range(_ROUNDS):
        joints = posture.joints(body)
        strays = {
            check.key: Aim(check.value_deg, check.limit_deg - check.sign * _MARGIN_DEG)
            for check in checks
            if check.key not in aims and check.excess_deg(joints) > -_MARGIN_DEG
        }
        if not strays:
            break
        aims |= strays
        posture = pose_body(shape, body, list(aims.values()), shrug)
    return posture


def seen_from(posture: Posture, bearing_deg: float) -> Posture:
    """Turn a body so that a camera on the z axis sees it from that bearing."""
    return posture.placed(np.radians(-bearing_deg))
