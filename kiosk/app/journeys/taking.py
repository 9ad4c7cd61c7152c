"""Joins an instructor's take to its page and to the voice."""

from collections.abc import Callable

from kiosk.app.context import AppContext, Driver
from kiosk.coach.observation import Observation
from kiosk.screen.pages.page import Action
from kiosk.screen.pages.take import TakePage
from kiosk.takes.countdown import TakeCountdown
from poses.body.skeleton import Skeleton


class Taking(Driver):
    def __init__(
        self, context: AppContext, countdown: TakeCountdown, taken: Callable[[list[Skeleton] | None], object]
    ) -> None:
        """`taken` gets None when no pose was held in time."""
        self._context, self._countdown, self._taken = context, countdown, taken

    def show(self, name: str, back: Action) -> None:
        def cancel() -> None:
            self._context.voice.hush()
            back()

        countdown = self._countdown
        self._context.go(TakePage(name, lambda: (countdown.caption, countdown.share_taken), cancel), driver=self)

    def see(self, observation: Observation) -> None:
        if self._countdown.is_over:
            return
        for notice in self._countdown.see(observation):
            self._context.voice.say(notice.text)
        if self._countdown.is_over:
            self._taken(self._countdown.take)
