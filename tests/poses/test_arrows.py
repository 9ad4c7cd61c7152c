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


def test_the_outline_over_a_tree_never_has_its_foot_on_the_knee():
    template = starter_template("tree")
    on_the_knee = template.forms[1]
    pixels = on_the_knee[:, :2] * [300, -300]
    fitted = fitted_limbs(template.figures("left"), Skeleton.exact(on_the_knee), pixels)
    raised_ankle = fitted.ends[-2, 0]
    assert abs(raised_ankle[1] - pixels[Joint.RIGHT_ANKLE, 1]) > 20
