"""The speech engines, behind one interface: pyttsx3, and Piper's natural voice where it is installed."""

import hashlib
import json
import os
import threading
import wave
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from kiosk.errors import KioskError
from kiosk.locations import models_folder
from kiosk.system.onnx_runtime import open_session

_WORDS_A_MINUTE = 155
_PIPER_LENGTH_SCALE = 1.1  # above 1, the voice is slower
_PIPER_REPOSITORY = "rhasspy/piper-voices"
_PIPER_MODEL = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
_PIPER_SHA256 = "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"

Speak = Callable[[str, str], None]


class Engine(Protocol):
    @property
    def name(self) -> str:
        """The engine and its settings. It is part of the cache key, so it must change whenever the sound would."""

    @property
    def remedy(self) -> str: ...

    def start(self) -> Speak:
        """Load the engine, in the speech process. Returns a function that writes a text to a WAV file."""


@dataclass(frozen=True)
class Pyttsx3:
    name = f"pyttsx3 at {_WORDS_A_MINUTE} words a minute"
    remedy = "Install espeak-ng (`sudo apt install espeak-ng`)."

    def start(self) -> Speak:
        import pyttsx3

        engine, finished = pyttsx3.init(), threading.Event()
        engine.setProperty("rate", _WORDS_A_MINUTE)
        engine.connect("finished-utterance", lambda **_: finished.set())

        def speak(text: str, path: str) -> None:
            finished.clear()
            engine.save_to_file(text, path)
            engine.runAndWait()
            finished.wait()

        return speak


@dataclass(frozen=True)
class Piper:
    model: Path
    name = f"Piper {Path(_PIPER_MODEL).stem}, {_PIPER_LENGTH_SCALE} times slower"

    @property
    def remedy(self) -> str:
        return f"Delete {self.model} to fetch it again, or set YOGA_KIOSK_VOICE=pyttsx3."

    def start(self) -> Speak:
        session = open_session(self.model, low_memory=True)
        from piper import PiperConfig, PiperVoice, SynthesisConfig  # only now that ONNX Runtime's telemetry is off

        config = PiperConfig.from_dict(json.loads(Path(f"{self.model}.json").read_bytes()))
        voice = PiperVoice(session, config)

        def speak(text: str, path: str) -> None:
            with wave.open(path, "wb") as sound:
                voice.synthesize_wav(text, sound, SynthesisConfig(length_scale=_PIPER_LENGTH_SCALE))

        return speak


def chosen_engine() -> Engine:
    """The engine that YOGA_KIOSK_VOICE names, or else Piper if it is installed, or else pyttsx3.

    Piper's voice is downloaded the first time.
    """
    installed = find_spec("piper") is not None
    choice = os.environ.get("YOGA_KIOSK_VOICE", "").strip().lower() or ("piper" if installed else "pyttsx3")
    if choice == "pyttsx3":
        return Pyttsx3()
    if choice != "piper":
        raise KioskError(f"YOGA_KIOSK_VOICE is {choice!r}. It can be piper or pyttsx3.")
    if not installed:
        raise KioskError("Piper is not installed. Run `make voice`, or install yoga-kiosk with its `voice` extra.")
    model = models_folder() / "piper" / _PIPER_MODEL
    if not (model.is_file() and Path(f"{model}.json").is_file()):
        _fetch_voice(model)
    return Piper(model)


def _fetch_voice(model: Path) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    try:
        for name in (_PIPER_MODEL, f"{_PIPER_MODEL}.json"):
            hf_hub_download(_PIPER_REPOSITORY, name, local_dir=models_folder() / "piper")
        if hashlib.sha256(model.read_bytes()).hexdigest() != _PIPER_SHA256:
            model.unlink()
            raise OSError("it failed its checksum")
    except Exception as error:  # the hub's client passes on its HTTP library's errors
        raise KioskError(
            f"Piper's voice could not be downloaded ({str(error).splitlines()[0]}). Connect to the internet once, "
            f"or copy {models_folder() / 'piper'} from another kiosk."
        ) from error
