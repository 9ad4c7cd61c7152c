import contextlib
import multiprocessing
import wave

import numpy as np
import pytest

from kiosk.errors import KioskError
from kiosk.voice.synthesis import Synthesiser


@pytest.fixture
def synthesiser(tmp_path):
    with contextlib.closing(Synthesiser(tmp_path / "speech")) as synthesiser:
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


def test_a_missing_engine_is_explained(synthesiser, tmp_path, monkeypatch):
    (tmp_path / "pyttsx3.py").write_text("def init():\n    raise RuntimeError('no eSpeak')\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(KioskError, match="Install espeak-ng"):
        synthesiser.render("Tree.")
