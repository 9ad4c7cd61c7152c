"""What is waiting to be said. With no clock and no voice of its own, it reckons each sentence's time by its length."""

import re
from collections import deque

from kiosk.coach.events import Notice

# Either voice finishes inside this, and it leaves time to read the caption and to move.
_SECONDS_A_LETTER, _SECONDS_A_SENTENCE = 0.075, 1.0


def sentences(*texts: str) -> list[str]:
    return [sentence for text in texts for sentence in re.split(r"(?<=[.!?])\s+", text) if sentence]


def speaking_s(text: str) -> float:
    return _SECONDS_A_SENTENCE + _SECONDS_A_LETTER * len(text)


class Script:
    def __init__(self) -> None:
        self.current: Notice | None = None
        self._waiting: deque[str] = deque()
        self._urgent = False

    @property
    def is_quiet(self) -> bool:
        return self.current is None and not self._waiting

    @property
    def is_on_its_last(self) -> bool:
        return not self._waiting

    def add(self, *texts: str) -> None:
        self._waiting += sentences(*texts)

    def cut_in(self, *texts: str) -> None:
        """In place of what is being said and what is waiting."""
        self.current, self._waiting, self._urgent = None, deque(sentences(*texts)), True

    def tick(self, now_s: float) -> list[Notice]:
        if self.current and now_s < self.current.time_s + self.current.seconds:
            return []
        self.current = None
        if not self._waiting:
            return []
        text = self._waiting.popleft()
        self.current, self._urgent = Notice(now_s, text, speaking_s(text), self._urgent), False
        return [self.current]
