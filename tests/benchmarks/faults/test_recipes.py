"""The recipes pose what they say, and the judge accepts only a cue about the faulty part."""

import numpy as np
import pytest

from poses.body.details import Detail
from poses.body.rig import AVERAGE_BODY, clearances_m
from poses.body.skeleton import Joint
from tests.benchmarks.faults.cases import Case
from tests.benchmarks.faults.judging import outcome
from tests.benchmarks.faults.postures import Form, faults_shown, faulty_posture, right_posture
from tests.benchmarks.faults.rows import rows
from tests.benchmarks.faults.sizes import Figure

SAMPLE = np.random.default_rng(0).choice(list(rows()), 24, replace=False).tolist()
LEFT_LEG, RIGHT_LEG = ([f"{side}_{joint}" for joint in ("hip", "knee", "ankle")] for side in ("left", "right"))


def figure(name, share):
    return Figure(faulty_posture(rows()[name], AVERAGE_BODY, share), AVERAGE_BODY)


@pytest.mark.parametrize("name", SAMPLE)
def test_a_fault_has_the_size_asked_for_and_stays_above_the_floor(name):
    row, right, faulty = rows()[name], figure(name, 0), figure(name, 1.15)
    assert row.shown(right, right)[0] <= 0.5
    assert row.share(faulty, right, row.limbs[0], row.ways[0]) == pytest.approx(1.15, abs=0.02)
    assert clearances_m(faulty.joints, AVERAGE_BODY).min() > -0.03


@pytest.mark.parametrize(
    ("name", "detail", "change"),
    [
        ("mountain/low-back-arch", Detail.LOWER_BACK_FORWARD_DEG, -20),
        ("mountain/shoulders-shrug", Detail.RIGHT_SHOULDER_UP_CM, 4),
        ("bridge/head-turns", Detail.HEAD_TURNED_LEFT_DEG, 30),
    ],
)
def test_sizes_agree_with_the_rigs_own_details(name, detail, change):
    right, faulty = (figure(name, share).posture.details(AVERAGE_BODY)[detail] for share in (0, 1))
    assert faulty - right == pytest.approx(change, rel=0.15)


def test_a_fault_grows_steadily_over_a_planted_foot():
    joints = np.array([figure("warrior-1/front-knee-past-ankle", share).joints for share in (0, 0.5, 1, 2)])
    assert (np.diff(joints[:, Joint.LEFT_KNEE, 2]) > 0.03).all()
    assert np.ptp(joints[:, Joint.LEFT_HEEL], axis=0).max() < 0.02


def test_a_right_form_shows_no_listed_fault():
    form = Form("low-lunge", 0.3)
    exact = Figure(right_posture(form, AVERAGE_BODY), AVERAGE_BODY)
    for seed in range(4):
        varied = Figure(right_posture(form, AVERAGE_BODY, np.random.default_rng(seed)), AVERAGE_BODY)
        assert not faults_shown(form.slug, varied, exact)


@pytest.mark.parametrize(
    ("pose", "score", "cues", "expected"),
    [
        ("warrior-2", 80, [("Guide your left knee out.", LEFT_LEG)], "caught"),
        ("warrior-2", 95, [("Guide your left knee out.", LEFT_LEG)], "high score"),
        ("warrior-2", 80, [("Guide your right knee out.", LEFT_LEG)], "other side"),
        ("warrior-2", 80, [("Guide your knee out.", RIGHT_LEG)], "other side"),
        ("warrior-2", 80, [("Lift your chin.", ["neck", "head"]), ("Guide your knee out.", LEFT_LEG)], "other cue"),
        ("warrior-2", 80, [("Match the picture.", [joint.name.lower() for joint in Joint])], "other cue"),
        ("warrior-2", 80, [], "no cue"),
        ("goddess", 80, [("Guide your left knee out.", LEFT_LEG)], "other pose"),
        (None, None, [], "unnamed"),
    ],
)
def test_only_a_first_cue_about_the_faulty_limb_counts(pose, score, cues, expected):
    case = Case("depth", "warrior-2", (0,), "front-knee-caves", faulty_side="left")
    hold = {"pose": pose, "score": score, "cues": [{"text": text, "joints": joints} for text, joints in cues]}
    assert outcome(case, hold) == expected
