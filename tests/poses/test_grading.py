from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from kiosk.content.assets import catalogue
from kiosk.content.starters import starter_template
from poses.body.geometry import yaw_matrix
from poses.body.skeleton import JOINT_COUNT, Joint, Skeleton
from poses.grading.scoring import grade

GRADED = [slug for slug, pose in catalogue().items() if not pose.rest]
WARRIOR_CHECKS = ["knee-caves", "knee-overshoots", "trunk-lean", "arms-level"]


def without_depth(skeleton):
    return replace(skeleton, measured=np.zeros(JOINT_COUNT, dtype=bool))


def faults(slug, skeleton, side="left"):
    return [fault.check.name for fault in grade(starter_template(slug), skeleton, side).faults]


@pytest.mark.parametrize("slug", GRADED)
def test_less_range_costs_nothing(slug, posed):
    for ease in (0, 0.5, 1):
        result = grade(starter_template(slug), posed(slug, ease=ease))
        assert result.faults == []
        assert result.score > 95


@pytest.mark.parametrize("check", WARRIOR_CHECKS)
def test_a_fault_is_named_and_costs_more_as_it_grows(check, posed):
    assert faults("warrior-2", posed("warrior-2", check)) == [check]
    scores = [grade(starter_template("warrior-2"), posed("warrior-2", check, size)).score for size in (-3, 5, 12, 20)]
    assert scores == sorted(set(scores), reverse=True)


@given(st.sampled_from(GRADED), st.floats(0.8, 1.25), st.floats(-3, 3), st.floats(-2, 2), st.booleans())
def test_size_place_heading_and_side_do_not_matter(posed, slug, size, heading_rad, shift_m, mirrored):
    body = posed(slug, catalogue()[slug].checks[0].name)
    moved = Skeleton.exact(body.joints @ yaw_matrix(heading_rad).T * size + shift_m)
    template = starter_template(slug)
    result = grade(template, moved.mirrored(), "right") if mirrored else grade(template, moved)
    assert result.score == pytest.approx(grade(template, body).score, abs=1)


def test_the_right_side_gets_its_own_limb_and_words(posed):
    [caving] = grade(starter_template("warrior-2"), posed("warrior-2", "knee-caves", side="right"), "right").faults
    assert Joint.RIGHT_KNEE in caving.check.joints
    leaning, *_ = grade(starter_template("mountain"), posed("mountain", "trunk-lean", side="right")).faults
    assert "shoulders to the left" in leaning.check.as_typed


def test_a_hidden_limb_draws_no_cue_and_no_penalty(posed):
    body = posed("warrior-2", "knee-caves")
    hidden = replace(body, confidence=np.where(np.arange(JOINT_COUNT) == Joint.LEFT_KNEE, 0.2, 1))
    result = grade(starter_template("warrior-2"), hidden)
    assert (result.faults, result.score > 95) == ([], True)


@pytest.mark.parametrize("first_unseen", [Joint.PELVIS, Joint.LEFT_KNEE])
def test_too_little_seen_is_not_graded_rather_than_zero(posed, first_unseen):
    body = replace(posed("tree"), confidence=(np.arange(JOINT_COUNT) < first_unseen) * 1.0)
    assert grade(starter_template("tree"), body).score is None


def test_a_rest_pose_is_only_timed(posed):
    assert grade(starter_template("corpse"), posed("corpse", "trunk-veers")).score is None


def test_without_depth_only_what_lies_across_the_picture_is_judged(posed):
    assert faults("warrior-2", without_depth(posed("warrior-2", "trunk-lean"))) == ["trunk-lean"]
    assert faults("warrior-2", without_depth(posed("warrior-2", "knee-caves"))) == []


@given(st.sampled_from(GRADED), st.sampled_from([-5, 5]))
def test_a_crooked_webcam_draws_no_cue(posed, slug, roll_deg):
    rolled = Rotation.from_euler("z", roll_deg, degrees=True).apply(posed(slug).joints)
    assert faults(slug, without_depth(Skeleton.exact(rolled))) == []


def test_hands_on_hips_are_not_arms_out_of_level(posed):
    assert faults("warrior-2", posed("warrior-2", variant=1, aligned=False)) == []


def test_range_is_reported_and_each_part_has_its_own_score(posed):
    result = grade(starter_template("warrior-2"), posed("warrior-2", "arms-level", ease=1))
    assert 40 < result.range_percent < 65
    assert result.part_scores["arms"] < 90 < min(result.part_scores["legs"], result.part_scores["trunk"])
    assert grade(starter_template("warrior-2"), posed("warrior-2")).range_percent == pytest.approx(100)


def test_a_checks_measured_error_decides_whether_it_may_speak(posed):
    body = without_depth(posed("warrior-2", "trunk-lean"))
    assert grade(starter_template("warrior-2"), body, scales={"trunk-to-front-foot": (1, 1)}).faults
    assert not grade(starter_template("warrior-2"), body, scales={"trunk-to-front-foot": (6, 1)}).faults
