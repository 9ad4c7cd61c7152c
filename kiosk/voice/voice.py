"""Speaks phrases one after another. It never blocks, and without sound it only reports the cause."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

import pygame

from kiosk.voice.render_queue import RenderQueue
from kiosk.voice.speaker import NO_SPEAKER, Speaker

# A phrase that cannot start within this long no longer describes what the member is doing.
_STALE_S = 6.0
# The sound server may come up after the kiosk does, and a speaker may be plugged in at any time.
_CHECK_SPEAKER_EVERY_S = 5.0


class _Phrase(NamedTuple):
    text: str
    stale_at: float


class Voice:
    def __init__(self, renderer: RenderQueue, speaker: Speaker, clock: Callable[[], float] = time.monotonic) -> None:
        self.muted, self.speaker = False, speaker
        self._renderer, self._clock, self._checked_at = renderer, clock, clock()
        self._waiting: deque[_Phrase] = deque()

    @property
    def engine_trouble(self) -> str | None:
        return self._renderer.trouble

    @property
    def trouble(self) -> str | None:
        cause = self.engine_trouble if self.speaker.is_open else NO_SPEAKER
        return cause and f"{cause} Carrying on with captions only."

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting) or self.speaker.is_speaking

    def prepare(self, texts: Iterable[str]) -> None:
        """Render phrases that may soon be wanted."""
        self._renderer.want([*(phrase.text for phrase in self._waiting), *texts])

    def say(self, text: str, first: bool = False) -> None:
        """Speak after what is being said and, unless `first`, after what is waiting."""
        if self.speaker.is_open and not self.muted:
            self._waiting.insert(0 if first else len(self._waiting), _Phrase(text, self._clock() + _STALE_S))
            if not self._renderer.rendered(text):
                self.prepare([])

    def recite(self, texts: Iterable[str]) -> None:
        """Speak `texts` in order, in place of anything else. They never go stale, and are spoken even when muted."""
        self.hush()
        if self.speaker.is_open:
            self._waiting += [_Phrase(text, float("inf")) for text in texts]
            self.prepare([])

    def unsay(self, text: str) -> None:
        """Drop `text`, if it has not begun."""
        self._waiting = deque(phrase for phrase in self._waiting if phrase.text != text)

    def hush(self) -> None:
        """Cut off what is being said, and drop what is waiting."""
        self._waiting.clear()
        self.speaker.stop_speaking()

    def chime(self) -> None:
        if not self.muted:
            self.speaker.chime()

    def update(self) -> None:
        """Start the next phrase, if it is time. Call this every frame."""
        if self.speaker.is_speaking:
            return
        if self._clock() - self._checked_at >= _CHECK_SPEAKER_EVERY_S:
            self._checked_at = self._clock()
            self.speaker.reopen_if_needed()
        while self._waiting and (self._clock() > self._waiting[0].stale_at or not self.speaker.is_open):
            self._waiting.popleft()
        if self._waiting and (path := self._renderer.rendered(self._waiting[0].text)):
            try:
                self.speaker.speak(path)
                self._waiting.popleft()
            except (OSError, pygame.error):  # a failing disk can leave the file empty
                path.unlink(missing_ok=True)
                self.prepare([])

    def close(self) -> None:
        self._renderer.close()
        self.speaker.close()
