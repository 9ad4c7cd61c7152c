"""Queues the coach's messages. With no clock and no voice of its own, it reckons each sentence's time by its length."""

from collections import deque
from typing import NamedTuple

from kiosk.coach.events import Notice
from kiosk.coach.sentence_names import Line
from kiosk.coach.what_to_say import Message, Purpose, sentences

# Slow enough for either voice to finish in the time allowed.
_SECONDS_A_LETTER = 0.075
# Added to each sentence, to leave time to read the caption and to move.
_SECONDS_A_SENTENCE = 1.0


def speaking_s(text: str) -> float:
    return _SECONDS_A_SENTENCE + _SECONDS_A_LETTER * len(text)


class _Sentence(NamedTuple):
    text: str
    purpose: Purpose
    is_last: bool  # of its message


def _split(*messages: Message | Line | None) -> list[_Sentence]:
    split = []
    for each in filter(None, messages):
        message = Message(each) if isinstance(each, Line) else each
        texts = sentences(message.text)
        split += [_Sentence(text, message.purpose, number == len(texts)) for number, text in enumerate(texts, 1)]
    return split


def _notice(sentence: _Sentence, now_s: float, urgent: bool) -> Notice:
    return Notice(now_s, sentence.text, speaking_s(sentence.text), urgent)


class SpeechQueue:
    def __init__(self) -> None:
        self.current: Notice | None = None
        self.way_out: Message | None = None  # of a pose that the member may be in, until it has been said whole
        self._sentences: deque[_Sentence] = deque()  # the first is the current one, if there is one
        self._was_cut = False

    @property
    def is_quiet(self) -> bool:
        return not self._sentences

    @property
    def is_on_its_last(self) -> bool:
        """Whether nothing is waiting behind what is being said."""
        return len(self._sentences) <= bool(self.current)

    def is_saying(self, purpose: Purpose) -> bool:
        return self.current is not None and self._sentences[0].purpose is purpose

    def add(self, *messages: Message | Line | None) -> None:
        self._sentences += _split(*messages)

    def cut_in(self, *messages: Message | Line | None) -> None:
        """Replace what is being said and what is waiting.

        An unfinished way out is said first, so that nobody is led on while still in a pose. Warnings are kept.
        """
        new = _split(*messages)
        if not any(sentence.purpose is Purpose.WAY_OUT for sentence in new):
            new = _split(self.way_out) + new
        warnings = [sentence for sentence in self._sentences if sentence.purpose is Purpose.WARNING]
        self.current, self._sentences, self._was_cut = None, deque(new + warnings), True

    def tick(self, now_s: float) -> list[Notice]:
        """Advance to `now_s`, and return the sentence that begins now, if one does."""
        if self.current:
            if now_s < self.current.time_s + self.current.seconds:
                return []
            self.current, said = None, self._sentences.popleft()
            if said.purpose is Purpose.WAY_OUT and said.is_last:
                self.way_out = None
        if not self._sentences:
            return []
        self.current, self._was_cut = _notice(self._sentences[0], now_s, self._was_cut), False
        return [self.current]

    def flush(self, now_s: float) -> list[Notice]:
        """Return all the waiting sentences at once, warnings aside, because there will be no more ticks."""
        left, self._sentences = [each for each in self._sentences if each.purpose is not Purpose.WARNING], deque()
        return [_notice(sentence, now_s, urgent=not number) for number, sentence in enumerate(left)]
