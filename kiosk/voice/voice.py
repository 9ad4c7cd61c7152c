"""Speaks and chimes through `pygame.mixer`. It never waits, and without sound it only says why."""

import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pygame

from kiosk.errors import KioskError
from kiosk.native_log import native_log_muted
from kiosk.voice.synthesis import Synthesiser

# A phrase that cannot start within this long no longer describes what the member is doing.
_STALE_S = 6.0
_RATE_HZ = 22050
_CHIME_HZ = (659.3, 880.0)


def open_mixer() -> None:
    try:
        with native_log_muted():
            pygame.mixer.init(_RATE_HZ, -16, 1, 512, allowedchanges=0)
    except pygame.error as error:
        raise KioskError("No audio device was found. Connect a speaker.") from error


class _Phrase(NamedTuple):
    text: str
    sound: Future[Path]
    stale_at: float


class Voice:
    def __init__(self, folder: Path) -> None:
        self.trouble: str | None = None
        self._synthesiser, self._renderer = Synthesiser(folder), ThreadPoolExecutor(1, "voice")
        self._next: _Phrase | None = None
        self._ahead: list[Future[Path]] = []
        try:
            open_mixer()
        except KioskError as error:
            self._fail(error)

    def prepare(self, texts: Iterable[str]) -> None:
        """Render phrases that may soon be wanted, in place of any still waiting."""
        for future in self._ahead:
            future.cancel()
        self._ahead = [] if self.trouble else [self._renderer.submit(self._synthesiser.render, text) for text in texts]

    def say(self, text: str) -> None:
        """It replaces a phrase that is still waiting."""
        if self.trouble:
            return
        future: Future[Path] = Future()
        if (path := self._synthesiser.path(text)).is_file():
            future.set_result(path)
        else:
            future = self._renderer.submit(self._synthesiser.render, text)
        self._next = _Phrase(text, future, time.monotonic() + _STALE_S)

    @property
    def is_waiting(self) -> bool:
        return self._next is not None

    def unsay(self, text: str) -> None:
        """Drop `text`, if it has not begun."""
        if self._next and self._next.text == text:
            self._next = None

    def chime(self) -> None:
        if pygame.mixer.get_init():
            seconds = np.arange(_RATE_HZ // 4) / _RATE_HZ
            envelope = np.minimum(seconds * 200, 1) * np.exp(-16 * seconds)
            notes = np.concatenate([np.sin(2 * np.pi * pitch * seconds) * envelope for pitch in _CHIME_HZ])
            pygame.mixer.Channel(1).play(pygame.mixer.Sound(buffer=(notes * 9000).astype(np.int16).tobytes()))

    def update(self) -> None:
        """Call this every frame."""
        if self._next is None or not self._next.sound.done():
            return
        try:
            path = self._next.sound.result()
            if time.monotonic() > self._next.stale_at:
                self._next = None
            elif not pygame.mixer.Channel(0).get_busy():
                self._next = None
                pygame.mixer.Channel(0).play(pygame.mixer.Sound(path))
        except (KioskError, OSError, pygame.error) as error:
            self._fail(error)

    def close(self) -> None:
        self._renderer.shutdown(cancel_futures=True)
        self._synthesiser.close()
        pygame.mixer.quit()

    def _fail(self, error: Exception) -> None:
        self.trouble, self._next = f"{error} Carrying on with captions only.", None
