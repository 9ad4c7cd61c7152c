"""The simulator makes faults with the same measures that grade them, so a wrong sign would pass unseen there.

Here joints are pushed by hand, in the stance's own frame: x is the member's left, y up, and z ahead when standing,
toward the head when prone and toward the feet when supine.
"""

import numpy as np
import pytest

from kiosk.content.assets import stances
from poses.body.posing import pose_body
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import JOINT_NAMES, Joint, Skeleton, add_midline

UPPER_BODY = ("head", "ear", "shoulder", "elbow", "wrist")
HEAD = ("head", "ear")


@pytest.mark.parametrize(
    ("slug", "parts", "push_m", "words"),
    [
        ("mountain", UPPER_BODY, (0.2, 0, 0), "shoulders to the right"),
        ("mountain", "right_shoulder", (0, 0.1, 0), "Lower your right shoulder"),
        ("warrior-2", "left_knee", (0, 0, 0.18), "front knee out"),
        ("warrior-2", "left_knee", (0.2, 0, 0), "Ease back"),
        ("warrior-2", UPPER_BODY, (0.2, 0, 0), "shoulders back"),
        ("warrior-2", ("right_elbow", "right_wrist"), (0, -0.2, 0), "Raise your back arm"),
        ("warrior-1", "left_knee", (-0.18, 0, 0), "front knee out"),
        ("chair", "right_knee", (0.15, 0, 0), "right knee out"),
        ("goddess", "left_knee", (-0.1, 0, 0.15), "left knee outward"),
        ("half-moon", "left_knee", (0, 0, 0.15), "standing knee out"),
        ("warrior-3", "right_hip", (0, 0.12, 0), "Lower your lifted hip"),
        ("triangle", UPPER_BODY, (0, 0, 0.3), "Come up a little"),
        ("triangle", ("right_elbow", "right_wrist"), (0, 0, -0.2), "top arm forward"),
        ("standing-forward-bend", (*UPPER_BODY, "hip"), (0, 0, -0.35), "hips forward"),
        ("staff", UPPER_BODY, (0, 0, -0.2), "Sit tall"),
        ("staff", HEAD, (0, 0, 0.14), "head back"),
        ("plank", "hip", (0, -0.12, 0), "Lift your hips"),
        ("plank", "hip", (0, 0.16, 0), "Lower your hips"),
        ("table", "knee", (0, 0, 0.17), "hips forward"),
        ("mountain", "left_knee", (0, 0, -0.05), "Soften"),
        ("staff", "left_toe", (0.12, 0, 0), "toes up"),
        ("wide-angle-seated", "left_toe", (-0.08, 0, 0.1), "kneecaps and toes"),
        ("warrior-1", "right_toe", (-0.06, 0, -0.13), "back toes more forward"),
        ("half-moon", "left_toe", (0, 0, 0.1), "standing toes"),
        ("side-plank", ("left_elbow", "left_wrist"), (0.13, 0, 0), "hand under your shoulder"),
        ("dancer", ("right_knee", "right_ankle"), (-0.2, 0, 0), "lifted knee in"),
        ("sphinx", "elbow", (0, 0, -0.15), "elbows forward"),
        ("camel", (*UPPER_BODY, "hip"), (0, 0, -0.2), "Come up"),
        ("bridge", ("ankle", "heel", "toe"), (0, 0, -0.25), "feet out"),
        ("bridge", ("ankle", "heel", "toe"), (0, 0, 0.25), "feet closer"),
        ("supine-twist", "right_shoulder", (0, 0.22, 0), "both shoulders rest"),
        ("knees-to-chest", HEAD, (0, 0.22, 0), "rest on the mat"),
    ],
)
def test_a_cue_asks_for_the_way_back(slug, parts, push_m, words, graded):
    joints = pose_body(stances()[slug].full, AVERAGE_BODY).joints(AVERAGE_BODY)
    pushed = joints + np.outer([name.endswith(parts) for name in JOINT_NAMES], push_m)
    faults = graded(slug, Skeleton.exact(add_midline(pushed[Joint.HEAD :]))).faults
    assert words in faults[0].check.as_typed
