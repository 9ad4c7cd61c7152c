import numpy as np
import pytest

from kiosk.content.assets import stances
from kiosk.drawing.portrait import portrait
from poses.body.posing import pose_body
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import Joint

SIZE = (300, 260)


def drawn(slug, **options):
    shape = stances()[slug].pictured
    return portrait(pose_body(shape, AVERAGE_BODY).joints(AVERAGE_BODY), SIZE, props=shape.props, **options)


def is_chair(rgba):
    """Wood is redder than it is blue, and the mannequin is not."""
    return (rgba[..., 0] > rgba[..., 2]) & (rgba[..., 3] > 0)


@pytest.mark.parametrize(("turn_rad", "hidden"), [(0, False), (np.pi, True)])
def test_a_chair_back_hides_a_sitter_only_from_behind(turn_rad, hidden):
    picture = drawn("easy-twist", turn_rad=turn_rad)
    x, y = picture.pixels[Joint.MID_SPINE].round().astype(int)
    assert is_chair(picture.rgba[y - 3, x]) == hidden


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_chair_fits_in_the_picture_on_the_side_of_the_hand_that_holds_it(mirrored):
    picture = drawn("tree", mirrored=mirrored)
    alpha, columns = picture.rgba[..., 3], np.nonzero(is_chair(picture.rgba))[1]
    assert not alpha[[0, -1]].any() and not alpha[:, [0, -1]].any()
    pelvis, hand = picture.pixels[[Joint.PELVIS, Joint.LEFT_WRIST], 0]
    assert (columns.mean() - hand) * (hand - pelvis) > 0
