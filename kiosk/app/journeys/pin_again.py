"""Asks whoever signed in for their PIN again: after an absence, and before anything private is changed."""

from collections.abc import Callable

from kiosk.app.context import AppContext, Guard
from kiosk.app.still_signed_in import Identity, IdentityWatch
from kiosk.coach.observation import Observation
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.page import Action, Page
from kiosk.screen.pages.text_entry import PinPad
from kiosk.store.passwords import PIN_DIGITS
from kiosk.store.store import Store

WRONG_PIN = "That PIN is not right. Try again."


class PinAgain(Guard):
    """Covers the current page with a request for the PIN. The right PIN brings the page back."""

    def __init__(
        self, context: AppContext, identity_watch: IdentityWatch, is_right: Callable[[Store, str], object] | None
    ) -> None:
        """`is_right` checks a PIN. With None, as for a guest, a touch will do."""
        self._context, self._identity_watch, self._is_right = context, identity_watch, is_right
        self._asking: Page | None = None

    def touched(self) -> None:
        self._identity_watch.touched()

    def see(self, observation: Observation) -> Observation:
        driver = self._context.driver
        self._identity_watch.see(observation, driver.whereabouts)
        if self._identity_watch.identity is not Identity.CONFIRMED:
            driver.stop_naming_member()
        return Observation(observation.frame) if self._identity_watch.identity is Identity.SOMEONE_ELSE else observation

    def protect(self) -> None:
        """Ask for the PIN if the signed-in person may have gone.

        After a mere absence, a practice goes on with no touch, since its page shows nothing personal.
        """
        context, identity = self._context, self._identity_watch.identity
        may_go_on = identity is Identity.WAS_ABSENT and context.driver.whereabouts is not None
        if identity is Identity.CONFIRMED or may_go_on or context.display.page is self._asking:
            return
        context.driver.pause()
        covered = context.display.page
        self._ask("Is it still you?", lambda: context.cover(covered), context.home)

    def before(self, action: Action, back: Action) -> None:
        """Ask for the PIN, absence or not, and then do `action`."""
        if self._is_right:
            self._ask("Your PIN again", action, back)
        else:
            action()

    def _ask(self, title: str, then: Action, back: Action) -> None:
        context, is_right = self._context, self._is_right

        def confirmed() -> None:
            self._identity_watch.confirm()
            context.on_confirmed()
            then()

        def check(pin: str) -> None:
            assert is_right
            context.ask(
                lambda store: is_right(store, pin), lambda right: confirmed() if right else context.complain(WRONG_PIN)
            )

        if is_right:
            about = "Type your PIN to carry on. If you have only just come, touch Back."
            self._asking = PinPad(title, about, check, back, PIN_DIGITS[1])
        else:
            options = [Option("I have only just come", back, main=True), Option("Yes, it's still me", confirmed)]
            self._asking = Choice(title, "Someone else may have stepped onto the mat.", lambda: options, shape=(1, 2))
        context.cover(self._asking)
