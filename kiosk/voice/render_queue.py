"""Renders phrases on a thread: first what is wanted now, and then what may be wanted soon."""

import threading
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from kiosk.errors import KioskError
from kiosk.voice.synthesis import Synthesiser

_RETRY_S = 30.0


class RenderQueue:
    def __init__(self, synthesiser: Synthesiser) -> None:
        self.trouble: str | None = None
        self._synthesiser, self._wanted = synthesiser, deque[str]()
        self._changed, self._closed = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._render, name="voice", daemon=True)
        self._thread.start()

    def rendered(self, text: str) -> Path | None:
        """The phrase's WAV file, if it is ready."""
        path = self._synthesiser.path(text)
        return path if path.is_file() else None

    def want(self, texts: Iterable[str]) -> None:
        """Queue `texts` for rendering, ahead of those already queued."""
        with self._changed:
            self._wanted = deque(dict.fromkeys([*texts, *self._wanted]))
            self._changed.notify()

    def close(self) -> None:
        self._closed.set()
        self.want([])
        self._synthesiser.close()
        self._thread.join()

    def _render(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._closed.is_set())
                if self._closed.is_set():
                    return
                text = self._wanted.popleft()
            try:
                self._synthesiser.render(text)
                self.trouble = None
            except (KioskError, OSError) as error:
                if not self._closed.is_set():
                    self.trouble = (
                        str(error) if isinstance(error, KioskError) else f"Speech could not be saved ({error})."
                    )
                # A missing engine fails every phrase, so the rest wait a while, or until one is needed.
                with self._changed:
                    self._changed.wait(0 if self._closed.is_set() else _RETRY_S)
