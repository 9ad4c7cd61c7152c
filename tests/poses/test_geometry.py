import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from poses.body.geometry import angle_deg, best_yaw_rad, frame_from, joint_angles_deg, length, unit, yaw_matrix
from poses.body.rig import AVERAGE_BODY, SEGMENT_COUNT, Posture
from poses.body.skeleton import JOINT_COUNT, Joint, Skeleton, mirror_joints

vectors = st.tuples(*[st.floats(-5, 5)] * 3).map(np.array).filter(lambda vector: length(vector) > 0.1)


@given(vectors, vectors)
def test_a_frame_is_a_rotation_that_keeps_up(up, forward):
    assume(10 < angle_deg(up, forward) < 170)
    frame = frame_from(up, forward)
    assert frame @ frame.T == pytest.approx(np.eye(3), abs=1e-9)
    assert np.linalg.det(frame) == pytest.approx(1)
    assert frame[:, 1] == pytest.approx(unit(up))


@given(st.floats(-3.1, 3.1))
def test_the_best_yaw_undoes_a_turn(angle_rad):
    lines = np.random.default_rng(0).normal(size=(6, 3))
    assert best_yaw_rad(lines, lines @ yaw_matrix(angle_rad).T) == pytest.approx(angle_rad)


def test_joint_angles_of_a_t():
    joints = Posture(np.zeros((SEGMENT_COUNT, 3)), np.zeros(3)).joints(AVERAGE_BODY)
    assert joint_angles_deg(joints) == pytest.approx([180, 180, 99, 99, 171, 171, 180, 180], abs=0.2)


def test_mirroring_swaps_sides_and_undoes_itself(posed):
    joints = posed("tree").joints
    assert mirror_joints(joints)[Joint.LEFT_KNEE] == pytest.approx(joints[Joint.RIGHT_KNEE] * [-1, 1, 1])
    assert mirror_joints(mirror_joints(joints)) == pytest.approx(joints)


@pytest.mark.parametrize("joints", [np.zeros((5, 3)), np.full((JOINT_COUNT, 3), np.nan)])
def test_a_skeleton_is_checked_when_built(joints):
    with pytest.raises(ValueError, match="finite 3D joints"):
        Skeleton.exact(joints)
