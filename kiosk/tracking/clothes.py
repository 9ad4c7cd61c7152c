"""Measures and compares the colours of a person's top and thighs."""

import numpy as np

from poses.body.geometry import length
from poses.body.skeleton import PARENTS, Array, Joint

TRUNK = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER, Joint.LEFT_HIP, Joint.RIGHT_HIP]
# A top or a pair of legs is another's when its colour is this far off, in the logarithm of each channel.
_OTHER_COLOUR = 0.4
# A change of the light that is the same in every channel counts for this much.
_BRIGHTNESS_WEIGHT = 0.3
_DARKEST_LEVEL = 30.0
_THIGHS = np.array([[Joint.LEFT_HIP, Joint.LEFT_KNEE], [Joint.RIGHT_HIP, Joint.RIGHT_KNEE]])
_BOTH_LEGS = np.array([True, True])
_ARM_BONES = np.array([Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW, Joint.LEFT_WRIST, Joint.RIGHT_WRIST])
# An arm hides the clothes this near to its bones in the picture, as a share of the trunk's length.
_ARM_RADIUS = 0.17
# The hand extends a forearm by this share of its length.
_HAND_SHARE = 0.6
_FEWEST_SPOTS = 4
_TRUNK_SPOTS = np.array(
    [
        np.outer([down, 1 - down], [side, 1 - side]).ravel()
        for down in np.linspace(0.35, 0.75, 5)
        for side in (0.3, 0.5, 0.7)
    ]
)
_THIGH_SPOTS = np.array([[1 - along, along] for along in np.linspace(0.1, 0.5, 7)])


def clothes_colours(picture: Array, pixels: Array, legs: Array = _BOTH_LEGS) -> Array:
    """The logarithm of the top's and the thighs' RGB, (2, 3). NaN where an arm is in the way.

    `legs` says whether to use the left and the right one.
    """
    colours = np.full((2, 3), np.nan)
    for row, spots in enumerate((_TRUNK_SPOTS @ pixels[TRUNK], _THIGH_SPOTS @ pixels[_THIGHS[legs]])):
        if len(clear := _clear_of_arms(spots.reshape(-1, 2), pixels)) >= _FEWEST_SPOTS:
            colours[row] = np.log(np.median(colours_at(picture, clear), axis=0) + _DARKEST_LEVEL)
    return colours


def clothes_difference(new: Array, known: Array) -> float:
    """How far `new` samples typically are from the nearest `known` one. Both are (samples, 2, 3).

    It is 1 for the difference that makes another person, and 0 where the pictures do not tell.
    """
    apart = new[:, None] - known
    apart = length(apart - (1 - _BRIGHTNESS_WEIGHT) * apart.mean(axis=-1, keepdims=True))
    nearest = np.where(np.isnan(apart), np.inf, apart).min(axis=1)  # (samples, top and thighs)
    typical = np.median(nearest, axis=0)
    return float(typical[np.isfinite(typical)].max(initial=0) / _OTHER_COLOUR)


def colours_at(picture: Array, spots: Array) -> Array:
    """The picture's RGB at (n, 2) spots, or at its nearest edge."""
    x, y = spots.astype(int).T
    return picture[y.clip(0, picture.shape[0] - 1), x.clip(0, picture.shape[1] - 1)]


def _clear_of_arms(spots: Array, pixels: Array) -> Array:
    """The (n, 2) spots that no arm or hand lies over."""
    starts = pixels[PARENTS[_ARM_BONES]]
    bones = (pixels[_ARM_BONES] - starts) * np.array([1, 1, 1 + _HAND_SHARE, 1 + _HAND_SHARE])[:, None]
    offsets = spots[:, None] - starts
    along = ((offsets * bones).sum(axis=-1) / np.maximum((bones**2).sum(axis=-1), 1)).clip(0, 1)
    trunk_px = length(pixels[TRUNK[:2]].mean(axis=0) - pixels[TRUNK[2:]].mean(axis=0))
    return spots[length(offsets - along[..., None] * bones).min(axis=1) > _ARM_RADIUS * trunk_px]
