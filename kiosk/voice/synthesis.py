"""Renders phrases to WAV files with pyttsx3, in a spawned process that is restarted when it sticks."""

import hashlib
import multiprocessing
import os
import signal
import threading
import wave
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from kiosk.errors import KioskError

_WORDS_A_MINUTE = 155
_TIMEOUT_S = 15.0


class Synthesiser:
    """For one thread."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._worker: tuple[BaseProcess, Connection] | None = None

    def path(self, text: str) -> Path:
        return self._folder / f"{hashlib.sha256(f'{_WORDS_A_MINUTE} {text}'.encode()).hexdigest()[:24]}.wav"

    def render(self, text: str) -> Path:
        """From the cache, if it is there. A process that has died or stuck is replaced once."""
        path = self.path(text)
        if not path.is_file():
            self._folder.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(f".{os.getpid()}.wav")
            try:
                if not (self._ask(text, partial) or self._ask(text, partial)):
                    raise KioskError("The speech engine does not answer. Reinstall espeak-ng.")
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
        return path

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker[0].kill()
            worker[0].join()

    def _ask(self, text: str, path: Path) -> bool:
        if self._worker is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), name="speech", daemon=True)
            process.start()
            theirs.close()
            self._worker = process, ours
        connection = self._worker[1]
        try:
            connection.send((text, str(path)))
            if connection.poll(_TIMEOUT_S):
                if complaint := connection.recv():
                    raise KioskError(complaint)
                with wave.open(str(path)) as sound:
                    if sound.getnframes():
                        return True
        except (OSError, EOFError, wave.Error):
            pass
        self.close()
        return False


def _serve(connection: Connection) -> None:
    """Answers each phrase with None, or with why there can be no speech."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    null = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):  # pyttsx3 prints as it works
        os.dup2(null, stream)
    try:
        import pyttsx3

        engine = pyttsx3.init()
    except Exception:  # each of its drivers fails in its own way
        connection.recv()
        connection.send("The speech engine could not start. Install espeak-ng (`sudo apt install espeak-ng`).")
        return
    engine.setProperty("rate", _WORDS_A_MINUTE)
    finished = threading.Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    while True:
        text, path = connection.recv()
        finished.clear()
        engine.save_to_file(text, path)
        engine.runAndWait()
        finished.wait()
        connection.send(None)
