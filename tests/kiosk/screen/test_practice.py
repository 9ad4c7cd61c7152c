from dataclasses import replace

import numpy as np
import pygame
import pytest

from kiosk.capture.frame import Frame
from kiosk.coach.events import Cue, Fixed, Hold
from kiosk.coach.moment import Moment
from kiosk.screen.practice import PracticeScreen
from kiosk.screen.theme import NOTICE, forget_fonts
from kiosk.starters import starter_template
from poses.families import Family
from poses.skeleton import Joint

CUE = Cue(3, "knee-caves", "Guide your front knee out.", 25, 0, 10, (Joint.LEFT_KNEE, Joint.LEFT_ANKLE))


@pytest.fixture
def moment(posed):
    pygame.font.init()
    body = posed("warrior-2")
    hold = Hold(0, 4, Family.STANDING, "warrior-2", "left", 71, 1, (CUE,))
    frame = Frame(4, np.full((720, 1280, 3), 90, dtype=np.uint8))
    yield Moment(
        frame, body, body.joints[:, :2] * [300, -300] + [640, 650], hold, starter_template("warrior-2"), CUE, ()
    )
    forget_fonts()


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (1080, 1920)])
def test_the_left_leg_is_lit_on_the_left_as_in_a_mirror(moment, size):
    screen, surface = PracticeScreen(), pygame.Surface(size)
    screen.show(moment)
    screen.draw(surface, [])
    pixels = pygame.surfarray.array3d(surface)
    xs, ys = np.nonzero((pixels == 90).all(axis=-1))
    picture = pixels[xs.min() : xs.max(), ys.min() : ys.max()]
    lit_xs, _ = np.nonzero((picture == NOTICE).all(axis=-1))
    assert len(lit_xs) > 200 and lit_xs.max() < len(picture) / 2


def test_the_caption_follows_the_coaching(moment):
    screen = PracticeScreen()

    def caption(**changes):
        screen.show(replace(moment, **changes))
        return screen.caption[0]

    assert caption() == CUE.text
    screen.hear(Fixed(4, CUE))
    assert caption(cue=None) == "That's it. Well done."
    assert caption(cue=None, frame=Frame(9), hold=replace(moment.hold, pose=None)).startswith("I'm not sure")
    assert caption(cue=None, frame=Frame(9), skeleton=None) == "Step onto the mat."
    assert caption(frame=Frame(9, trouble="The camera has stopped.")) == "The camera has stopped."
