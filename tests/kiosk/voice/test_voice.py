import contextlib
import time

import pygame
import pytest

from kiosk.errors import KioskError
from kiosk.voice.engines import Pyttsx3
from kiosk.voice.render_queue import RenderQueue
from kiosk.voice.speaker import Speaker
from kiosk.voice.synthesis import Synthesiser
from kiosk.voice.voice import Voice

CUE = "Bring your shoulders back over your hips."


@pytest.fixture
def voice(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    with contextlib.closing(Synthesiser(tmp_path, Pyttsx3())) as synthesiser:
        synthesiser.render(CUE)
    with contextlib.closing(
        Voice(RenderQueue(Synthesiser(tmp_path, Pyttsx3())), Speaker(), lambda: time.monotonic())
    ) as voice:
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


def test_a_mixer_that_failed_at_login_is_opened_once_there_is_sound(voice, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    voice.speaker.choose(None)
    voice.say(CUE)
    voice.update()
    assert "No audio device" in voice.trouble
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    later = time.monotonic() + 6
    monkeypatch.setattr(time, "monotonic", lambda: later)
    voice.update()
    voice.say(CUE)
    assert speaks(voice) and voice.trouble is None


def test_the_volume_is_applied_and_a_missing_output_gives_way_to_the_systems(voice):
    voice.speaker.choose("Unplugged television")
    voice.speaker.volume_percent = 50
    voice.say(CUE)
    assert speaks(voice) and pygame.mixer.Channel(0).get_sound().get_volume() == 0.25
    with pytest.raises(KioskError, match="Unplugged television is not connected"):
        voice.speaker.describe()
    voice.speaker.choose(voice.speaker.outputs[0])
    assert voice.speaker.outputs[0] in voice.speaker.describe()
