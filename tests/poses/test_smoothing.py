import numpy as np
import pytest

from poses.body.geometry import length
from poses.body.skeleton import JOINT_COUNT, TWINS, Joint, Skeleton
from poses.body.smoothing import Smoother

FPS = 30


def steadied(frames):
    steadier = Smoother()
    return np.array([steadier(Skeleton.exact(joints, number / FPS))[0].joints for number, joints in enumerate(frames)])


def test_a_hold_is_smoothed_and_its_bones_keep_their_length(posed):
    noisy = posed("warrior-2").joints + np.random.default_rng(0).normal(0, 0.008, (120, JOINT_COUNT, 3))
    joints = steadied(noisy)[60:]
    assert joints.std(axis=0).mean() < 0.003
    assert length(joints[:, Joint.LEFT_KNEE] - joints[:, Joint.LEFT_HIP]).std() < 0.001


def test_a_move_does_not_lag(posed):
    moving = posed("mountain").joints + np.arange(FPS)[:, None, None] * [0.8 / FPS, 0, 0]
    assert length(steadied(moving) - moving)[-1].max() < 0.04


def test_a_brief_swap_of_sides_is_undone(posed):
    body = posed("warrior-2").joints
    assert steadied([body] * 30 + [body[TWINS]] * 10)[-1] == pytest.approx(body, abs=0.01)


def test_a_wrong_first_guess_gives_way(posed):
    body = posed("warrior-2").joints
    assert steadied([body[TWINS]] * 3 + [body] * 60)[-1] == pytest.approx(body, abs=0.02)
