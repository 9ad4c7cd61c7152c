"""Vector arithmetic on the last axis, so that one body and a batch of them share the code."""

import numpy as np

from poses.body.skeleton import Array, Joint

UP = np.array([0.0, 1.0, 0.0])


def dot(a: Array, b: Array) -> Array:
    return (a * b).sum(axis=-1)


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    """Scale vectors to length one; a zero vector stays zero."""
    return vectors / np.maximum(length(vectors), 1e-9)[..., None]


def across(vectors: Array, axis: Array) -> Array:
    """The part of `vectors` at right angles to the unit vector `axis`."""
    return vectors - dot(vectors, axis)[..., None] * axis


def angle_deg(a: Array, b: Array) -> Array:
    """The angle between two vectors, from 0 to 180."""
    return np.degrees(np.arccos(np.clip(dot(unit(a), unit(b)), -1, 1)))


def toward_deg(vectors: Array, direction: Array) -> Array:
    """How far `vectors` tip toward `direction`, out of the plane at right angles to it: -90 to 90."""
    return 90 - angle_deg(vectors, direction)


def frame_from(up: Array, forward: Array) -> Array:
    """The rotation that takes y to `up`, and z as near to `forward` as it can be. (..., 3, 3)."""
    y = unit(up)
    z = unit(across(forward, y))
    return np.stack([np.cross(y, z), y, z], axis=-1)


def yaw_matrix(angle_rad: Array | float) -> Array:
    """Rotation about the vertical; positive turns z toward x. (..., 3, 3)."""
    angle = np.asarray(angle_rad, dtype=float)
    cos, sin, zero = np.cos(angle), np.sin(angle), np.zeros_like(angle)
    rows = [cos, zero, sin, zero, zero + 1, zero, -sin, zero, cos]
    return np.stack(rows, axis=-1).reshape(*angle.shape, 3, 3)


def best_yaw_rad(vectors: Array, targets: Array) -> Array:
    """The turn about the vertical that best lays `vectors` on `targets`, both (..., n, 3)."""
    x, z, to_x, to_z = vectors[..., 0], vectors[..., 2], targets[..., 0], targets[..., 2]
    return np.arctan2(dot(z, to_x) - dot(x, to_z), dot(x, to_x) + dot(z, to_z))


# Each row is (one end, the joint, the other end): elbows, shoulders, hips and knees, left then right.
_ANGLE_JOINTS = np.array(
    [
        [Joint[f"{side}_{name}"] for name in names]
        for names in (
            ("SHOULDER", "ELBOW", "WRIST"),
            ("ELBOW", "SHOULDER", "HIP"),
            ("SHOULDER", "HIP", "KNEE"),
            ("HIP", "KNEE", "ANKLE"),
        )
        for side in ("LEFT", "RIGHT")
    ]
)


def joint_angles_deg(joints: Array) -> Array:
    """Elbow, shoulder, hip and knee angles, left then right. (..., joints, 3) to (..., 8)."""
    first, centre, second = (joints[..., column, :] for column in _ANGLE_JOINTS.T)
    return angle_deg(first - centre, second - centre)


def head_angles_deg(chest_from_head: Array) -> Array:
    """How far the head is tipped forward, tipped to the left and turned to the left. (..., 3, 3) to (..., 3)."""
    left, face = chest_from_head[..., 0], chest_from_head[..., 2]
    turn_deg = np.degrees(np.arctan2(face[..., 0] - left[..., 2], face[..., 2] + left[..., 0]))
    return np.stack([toward_deg(face, -UP), toward_deg(left, -UP), turn_deg], axis=-1)


def feet_out_deg(joints: Array) -> Array:
    """How far each foot points toward its own side of the hips, left then right. (..., joints, 3) to (..., 2)."""
    hips = joints[..., Joint.LEFT_HIP : Joint.LEFT_KNEE, :]
    feet = joints[..., Joint.LEFT_TOE :, :] - joints[..., Joint.LEFT_HEEL : Joint.LEFT_TOE, :]
    return toward_deg(feet, hips - hips[..., ::-1, :])
