import contextlib
import time

import pygame
import pytest

from kiosk.voice.synthesis import Synthesiser
from kiosk.voice.voice import Voice

CUE = "Bring your shoulders back over your hips."


@pytest.fixture
def voice(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    with contextlib.closing(Synthesiser(tmp_path)) as synthesiser:
        synthesiser.render(CUE)
    with contextlib.closing(Voice(tmp_path)) as voice:
        yield voice


def speaks(voice):
    voice.update()
    return pygame.mixer.Channel(0).get_busy()


def test_a_cue_that_no_longer_stands_is_not_spoken(voice):
    voice.say(CUE)
    voice.unsay(CUE)
    assert not speaks(voice)
    voice.say(CUE)
    voice.unsay("Another cue.")
    assert speaks(voice)


def test_stale_speech_is_dropped(voice, monkeypatch):
    voice.say(CUE)
    later = time.monotonic() + 60
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert not speaks(voice) and not voice.is_waiting
