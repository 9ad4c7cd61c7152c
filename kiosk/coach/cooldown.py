"""Keeps something from being said or done again too soon."""


class Cooldown:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._last_s = seconds, float("-inf")

    def restart(self, now_s: float) -> None:
        self._last_s = now_s

    def allows(self, now_s: float) -> bool:
        """Whether the wait is over. If so, a new one starts."""
        if is_over := now_s - self._last_s >= self._seconds:
            self._last_s = now_s
        return is_over
