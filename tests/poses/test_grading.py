from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from kiosk.content.assets import catalogue, grading_rules, stances
from kiosk.content.starters import starter_template
from poses.body.details import Details
from poses.body.geometry import yaw_matrix
from poses.body.skeleton import JOINT_COUNT, Joint, Skeleton
from poses.grading.grader import Grader

GRADED = [slug for slug, pose in catalogue().items() if not pose.rest]
WARRIOR_CHECKS = ["knee-caves", "knee-overshoots", "trunk-lean", "arms-level", "shrug", "back-knee-bends"]


def without_depth(skeleton):
    return replace(skeleton, measured=np.zeros(JOINT_COUNT, dtype=bool))


def hiding(skeleton, *joints):
    return replace(skeleton, confidence=np.where(np.isin(np.arange(JOINT_COUNT), joints), 0.2, 1))


def names(grade):
    return [fault.check.name for fault in grade.faults]


@pytest.mark.parametrize("slug", GRADED)
def test_every_range_and_accepted_form_is_well_aligned(slug, posed, graded):
    forms = [{"ease": ease} for ease in (0, 0.3, 0.7, 1)] + [{"is_pictured": True}]
    forms += [{"variant": number, "ease": 0.6} for number in range(len(stances()[slug].variants))]
    for form in forms:
        result = graded(slug, posed(slug, aligned=False, **form))
        assert (names(result), dict(result.unchecked)) == ([], {}), form
        assert result.score > 96, form


@pytest.mark.parametrize("check", WARRIOR_CHECKS)
def test_a_fault_is_named_first_and_costs_more_as_it_grows(check, posed, graded):
    grades = [graded("warrior-2", posed("warrior-2", check, size)) for size in (-3, 5, 12, 20)]
    scores = [grade.score for grade in grades]
    assert names(grades[2])[0] == check and scores == sorted(set(scores), reverse=True) and scores[1] < 90


def test_an_arm_keeps_its_cue_all_the_way_down(posed, graded):
    lowered = [{"right_arm": np.array([-by_deg, 0, -by_deg, 0])} for by_deg in range(20, 91, 10)]
    grades = [graded("warrior-2", posed("warrior-2", offsets_deg=offsets, aligned=False)) for offsets in lowered]
    assert {grade.faults[0].check.as_typed for grade in grades} == {"Raise your back arm to shoulder height."}
    assert [grade.score for grade in grades] == sorted((grade.score for grade in grades), reverse=True)


@pytest.mark.parametrize("sees", [lambda body: body, without_depth])
def test_a_knee_far_past_the_ankle_is_cued_with_depth_or_without(sees, posed, graded):
    over_the_foot = {"left_leg": np.array([-10, 0, 50, 0]), "right_leg": np.array([12, 0, 12, 0])}
    result = graded("warrior-2", sees(posed("warrior-2", offsets_deg=over_the_foot, aligned=False)))
    assert names(result)[0] == "knee-overshoots" and result.score < 70


@given(st.sampled_from(GRADED), st.floats(0.8, 1.25), st.floats(-3, 3), st.floats(-2, 2), st.booleans())
def test_size_place_heading_and_side_do_not_matter(posed, graded, slug, size, heading_rad, shift_m, mirrored):
    body = posed(slug, catalogue()[slug].checks[0].name, 8)
    moved = replace(body, joints=body.joints @ yaw_matrix(heading_rad).T * size + shift_m)
    result = graded(slug, moved.mirrored(), "right") if mirrored else graded(slug, moved)
    assert result.score == pytest.approx(graded(slug, body).score, abs=3)


def test_the_right_side_gets_its_own_limb_and_words(posed, graded):
    caving, *_ = graded("warrior-2", posed("warrior-2", "knee-caves", side="right"), "right").faults
    assert Joint.RIGHT_KNEE in caving.check.joints
    leaning, *_ = graded("mountain", posed("mountain", "trunk-lean", side="right")).faults
    assert "shoulders to the left" in leaning.check.as_typed


def test_with_the_side_in_doubt_it_is_graded_but_no_side_is_named(posed, graded):
    assert names(graded("warrior-2", posed("warrior-2", "knee-caves", side="right"), None))[0] == "knee-caves"
    leaning = graded("tree", posed("tree", "trunk-lean"), None)
    assert "trunk-lean" in leaning.unchecked and "trunk-lean" not in names(leaning)


def test_a_hidden_limb_draws_no_cue_and_no_penalty_and_is_not_passed(posed, graded):
    result = graded("warrior-2", hiding(posed("warrior-2", "knee-caves", 8), Joint.LEFT_ANKLE))
    assert (result.faults, result.score > 95) == ([], True)
    assert result.unchecked == dict.fromkeys(["knee-caves", "knee-overshoots"], "legs")


def test_in_profile_the_near_side_will_do(posed, graded):
    far = Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST, Joint.RIGHT_KNEE, Joint.RIGHT_ANKLE
    assert graded("plank", hiding(posed("plank"), *far)).unchecked == {}
    assert "knees-locked" in graded("mountain", hiding(posed("mountain"), *far)).unchecked


def test_a_back_that_was_not_read_is_not_passed(posed, graded):
    body = posed("easy", "back-rounds")
    guessed = replace(body, details=Details(body.details.values, np.full(len(body.details.values), 30.0)))
    for skeleton in (guessed, replace(body, details=None)):
        assert graded("easy", skeleton).unchecked["back-rounds"] == "trunk"


@pytest.mark.parametrize("first_unseen", [Joint.PELVIS, Joint.LEFT_KNEE])
def test_too_little_seen_is_not_graded_rather_than_zero(posed, graded, first_unseen):
    assert graded("tree", hiding(posed("tree"), *range(first_unseen, JOINT_COUNT))).score is None


def test_a_webcam_does_not_grade_a_wide_stance_with_a_leg_cut_off(posed, graded):
    assert (
        graded("warrior-2", without_depth(hiding(posed("warrior-2"), Joint.LEFT_KNEE, Joint.LEFT_ANKLE))).score is None
    )


def test_a_webcam_does_not_grade_a_squat_that_could_be_a_seat(posed, graded):
    assert graded("chair", without_depth(posed("chair", turn_deg=45))).score is None
    assert graded("chair", without_depth(posed("chair"))).score > 96


@pytest.mark.parametrize(("slug", "shown"), [("warrior-2", "downward-dog"), ("corpse", "corpse")])
def test_another_pose_and_a_rest_are_not_graded(posed, graded, slug, shown):
    assert graded(slug, posed(shown)).score is None


def test_the_full_pose_does_not_pass_for_an_easier_form_that_is_another_position(posed, graded):
    assert graded("bow", posed("bow"), easier=True).score is None
    assert graded("bow", posed("bow", is_pictured=True), easier=True).score > 96


def test_in_an_easier_form_no_cue_raises_the_arms(posed, graded):
    assert names(graded("warrior-2", posed("warrior-2", "arms-level"), easier=True)) == []


def test_without_depth_only_what_lies_across_the_picture_is_judged(posed, graded):
    assert names(graded("warrior-2", without_depth(posed("warrior-2", "trunk-lean")))) == ["trunk-lean"]
    caving = graded("warrior-2", without_depth(posed("warrior-2", "knee-caves")))
    assert names(caving) == [] and "knee-caves" in caving.unchecked


@given(st.sampled_from(GRADED), st.sampled_from([-5, 5]))
def test_a_crooked_webcam_draws_no_cue(posed, graded, slug, roll_deg):
    body = posed(slug)
    rolled = replace(body, joints=Rotation.from_euler("z", roll_deg, degrees=True).apply(body.joints))
    assert names(graded(slug, without_depth(rolled))) == []


def test_range_is_reported_and_each_part_has_its_own_score(posed, graded):
    result = graded("warrior-2", posed("warrior-2", "arms-level", ease=1))
    assert 40 < result.range_percent < 65
    assert result.part_scores["arms"] < 90 < min(result.part_scores["legs"], result.part_scores["trunk"])
    assert graded("warrior-2", posed("warrior-2")).range_percent == pytest.approx(100)


def test_a_checks_measured_error_decides_whether_it_may_speak(posed):
    def faults(scale):
        rules = replace(grading_rules("warrior-2"), scales={"trunk-to-front-foot": (scale, 1)})
        body = without_depth(posed("warrior-2", "trunk-lean", 10))
        return names(Grader(starter_template("warrior-2"), rules).grade(body))

    assert (faults(1), faults(6)) == (["trunk-lean"], [])


def test_a_skeleton_that_is_all_one_point_is_not_graded(graded):
    assert graded("mountain", Skeleton.exact(np.zeros((JOINT_COUNT, 3)))).score is None
