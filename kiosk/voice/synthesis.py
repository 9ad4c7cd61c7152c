"""Renders phrases to cached WAV files, in a spawned process that is restarted when it hangs."""

import hashlib
import multiprocessing
import os
import re
import signal
import threading
import wave
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from kiosk.errors import KioskError
from kiosk.system.atomic_write import atomic_replace
from kiosk.voice.engines import Engine

_TIMEOUT_S = 15.0
# Rendering ahead must not slow the tracker or the screen.
_NICENESS = 10


def pronounceable(text: str) -> str:
    """Turn Roman numerals into digits. The engines do not read "Warrior II" as a teacher would."""
    return re.sub(r"(?<=[a-z] )I{1,3}(?=[,.:]|$)", lambda numeral: str(len(numeral[0])), text)


class Synthesiser:
    """Runs an engine in its own process, and caches its output. Only one thread may render; any may close it."""

    def __init__(self, folder: Path, engine: Engine) -> None:
        self._folder, self._engine = folder, engine
        self._worker: tuple[BaseProcess, Connection] | None = None
        self._worker_lock, self._closed = threading.Lock(), False

    def path(self, text: str) -> Path:
        return self._folder / f"{hashlib.sha256(f'{self._engine.name} {text}'.encode()).hexdigest()[:24]}.wav"

    def render(self, text: str) -> Path:
        """The phrase's WAV file, rendered unless it is cached. A dead or hung process is replaced once."""
        path = self.path(text)
        if not path.is_file():
            with atomic_replace(path) as partial:
                if not (self._try_render(text, partial) or self._try_render(text, partial)):
                    raise KioskError(f"The speech engine does not answer. {self._engine.remedy}")
        return path

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        with self._worker_lock:
            worker, self._worker = self._worker, None
            if worker:
                worker[0].kill()
                worker[0].join()

    def _connection(self) -> Connection:
        with self._worker_lock:
            if self._closed:
                raise EOFError
            if self._worker is None:
                # Read by new processes only. Piper's working memory then goes back to the system after each phrase.
                os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", "1000000")
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs, self._engine), name="speech", daemon=True)
                process.start()
                theirs.close()
                self._worker = process, ours
            return self._worker[1]

    def _try_render(self, text: str, path: Path) -> bool:
        try:
            connection = self._connection()
            connection.send((pronounceable(text), str(path)))
            if connection.poll(_TIMEOUT_S):
                if complaint := connection.recv():
                    self._stop()
                    raise KioskError(complaint)
                with wave.open(str(path)) as sound:
                    if sound.getnframes():
                        return True
        except (OSError, EOFError, wave.Error):
            pass
        self._stop()
        return False


def _serve(connection: Connection, engine: Engine) -> None:
    """The speech process's loop. It renders each phrase and replies with None, or with an error message."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(_NICENESS)
    null = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):  # the engines print as they work
        os.dup2(null, stream)
    try:
        speak = engine.start()
    except Exception:  # each engine and driver fails in its own way
        connection.recv()
        connection.send(f"The speech engine could not start. {engine.remedy}")
        return
    while True:
        speak(*connection.recv())
        connection.send(None)
