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
        self._vital: list[str] = []
        self.way_out = ""  # of a pose that the member may be in, until it has been said whole

    @property
    def is_quiet(self) -> bool:
        return self.current is None and not self._waiting

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def add(self, *texts: str) -> None:
        self._waiting += sentences(*texts)

    def insist(self, text: str) -> None:
        """It is put off by whatever cuts in, but never dropped."""
        self._vital += sentences(text)
        self.add(text)

    def flush(self, now_s: float) -> list[Notice]:
        """All that is waiting, at once, because there will be no more ticks."""
        texts, self._waiting = [text for text in self._waiting if text not in self._vital], deque()
        return [Notice(now_s, text, speaking_s(text), urgent=not number) for number, text in enumerate(texts)]

    def cut_in(self, *texts: str) -> None:
        """In place of what is being said and what is waiting. Nobody is led on before they have been talked out."""
        if self.way_out not in texts:
            texts = self.way_out, *texts
        self.current, self._waiting, self._urgent = None, deque([*sentences(*texts), *self._vital]), True

    def tick(self, now_s: float) -> list[Notice]:
        if self.current and now_s < self.current.time_s + self.current.seconds:
            return []
        if self.current and self.current.text in self._vital:
            self._vital.remove(self.current.text)
        if self.current and [self.current.text] == sentences(self.way_out)[-1:]:
            self.way_out = ""
        self.current = None
        if not self._waiting:
            return []
        text = self._waiting.popleft()
        self.current, self._urgent = Notice(now_s, text, speaking_s(text), self._urgent), False
        return [self.current]
