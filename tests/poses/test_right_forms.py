"""No right form of a stance comes near a fault that teachers correct in that pose."""

import numpy as np
import pytest

from kiosk.content.assets import stances
from poses.body.details import Detail
from poses.body.geometry import length
from poses.body.posing import pose_body
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import Joint


def right_forms(slug, with_variants=True):
    stance = stances()[slug]
    shapes = [*(stance.shape(ease) for ease in (0, 0.25, 0.5, 0.75, 1)), stance.pictured]
    shapes += [stance.shape(0, number) for number in range(len(stance.variants) * with_variants)]
    return [pose_body(shape, AVERAGE_BODY) for shape in shapes]


def most(detail, postures):
    return max(abs(posture.details(AVERAGE_BODY)[detail]) for posture in postures)


@pytest.mark.parametrize(
    ("slug", "taught_deg", "deepest_deg"),
    [
        ("seated-forward-bend", 16, 30),
        ("pyramid", 16, 30),
        ("head-to-knee", 16, 30),
        ("standing-forward-bend", 30, 50),
        ("half-forward-bend", 12, 12),
        ("downward-dog", 12, 12),
        ("boat", 15, 15),
        ("bound-angle", 15, 15),
        ("garland", 17, 17),
    ],
)
def test_a_fold_keeps_a_long_back(slug, taught_deg, deepest_deg):
    assert most(Detail.BACK_FORWARD_DEG, right_forms(slug, with_variants=False)) <= taught_deg
    assert most(Detail.BACK_FORWARD_DEG, right_forms(slug)) <= deepest_deg


@pytest.mark.parametrize("slug", ["triangle", "extended-side-angle"])
def test_a_sideways_tip_comes_from_the_hips(slug):
    assert most(Detail.BACK_LEFT_DEG, right_forms(slug)) <= 15


@pytest.mark.parametrize("slug", ["chair", "warrior-1", "high-lunge", "low-lunge", "upward-salute", "goddess"])
def test_raised_arms_do_not_arch_the_low_back(slug):
    assert most(Detail.LOWER_BACK_FORWARD_DEG, right_forms(slug)) <= 10


def test_nothing_leans_on_a_knee():
    tree, warrior = (
        np.array([each.joints(AVERAGE_BODY) for each in right_forms(slug)]) for slug in ("tree", "reverse-warrior")
    )
    assert abs(tree[:, Joint.RIGHT_HEEL, 1] - tree[:, Joint.LEFT_KNEE, 1]).min() > 0.1
    assert length(warrior[:, Joint.RIGHT_WRIST] - warrior[:, Joint.RIGHT_KNEE]).min() > 0.15
