"""A pose that was shown once, and has no checks, is graded against that take."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.content.assets import catalogue, grading_rules
from poses.authoring.from_takes import make_template
from poses.authoring.wording_rules import wording_violations
from poses.families import Family
from poses.grading.grader import Grader
from poses.template import Pose

RANGED = ["warrior-2", "goddess", "chair", "triangle", "warrior-3", "standing-forward-bend", "seated-forward-bend"]
RANGED += ["cobra", "camel", "bridge", "low-lunge", "easy-twist", "standing-side-bend", "locust", "half-moon", "dancer"]


@pytest.fixture(scope="module")
def recorded(posed):
    def grader(slug):
        pose = Pose(slug="new", name="New", family=Family.OTHER, two_sided=True)
        return Grader(make_template(pose, [[posed(slug)]]), grading_rules("new"))

    return grader


@pytest.mark.parametrize(
    ("slug", "offsets_deg", "words"),
    [
        ("warrior-2", {"right_arm": [-45, 0, -45, 0]}, "Raise your right arm"),
        ("warrior-2", {"left_arm": [45, 0, 45, 0]}, "Lower your left arm"),
        ("warrior-2", {"left_arm": [0, -50, 0, -50]}, "left arm"),
        ("warrior-2", {"right_leg": [-30, 0, 30, 0]}, "right knee"),
        ("warrior-2", {"left_shoulder": [18, 0], "right_shoulder": [18, 0]}, "away from your ears"),
        ("mountain", {"spine": [0, 40, 0]}, "chest a little to the right"),
        ("mountain", {"pelvis": [30, 0, 0]}, "chest up"),
        ("mountain", {"left_lock": 12}, "Soften your knees"),
        ("staff", {"lower_back": [18, 0], "upper_back": [18, 0]}, "lengthen your back"),
        ("sphinx", {"head": [-40, 0, 0]}, "Lower your chin"),
        ("shoulderstand", {"head": [0, 0, 35]}, "turn your face straight up"),
        ("plank", {"left_arm": [40, -60, 40, -60]}, "place your left hand again"),
    ],
)
def test_a_part_that_is_plainly_off_is_cued(posed, recorded, slug, offsets_deg, words):
    offsets = {key: np.array(value) for key, value in offsets_deg.items()}
    result = recorded(slug).grade(posed(slug, offsets_deg=offsets, aligned=False))
    assert words in result.faults[0].check.as_typed and result.score < 90


def test_a_take_with_locked_knees_does_not_make_them_right(posed):
    locked = posed("mountain", "knees-locked", 9)
    template = make_template(Pose(slug="new", name="New", family=Family.STANDING), [[locked]])
    assert Grader(template, grading_rules("new")).grade(locked).faults[0].check.name == "knee-locked"


@pytest.mark.parametrize("slug", ["puppy", "knees-chest-chin", "thread-the-needle"])
def test_nobody_who_is_face_down_is_told_to_face_up(posed, recorded, slug):
    turned = posed(slug, offsets_deg={"head": np.array([0, 0, 40])}, aligned=False)
    assert "head-turns" not in [fault.check.name for fault in recorded(slug).grade(turned).faults]


@given(st.sampled_from(RANGED), st.floats(0, 0.7))
def test_less_range_than_the_instructor_showed_costs_nothing(posed, recorded, slug, ease):
    result = recorded(slug).grade(posed(slug, ease=ease))
    assert result.faults == [] and result.score > 97


def test_the_cues_for_any_pose_may_be_said_in_every_family():
    checks = grading_rules("new").checks
    for pose in {pose.family: pose for pose in catalogue().values()}.values():
        assert wording_violations(pose.model_copy(update={"checks": checks})) == []
