import contextlib
import time

import pygame
import pytest

from kiosk.voice.engines import Pyttsx3
from kiosk.voice.synthesis import Synthesiser
from kiosk.voice.voice import Voice

CUE = "Bring your shoulders back over your hips."


@pytest.fixture
def voice(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    with contextlib.closing(Synthesiser(tmp_path, Pyttsx3())) as synthesiser:
        synthesiser.render(CUE)
    with contextlib.closing(Voice(Synthesiser(tmp_path, Pyttsx3()))) as voice:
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
    assert not speaks(voice) and not voice.is_busy


def test_muting_and_hushing_stop_speech(voice):
    voice.muted = True
    voice.say(CUE)
    assert not speaks(voice)
    voice.muted = False
    voice.say(CUE)
    assert speaks(voice)
    voice.hush()
    assert not speaks(voice)


def test_a_cached_phrase_that_a_power_cut_emptied_is_rendered_again(voice, tmp_path):
    Synthesiser(tmp_path, Pyttsx3()).path(CUE).write_bytes(b"")
    voice.recite([CUE])
    assert any(speaks(voice) or time.sleep(0.05) for _ in range(600))
