import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.content.assets import catalogue
from kiosk.content.starters import starter_template
from kiosk.drawing.template_over_member import fitted_limbs
from kiosk.simulation.attempts import named_fault
from poses.body.geometry import yaw_matrix
from poses.body.skeleton import Joint, Skeleton, mirror_joints
from poses.grading.arrows import correction_arrow

SPOKEN = [(slug, check) for slug, pose in catalogue().items() for check in pose.checks if check.say]


@pytest.mark.parametrize(
    ("slug", "fault", "joint", "way"),
    [
        ("warrior-2", "trunk-lean", Joint.NECK, [-1, 0, 0]),
        ("warrior-2", "knee-caves", Joint.LEFT_KNEE, [0, 0, -1]),
        ("tree", "foot-on-knee", Joint.RIGHT_HEEL, [0, -1, 0]),
        ("plank", "hips-sag", Joint.PELVIS, [0, 1, 0]),
        ("mountain", "shrug", Joint.LEFT_SHOULDER, [0, -1, 0]),
        ("staff", "back-rounds", Joint.MID_SPINE, [-1, 0, 0]),
        ("mountain", "knees-locked", Joint.LEFT_KNEE, [0, 0, 1]),
    ],
)
def test_the_arrow_goes_the_way_of_the_words(slug, fault, joint, way):
    arrow = correction_arrow(named_fault(slug, fault), starter_template(slug).joints)
    assert arrow.joint == joint and arrow.direction @ way > 0.9


@given(st.sampled_from(SPOKEN), st.floats(-3, 3))
def test_the_arrow_turns_and_mirrors_with_the_body(spoken, turn_rad):
    slug, check = spoken
    joints, turn = starter_template(slug).joints, yaw_matrix(turn_rad)
    arrow, other = correction_arrow(check, joints), correction_arrow(check.mirrored(), mirror_joints(joints) @ turn.T)
    assert (arrow is None) == (other is None)
    assert arrow is None or np.allclose(turn @ (arrow.direction * [-1, 1, 1]), other.direction, atol=0.05)


def test_the_outline_shows_no_form_that_breaks_a_check():
    template = starter_template("warrior-2")
    hands_on_hips = next(form for form in template.forms if form[Joint.LEFT_WRIST, 1] < 0.2)
    pixels = hands_on_hips[:, :2] * [300, -300]
    fitted = fitted_limbs(template.figures("left"), Skeleton.exact(hands_on_hips), pixels)
    assert fitted.ends[..., 0].max() > pixels[Joint.LEFT_WRIST, 0] + 100
