from dataclasses import replace

import numpy as np
import pytest

from kiosk.content.starters import starter_template
from poses.authoring.from_takes import RefusedTake, make_template, steadiest_part
from poses.body.skeleton import JOINT_COUNT, Joint
from poses.grading.grader import Grader
from poses.grading.rules import Rules
from poses.recognition.similarity import difference_deg

LEAN = "left:trunk-to-front-foot"


def record(*take):
    previous = starter_template("warrior-2")
    return make_template(previous.pose, [take], previous)


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_reference_sets_the_target_from_either_side(posed, side):
    template = record(posed("warrior-2", "trunk-lean", -4, side=side))
    assert template.targets_deg[LEAN] == pytest.approx(5, abs=0.5)
    assert not template.starter


def test_a_webcam_leaves_the_targets_that_need_depth(posed):
    take = replace(posed("warrior-2", "knee-caves", -2), measured=np.zeros(JOINT_COUNT, dtype=bool))
    key = "left:lunge-knee-inward"
    assert record(take).targets_deg[key] == starter_template("warrior-2").targets_deg[key]


def test_a_webcam_leaves_the_target_of_a_check_that_is_kept_to_depth(posed):
    previous, key = starter_template("tree"), "left:foot-from-knee"
    take = replace(posed("tree", "foot-on-knee", 8), measured=np.zeros(JOINT_COUNT, dtype=bool))
    assert make_template(previous.pose, [[take]], previous).targets_deg[key] == previous.targets_deg[key]


def test_a_take_outside_a_range_is_refused(posed):
    with pytest.raises(RefusedTake, match="past the limit of the check knee-caves"):
        record(posed("warrior-2", "knee-caves"))


def test_a_wobbly_take_is_refused(posed):
    with pytest.raises(RefusedTake, match="wobbles"):
        record(posed("warrior-2", "trunk-lean", 0), posed("warrior-2", "trunk-lean", -20, aligned=False))


def test_the_steady_part_of_a_take_is_kept(posed):
    settling = [posed("warrior-2", "trunk-lean", size) for size in range(20, 0, -2)]
    steady = [posed("warrior-2")] * 20
    assert steadiest_part(settling + steady + settling[:3]) == steady


def test_another_pose_is_refused(posed):
    with pytest.raises(RefusedTake, match="does not look like Warrior II"):
        record(posed("boat"))


def test_a_cut_off_take_is_refused(posed):
    with pytest.raises(RefusedTake, match="neither ankle"):
        record(replace(posed("warrior-2"), confidence=(np.arange(JOINT_COUNT) < Joint.LEFT_ANKLE) * 1.0))


def test_takes_from_both_sides_and_two_headings_combine(posed):
    previous = starter_template("warrior-2")
    takes = [[posed("warrior-2", "trunk-lean", -4)], [posed("warrior-2", "trunk-lean", -8, side="right", turn_deg=70)]]
    template = make_template(previous.pose, takes, previous)
    assert (template.targets_deg[LEAN], template.spread_deg[LEAN]) == pytest.approx((3, 2), abs=0.3)
    assert difference_deg(template.joints, takes[0][0].joints) < 2


def test_recording_again_moves_the_score(posed):
    member = posed("warrior-2", "trunk-lean", -2)
    own, starter = (Grader(each, Rules()).grade(member) for each in (record(member), starter_template("warrior-2")))
    assert own.score > starter.score + 0.5
