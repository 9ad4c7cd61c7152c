import contextlib
import multiprocessing
import os
import signal
import wave
from importlib.util import find_spec

import numpy as np
import pytest

from kiosk.coach.speech_queue import speaking_s
from kiosk.errors import KioskError
from kiosk.voice.engines import Pyttsx3, chosen_engine
from kiosk.voice.synthesis import Synthesiser, pronounceable


@pytest.fixture
def synthesiser(tmp_path):
    with contextlib.closing(Synthesiser(tmp_path / "speech", Pyttsx3())) as synthesiser:
        yield synthesiser


def samples(path):
    with wave.open(str(path)) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), np.int16)


def test_each_phrase_becomes_its_own_sound_even_after_the_engine_is_killed(synthesiser):
    short = samples(synthesiser.render("Tree."))
    [engine] = (child for child in multiprocessing.active_children() if child.name == "speech")
    engine.kill()
    long, again = (samples(synthesiser.render(text)) for text in ("Bring your shoulders back over your hips.", "Boat."))
    assert min(short.std(), long.std(), again.std()) > 500
    assert len(long) > 2 * max(len(short), len(again))


def test_the_warriors_are_numbered_aloud():
    said = [
        pronounceable(text) for text in ("Warrior I.", "Warrior III, left side.", "Step back, I can't see your feet.")
    ]
    assert said == ["Warrior 1.", "Warrior 3, left side.", "Step back, I can't see your feet."]


def test_a_missing_engine_is_explained(synthesiser, tmp_path, monkeypatch):
    (tmp_path / "pyttsx3.py").write_text("def init():\n    raise RuntimeError('no eSpeak')\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(KioskError, match="Install espeak-ng"):
        synthesiser.render("Tree.")


def test_a_stuck_engine_is_replaced(synthesiser, monkeypatch):
    synthesiser.render("Tree.")
    [stuck] = (child for child in multiprocessing.active_children() if child.name == "speech")
    os.kill(stuck.pid, signal.SIGSTOP)
    monkeypatch.setattr("kiosk.voice.synthesis._TIMEOUT_S", 4)
    assert samples(synthesiser.render("Boat.")).std() > 500 and not stuck.is_alive()


@pytest.mark.parametrize("name", ["pyttsx3", "piper"])
def test_either_voice_finishes_a_sentence_in_the_time_that_it_is_given(name, tmp_path, monkeypatch):
    if name == "piper" and not find_spec("piper"):
        pytest.skip("needs `make voice`")
    monkeypatch.setenv("YOGA_KIOSK_VOICE", name)
    with contextlib.closing(Synthesiser(tmp_path, chosen_engine())) as synthesiser:
        for text in ("Five.", "Warrior II, left side.", "Stand tall, feet under your hips, arms by your sides."):
            sound = samples(synthesiser.render(text))
            assert sound.std() > 500 and 0.2 < len(sound) / 22050 < speaking_s(text)
