from dataclasses import replace

import numpy as np
import pytest

from kiosk.models.loading import tracking_networks
from kiosk.simulation.attempts import Attempt
from kiosk.simulation.camera import Mount
from kiosk.simulation.scene import Scene
from kiosk.tracking.tracker import Tracker
from poses.body.details import Detail


@pytest.fixture(scope="module")
def stage():
    return Scene.staged([Attempt("mountain")], 6, hold_s=0.1, mount=Mount())


def details_of(stage, slug, with_depth=True, **offsets_deg):
    attempt = Attempt(slug, aligned=False, offsets_deg={key: np.array(value) for key, value in offsets_deg.items()})
    posture = attempt.posture(stage.member.body.proportions, np.random.default_rng(0))
    scene = replace(stage, postures=posture.toward(posture, np.zeros(1)))
    return Tracker(tracking_networks())(next(scene.frames(with_depth))).skeleton.details


@pytest.mark.parametrize("with_depth", [True, False])
@pytest.mark.parametrize("slug", ["staff", "table", "downward-dog"])
def test_a_rounded_back_is_told_from_a_flat_one_in_the_same_pose(stage, slug, with_depth):
    flat, rounded = (
        details_of(stage, slug, with_depth, upper_back=[each, 0], lower_back=[each, 0]) for each in (0, 18)
    )
    assert (20 if with_depth else 10) < (rounded.values - flat.values)[Detail.BACK_FORWARD_DEG] < 50


@pytest.mark.parametrize(
    ("offsets", "detail", "change", "within"),
    [
        ({"left_shoulder": [20, 0]}, Detail.LEFT_SHOULDER_UP_CM, 5, 3),
        ({"head": [0, 0, -45]}, Detail.HEAD_TURNED_LEFT_DEG, -45, 22),
        ({"right_sole": -40}, Detail.RIGHT_FOOT_OUT_DEG, 40, 15),
        ({"upper_back": [0, 12], "lower_back": [0, 12]}, Detail.BACK_LEFT_DEG, 24, 10),
    ],
)
def test_each_detail_follows_the_body(stage, offsets, detail, change, within):
    plain, changed = details_of(stage, "mountain"), details_of(stage, "mountain", **offsets)
    assert changed.known[detail] and (changed.values - plain.values)[detail] == pytest.approx(change, abs=within)


def test_a_webcam_is_less_sure_of_the_back_from_the_front_than_from_the_side(stage):
    front, side = (details_of(stage, slug, with_depth=False) for slug in ("mountain", "table"))
    assert front.errors[Detail.BACK_FORWARD_DEG] > side.errors[Detail.BACK_FORWARD_DEG]


def test_track_prints_each_detail_or_null(cli, leaning_clip):
    details = cli("track", leaning_clip).rows[-1]["details"]
    assert list(details) == [detail.name.lower() for detail in Detail]
    assert (
        details["back_forward_deg"] is None
        and details["right_shoulder_up_cm"]["value"] > -2
        and all(each is None or each["error"] > 0 for each in details.values())
    )
