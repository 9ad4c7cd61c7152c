"""Hears the real `Voice`, through a stand-in speaker that takes time over each phrase and can be cut off."""

from kiosk.voice.voice import Voice

_SECONDS_A_LETTER = 0.065


class Ear:
    """It is the voice's renderer and its speaker. A phrase's "file" is its text."""

    trouble, is_open, volume_percent, outputs = None, True, 100, ("Headphones", "Television")

    def __init__(self):
        self.now_s, self._ends_s, self.output = 0.0, 0.0, None
        self.heard, self.cut_off, self.prepared = [], [], set()  # `heard` has every phrase that was begun
        self.voice = Voice(self, self, lambda: self.now_s)

    @property
    def is_speaking(self):
        return self.now_s < self._ends_s

    def rendered(self, text):
        return text

    def want(self, texts):
        self.prepared.update(texts)

    def speak(self, text):
        self._speaking, self._ends_s = text, self.now_s + _SECONDS_A_LETTER * len(text)
        self.heard.append(text)

    def stop_speaking(self):
        self.cut_off += [self._speaking] if self.is_speaking else []
        self._ends_s = self.now_s

    def chime(self):
        self.heard.append("(chime)")

    def choose(self, output):
        self.output = output

    def describe(self):
        return "It is a stand-in."

    def reopen_if_needed(self):
        pass
