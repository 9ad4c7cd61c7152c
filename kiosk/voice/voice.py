"""Speaks and chimes through `pygame.mixer`. It never waits, and without sound it only says why."""

import time
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pygame

from kiosk.errors import KioskError
from kiosk.native_log import native_log_muted
from kiosk.voice.rehearsal import Rehearsal
from kiosk.voice.synthesis import Synthesiser

# A phrase that cannot start within this long no longer describes what the member is doing.
_STALE_S = 6.0
_RATE_HZ = 22050
_BUFFER_SAMPLES = 512
_CHIME_HZ = (659.3, 880.0)
_SPEECH, _CHIME = 0, 1


def open_mixer() -> None:
    try:
        with native_log_muted():
            pygame.mixer.init(_RATE_HZ, -16, 1, _BUFFER_SAMPLES, allowedchanges=0)
    except pygame.error as error:
        raise KioskError("No audio device was found. Connect a speaker.") from error


class _Phrase(NamedTuple):
    text: str
    stale_at: float


class Voice:
    def __init__(self, synthesiser: Synthesiser) -> None:
        self.muted = False
        self._synthesiser, self._rehearsal = synthesiser, Rehearsal(synthesiser)
        self._waiting: deque[_Phrase] = deque()
        self._no_speaker: str | None = None
        try:
            open_mixer()
        except KioskError as error:
            self._no_speaker = str(error)

    @property
    def trouble(self) -> str | None:
        cause = self._no_speaker or self._rehearsal.trouble
        return cause and f"{cause} Carrying on with captions only."

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting) or (not self._no_speaker and pygame.mixer.Channel(_SPEECH).get_busy())

    def prepare(self, texts: Iterable[str]) -> None:
        """Render phrases that may soon be wanted."""
        if not self._no_speaker:
            self._rehearsal.want([*(phrase.text for phrase in self._waiting), *texts])

    def say(self, text: str, first: bool = False) -> None:
        """After what is being said and, unless `first`, after what is waiting."""
        if not (self.muted or self._no_speaker):
            self._waiting.insert(0 if first else len(self._waiting), _Phrase(text, time.monotonic() + _STALE_S))
            if not self._synthesiser.path(text).is_file():
                self.prepare([])

    def recite(self, texts: Iterable[str]) -> None:
        """One after another, however long that takes, in place of anything else."""
        self.hush()
        if not self._no_speaker:
            self._waiting += [_Phrase(text, float("inf")) for text in texts]
            self.prepare([])

    def unsay(self, text: str) -> None:
        """Drop `text`, if it has not begun."""
        self._waiting = deque(phrase for phrase in self._waiting if phrase.text != text)

    def hush(self) -> None:
        self._waiting.clear()
        if not self._no_speaker:
            pygame.mixer.Channel(_SPEECH).stop()

    def chime(self) -> None:
        if not (self.muted or self._no_speaker):
            seconds = np.arange(_RATE_HZ // 4) / _RATE_HZ
            envelope = np.minimum(seconds * 200, 1) * np.exp(-16 * seconds)
            notes = np.concatenate([np.sin(2 * np.pi * pitch * seconds) * envelope for pitch in _CHIME_HZ])
            pygame.mixer.Channel(_CHIME).play(pygame.mixer.Sound(buffer=(notes * 9000).astype(np.int16).tobytes()))

    def update(self) -> None:
        """Call this every frame."""
        while self._waiting and time.monotonic() > self._waiting[0].stale_at:
            self._waiting.popleft()
        if not self._waiting or pygame.mixer.Channel(_SPEECH).get_busy():
            return
        path = self._synthesiser.path(self._waiting[0].text)
        if path.is_file():
            try:
                pygame.mixer.Channel(_SPEECH).play(pygame.mixer.Sound(path))
                self._waiting.popleft()
            except (OSError, pygame.error):  # a power cut can leave the file empty
                path.unlink(missing_ok=True)
                self.prepare([])

    def close(self) -> None:
        self._rehearsal.close()
        pygame.mixer.quit()
