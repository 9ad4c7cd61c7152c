"""Depth as real rooms, clothes and sensors give it."""

from dataclasses import replace

import numpy as np
import pytest

from kiosk.content.assets import grading_rules
from kiosk.content.starters import starter_template
from kiosk.models.loading import tracking_networks
from kiosk.simulation.attempts import Attempt, named_fault
from kiosk.simulation.camera import Mount
from kiosk.simulation.depth_damage import Damage
from kiosk.simulation.mesh import box
from kiosk.simulation.scene import Scene
from kiosk.tracking.ground import Ground
from kiosk.tracking.tracker import Tracker
from poses.body.geometry import joint_angles_deg, length
from poses.body.skeleton import error_from_confidence
from poses.grading.grader import Grader


@pytest.fixture(scope="module")
def warrior():
    leaning = Attempt("warrior-2", fault=named_fault("warrior-2", "trunk-lean"))
    return Scene.staged([leaning], 5, hold_s=0.8, fps=5, sway_deg=0, mount=Mount())


def skeletons_of(frames):
    return [body and body.skeleton for body in map(Tracker(tracking_networks()), frames)]


def faults_of(skeleton):
    return [
        finding.check.name
        for finding in Grader(starter_template("warrior-2"), grading_rules("warrior-2")).grade(skeleton).faults
    ]


@pytest.mark.parametrize(
    "kinds", [[kind] for kind in Damage if kind != Damage.BLIND] + [[Damage.LEGGINGS, Damage.TOP]], ids="+".join
)
def test_damaged_depth_keeps_the_member_and_owns_its_error(warrior, kinds):
    skeletons, truth = skeletons_of(replace(warrior, damage=dict.fromkeys(kinds, 0.6)).frames()), warrior.truth()[0]
    assert all(skeleton and skeleton.confidence.any() for skeleton in skeletons)
    last = skeletons[-1]
    assert last.has_depth and abs(joint_angles_deg(last.joints) - joint_angles_deg(truth)).mean() < 7
    misses = last.joints - truth
    assert (length(misses - misses.mean(axis=0)) < 2 * error_from_confidence(last.confidence)).mean() > 0.8


def test_with_no_depth_at_all_the_member_is_graded_as_colour_alone_would(warrior):
    blind = skeletons_of(replace(warrior, damage={Damage.BLIND: 1}).frames())[-1]
    assert not blind.has_depth and faults_of(blind) == faults_of(skeletons_of(warrior.frames(False))[-1]) == [
        "trunk-lean"
    ]


def test_a_bench_before_the_feet_is_no_passer_by(warrior):
    bench = box(np.array([-1.0, 0, 0.7]), np.array([1.0, 0.6, 1.0]), np.full(3, 0.4))
    assert all(skeleton.confidence.any() for skeleton in skeletons_of(replace(warrior, things=[bench]).frames()))


def test_no_tilt_is_judged_without_gravity_or_a_floor(warrior):
    def last_skeleton(scene):
        return skeletons_of(replace(frame, depth=replace(frame.depth, up=None)) for frame in scene.frames())[-1]

    assert "trunk-lean" in faults_of(last_skeleton(warrior))
    floorless = last_skeleton(replace(warrior, damage={Damage.CUT_OUT: 1}))
    assert floorless.has_depth and "trunk-lean" not in faults_of(floorless)


def test_a_plane_with_the_room_under_it_is_no_floor(warrior):
    depth = replace(next(warrior.frames()).depth, up=None)
    image_mm = np.full_like(depth.image_mm, 6000)
    image_mm[500:, 100:540] = depth.image_mm[500:, 100:540] // 2  # a seat, half as far down as the floor
    assert not Ground.from_depth(depth, image_mm).knows_up


def test_a_flat_picture_of_a_person_is_nobody_but_a_member_whose_depth_goes_flat_is_kept(warrior):
    frames = list(warrior.frames())
    wall = box(np.array([-2.0, 0, -0.1]), np.array([2.0, 2.5, 0]), np.full(3, 0.8))
    flat = warrior.camera.capture([wall], np.random.default_rng(0)).depth
    poster = [replace(frame, depth=flat) for frame in frames]
    assert skeletons_of(poster) == [None] * len(poster)
    last = skeletons_of(frames[:1] + poster[1:])[-1]
    assert last.seen.mean() > 0.3 and not last.has_depth
