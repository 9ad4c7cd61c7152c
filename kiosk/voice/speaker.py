"""Plays sound through `pygame.mixer`, and reopens it when it failed or the PC's outputs have changed."""

import contextlib
from pathlib import Path

import numpy as np
import pygame
from pygame._sdl2.audio import get_audio_device_names

from kiosk.errors import KioskError
from kiosk.system.native_log import native_log_muted

_RATE_HZ = 22050
_BUFFER_SAMPLES = 512
_CHIME_HZ = (659.3, 880.0)
_SPEECH_CHANNEL = 0
_CHIME_CHANNEL = 1  # its own, so that a chime does not cut speech off
NO_SPEAKER = "No audio device was found. Connect a speaker."


class Speaker:
    def __init__(self, output: str | None = None, volume_percent: int = 100) -> None:
        """Open `output`, or the system's default while that one is missing."""
        self.volume_percent, self._chosen = volume_percent, output
        self.outputs: list[str] = []  # the PC's outputs when the mixer was last opened
        self.is_open = False
        self._open()

    @property
    def is_speaking(self) -> bool:
        return self.is_open and pygame.mixer.Channel(_SPEECH_CHANNEL).get_busy()

    def describe(self) -> str:
        """Say where the sound goes, or raise a `KioskError` if that is not where it should."""
        if not self.is_open:
            raise KioskError(NO_SPEAKER)
        if self._chosen not in (None, *self.outputs):
            raise KioskError(f"{self._chosen} is not connected. Connect it, or choose another output under Set-up.")
        return f"Sound goes to {self._chosen or 'the output that the system chooses'}."

    def choose(self, output: str | None) -> None:
        self._chosen = output
        self._open()

    def reopen_if_needed(self) -> None:
        if not self.is_open or get_audio_device_names() != self.outputs:
            self._open()

    def speak(self, wav: Path) -> None:
        self._play(_SPEECH_CHANNEL, pygame.mixer.Sound(wav))

    def stop_speaking(self) -> None:
        if self.is_open:
            pygame.mixer.Channel(_SPEECH_CHANNEL).stop()

    def chime(self) -> None:
        if self.is_open:
            seconds = np.arange(_RATE_HZ // 4) / _RATE_HZ
            envelope = np.minimum(seconds * 200, 1) * np.exp(-16 * seconds)
            notes = np.concatenate([np.sin(2 * np.pi * pitch * seconds) * envelope for pitch in _CHIME_HZ])
            self._play(_CHIME_CHANNEL, pygame.mixer.Sound(buffer=(notes * 9000).astype(np.int16).tobytes()))

    def close(self) -> None:
        pygame.mixer.quit()
        self.is_open = False

    def _play(self, channel: int, sound: pygame.mixer.Sound) -> None:
        sound.set_volume((self.volume_percent / 100) ** 2)  # squared, so that each step sounds about as large
        pygame.mixer.Channel(channel).play(sound)

    def _open(self) -> None:
        """Open the chosen output. The default is opened first, since only an open mixer can list outputs."""
        self.outputs = get_audio_device_names() if self._try_open(None) else []
        if self._chosen in self.outputs and not self._try_open(self._chosen):
            self._try_open(None)

    def _try_open(self, output: str | None) -> bool:
        self.close()
        with contextlib.suppress(pygame.error), native_log_muted():
            pygame.mixer.init(_RATE_HZ, -16, 1, _BUFFER_SAMPLES, output, allowedchanges=0)
            self.is_open = True
        return self.is_open
