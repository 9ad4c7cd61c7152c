from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.content.assets import stances
from poses.body.details import MOST_ERROR, Detail, Details
from poses.body.geometry import angle_deg, length
from poses.body.posing import pose_body
from poses.body.rig import AVERAGE_BODY, SEGMENT_COUNT, Posture
from poses.body.skeleton import Joint


def posed_with(slug, **keys):
    return pose_body(stances()[slug].full.changed(keys), AVERAGE_BODY)


def random_posture(seed):
    rng = np.random.default_rng(seed)
    return Posture(rng.normal(0, 0.4, (SEGMENT_COUNT, 3)), rng.normal(size=3))


@pytest.mark.parametrize(
    ("keys", "changes"),
    [
        ({"upper_back": [20, 0]}, {Detail.UPPER_BACK_FORWARD_DEG: 20, Detail.BACK_FORWARD_DEG: 20}),
        ({"lower_back": [-15, 0]}, {Detail.LOWER_BACK_FORWARD_DEG: -15, Detail.BACK_FORWARD_DEG: -15}),
        ({"upper_back": [0, 10]}, {Detail.UPPER_BACK_LEFT_DEG: 10, Detail.BACK_LEFT_DEG: 10}),
        ({"head": [25, 0, 0]}, {Detail.HEAD_FORWARD_DEG: 25}),
        ({"head": [0, 15, 0]}, {Detail.HEAD_LEFT_DEG: 15}),
        ({"head": [0, 0, -40]}, {Detail.HEAD_TURNED_LEFT_DEG: -40}),
        ({"right_shoulder": [15, 0]}, {Detail.RIGHT_SHOULDER_UP_CM: 4}),
        ({"soles": 30}, {Detail.LEFT_FOOT_OUT_DEG: 30, Detail.RIGHT_FOOT_OUT_DEG: 30}),
    ],
)
def test_each_freedom_moves_its_own_detail_and_no_other(keys, changes):
    moved = posed_with("mountain", **keys).details(AVERAGE_BODY) - posed_with("mountain").details(AVERAGE_BODY)
    assert moved == pytest.approx([changes.get(detail, 0) for detail in Detail], abs=1.6)


@pytest.mark.parametrize("slug", ["staff", "table", "triangle"])
def test_rounding_the_back_leaves_the_trunk_pointing_where_it_did(slug):
    flat, rounded = (
        posed_with(slug, lower_back=[each, 0], upper_back=[each, 0]).joints(AVERAGE_BODY) for each in (0, 15)
    )
    assert angle_deg(*(each[Joint.NECK] - each[Joint.PELVIS] for each in (flat, rounded))) < 4


def test_a_locked_knee_goes_behind_the_line_of_its_leg():
    straight, locked = (posed_with("mountain", locks=each).joints(AVERAGE_BODY) for each in (0, 12))
    assert locked[Joint.LEFT_KNEE, 2] == pytest.approx(straight[Joint.LEFT_KNEE, 2] - 0.043, abs=0.01)
    assert length(locked - straight)[Joint.LEFT_ANKLE :].max() < 0.01


@given(st.integers(0, 999))
def test_a_mirrored_posture_has_the_mirrored_details(seed):
    posture = random_posture(seed)
    details = Details(posture.details(AVERAGE_BODY), np.ones(len(Detail)))
    assert posture.mirrored().details(AVERAGE_BODY) == pytest.approx(details.mirrored().values)


@given(st.integers(0, 999), st.floats(-3, 3))
def test_details_do_not_depend_on_where_the_body_is_or_faces(seed, heading_rad):
    posture = random_posture(seed)
    assert posture.placed(heading_rad, 1.0).details(AVERAGE_BODY) == pytest.approx(posture.details(AVERAGE_BODY))


def test_an_inexact_detail_is_unknown():
    errors = np.where(np.arange(len(Detail)) == Detail.LOWER_BACK_FORWARD_DEG, 1.1, 0.5) * MOST_ERROR
    printed = Details(np.full(len(Detail), 3.0), errors).by_name()
    assert printed["lower_back_forward_deg"] is None and printed["back_forward_deg"] == {"value": 3, "error": 6}


def test_a_still_bodys_details_follow_the_surer_readings(posed):
    sure, unsure = (
        Details(np.full(len(Detail), value), np.full(len(Detail), error)) for value, error in ((10, 2), (40, 20))
    )
    body = replace(posed("mountain"), details=None)
    mean = body.mean([replace(body, details=sure), replace(body, details=unsure), body]).details
    assert mean.values == pytest.approx(10, abs=0.5) and (mean.errors >= 2).all()
