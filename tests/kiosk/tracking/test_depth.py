from dataclasses import replace

import numpy as np
import pytest

from kiosk.capture.sources import open_file
from kiosk.models.loading import tracking_networks
from kiosk.pipeline import skeletons
from kiosk.simulation.attempts import Attempt
from kiosk.simulation.camera import Camera, Mount
from kiosk.simulation.room import Room
from kiosk.simulation.scene import Scene
from kiosk.tracking.ground import Ground
from kiosk.tracking.tracker import Tracker
from poses.body.geometry import angle_deg, joint_angles_deg, length
from poses.body.skeleton import Joint

TILTED = Mount(height_m=1.2, pitch_deg=9, roll_deg=-8)


@pytest.mark.parametrize("imu", [True, False])
def test_up_and_the_floor_are_found_under_a_tilted_camera(imu):
    rng = np.random.default_rng(0)
    camera = Camera(Room.random(rng), TILTED)
    depth = camera.capture([], rng).depth
    ground = Ground.from_depth(depth if imu else replace(depth, up=None), depth.image_mm)
    assert angle_deg(ground.room_from_depth[1], camera.up) < 0.5
    assert ground.floor_m == pytest.approx(1.2, abs=0.02)


@pytest.mark.parametrize("slug", ["warrior-2", "childs", "easy", "revolved-triangle", "bridge", "corpse"])
def test_a_member_already_in_the_pose_is_placed_in_the_room_from_the_first_frame(slug, recording):
    path, scene = recording(Attempt(slug, "right"), hold_s=0.5, mount=TILTED)
    joints = np.array([tracked.skeleton.joints for _, tracked in skeletons(open_file(path))])
    assert length(joints - scene.truth()).mean() < 0.045
    assert abs(joint_angles_deg(joints) - joint_angles_deg(scene.truth())).mean() < 5


def test_the_far_arm_is_marked_hidden_in_profile():
    scene = Scene.staged([Attempt("mountain", turn_deg=-90)], 2, mount=Mount())
    skeleton = Tracker(tracking_networks())(next(scene.frames())).skeleton
    assert skeleton.seen[Joint.LEFT_ELBOW] and skeleton.measured[Joint.LEFT_ELBOW]
    assert not skeleton.seen[Joint.RIGHT_ELBOW] and not skeleton.measured[Joint.RIGHT_ELBOW]


def test_a_passer_by_and_a_mirror_do_not_take_over():
    scene, tracker = (
        Scene.staged([Attempt("easy")], 3, hold_s=8, mirror=True, passer_by=True),
        Tracker(tracking_networks()),
    )
    middles = np.array([tracker(frame).skeleton.joints.mean(axis=0) for frame in scene.frames()])
    assert length(middles - scene.truth().mean(axis=1)).max() < 0.15


def test_a_member_who_vanishes_is_let_go():
    scene, tracker, rng = (
        Scene.staged([Attempt("tree")], 4),
        Tracker(tracking_networks()),
        np.random.default_rng(0),
    )
    assert tracker(next(scene.frames()))
    later = [tracker(scene.camera.capture([], rng, number / 10)) for number in range(1, 15)]
    assert not later[0].skeleton.seen.any()
    assert later[5:] == [None] * 9
