"""Lines and directions in a body, from which the measures are made."""

import numpy as np

from poses.body.geometry import UP, across, dot, unit
from poses.body.skeleton import Array
from poses.body.skeleton import Joint as J


def line(body: Array, start: J, end: J) -> Array:
    return body[..., end, :] - body[..., start, :]


def level(vectors: Array) -> Array:
    return unit(across(vectors, UP))


def trunk_line(body: Array) -> Array:
    return unit(line(body, J.PELVIS, J.NECK))


def hip_line(body: Array) -> Array:
    return line(body, J.RIGHT_HIP, J.LEFT_HIP)


def shoulder_line(body: Array) -> Array:
    return line(body, J.RIGHT_SHOULDER, J.LEFT_SHOULDER)


def leftward(body: Array) -> Array:
    return level(hip_line(body) + shoulder_line(body))


def facing(body: Array) -> Array:
    """The level forward direction: toward the head of a folded or prone body, and the feet of a supine one."""
    return np.cross(leftward(body), UP)


def stance_line(body: Array) -> Array:
    """The level direction from the back foot to the front one."""
    return level(line(body, J.RIGHT_ANKLE, J.LEFT_ANKLE))


def chest_facing(body: Array) -> Array:
    return unit(np.cross(shoulder_line(body), trunk_line(body)))


def shin_line(body: Array) -> Array:
    return line(body, J.LEFT_ANKLE, J.LEFT_KNEE)


def thigh_line(body: Array) -> Array:
    return line(body, J.LEFT_HIP, J.LEFT_KNEE)


def foot_line(body: Array) -> Array:
    """From ankle to toes. The heel is too often hidden."""
    return line(body, J.LEFT_ANKLE, J.LEFT_TOE)


def neck_line(body: Array) -> Array:
    return (line(body, J.NECK, J.LEFT_EAR) + line(body, J.NECK, J.RIGHT_EAR)) / 2


def swing_deg(vectors: Array, start: Array, toward: Array) -> Array:
    """The angle from `start` toward `toward`, in their plane: -180 to 180."""
    return np.degrees(np.arctan2(dot(vectors, toward), dot(vectors, start)))
