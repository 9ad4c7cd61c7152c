from dataclasses import replace

from kiosk.coach.summary import Summary
from poses.families import Family
from poses.results import CHECKS_ONLY_GRADING, Hold

FULL = Hold(0, 10, Family.STANDING, "warrior-2", "left", 72, 1, (), {"legs": 100, "arms": 72})


def test_the_trend_is_of_one_pose_so_other_poses_do_not_move_it():
    earlier = [[FULL, replace(FULL, pose="mountain", score=100), replace(FULL, pose="tree", score=100)]]
    trend = Summary.of([FULL, replace(FULL, pose="chair", score=60)], [], earlier).trend
    assert (trend.pose, trend.scores) == ("warrior-2", [72, 72])


def test_an_easier_form_is_no_improvement_and_an_unseen_side_is_marked():
    eased = replace(FULL, score=100, part_scores={"legs": 100})
    summary = Summary.of([eased, replace(FULL, side="right", score=None, part_scores={}, seen=False)], [], [[FULL]])
    assert (summary.better, summary.trend, summary.poses) == ([], None, [("warrior-2", 10, 100, True, False, ())])


def test_scores_of_another_grading_are_not_compared():
    today = [replace(FULL, score=90)]
    same, other = (Summary.of(today, [], [[past]]) for past in (FULL, replace(FULL, grading=CHECKS_ONLY_GRADING)))
    assert (same.better, same.is_regraded) == (["warrior-2"], False)
    assert (other.better, other.trend, other.is_regraded) == ([], None, True)


def test_a_score_that_rose_while_less_was_seen_is_marked_and_is_no_improvement():
    summary = Summary.of(
        [FULL, replace(FULL, score=100, unchecked=("knee-caves",), partly_seen=("legs",))], [], [[FULL]]
    )
    [result] = summary.poses
    assert (summary.better, result.score, result.is_partial, result.partly_seen) == ([], 86, True, ("legs",))
