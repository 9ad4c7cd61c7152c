"""A member's number, PIN and consent."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kiosk.app.context import AppContext
from kiosk.app.journeys.pin_again import PinAgain
from kiosk.app.still_signed_in import MEMBER_AT_SCREEN_S, IdentityWatch
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.text_entry import Keypad, PinPad
from kiosk.store.members import Member
from kiosk.store.passwords import PIN_DIGITS
from kiosk.system.typed_text import LONGEST_NUMBER


def guard_member(context: AppContext, member: Member, at_screen_s: float | None = MEMBER_AT_SCREEN_S) -> None:
    """From now on, ask for their PIN again whenever they may have gone."""
    context.guard = PinAgain(
        context, IdentityWatch(at_screen_s), lambda store, pin: store.members.sign_in(member.number, pin)
    )


def pin_pad(context: AppContext, title: str, about: str, done: Callable[[str], object], message: str = "") -> None:
    context.go(PinPad(title, about, done, context.home, PIN_DIGITS[1]), message)


def ask_consent(context: AppContext, member: Member, then: Callable[[Member], object]) -> None:
    def answer(given: bool) -> None:
        if given == member.consented:
            then(member)
            return
        changed = replace(member, consented=given, cautions=None)
        context.ask(lambda store: store.members.set_consent(member, given), lambda _: then(changed))

    yes = (
        "Your scores, times and cues are kept here under your name, and staff can see them. "
        "Your cautions are remembered, and shown to nobody."
    )
    no = "You practise as a guest does. Nothing new is kept under your name."
    options = [
        Option("Yes, keep my history", partial(answer, True), yes),
        Option("No, don't keep it", partial(answer, False), no),
    ]
    about = "No picture is ever stored. You can change your mind here, and staff can erase everything."
    context.go(Choice("May we keep your history?", about, lambda: options, context.home, shape=(1, 2), size=60))


class MemberSignIn:
    def __init__(self, context: AppContext, then: Callable[[Member], object]) -> None:
        self._context, self._then = context, then

    def begin(self, scanned: str = "") -> None:
        context, about = self._context, "Scan your card, or type the number."
        if scanned:
            self._ask_pin(scanned)
        else:
            context.go(Keypad("Your member number", about, self._ask_pin, context.home, LONGEST_NUMBER))

    def _ask_pin(self, number: str) -> None:
        """Ask for the PIN.

        Every number gets the same page and the same refusal, so that nothing is learnt without the PIN.
        """

        def checked(member: Member | None) -> None:
            if member is None:
                self._context.complain("That number and PIN do not match. Try again, or go back and check the number.")
            else:
                guard_member(self._context, member)
                (self._choose_pin if member.has_start_code else self._signed_in)(member)

        about = "First time, or forgotten it? Ask the staff for a start code, and type that."
        pin_pad(
            self._context,
            "Your PIN",
            about,
            lambda pin: self._context.ask(lambda store: store.members.sign_in(number, pin), checked),
        )

    def _choose_pin(self, member: Member, message: str = "") -> None:
        def first(pin: str) -> None:
            if pin.isascii() and pin.isdigit() and len(pin) >= PIN_DIGITS[0]:
                pin_pad(self._context, "The same PIN again", "", partial(second, pin))
            else:
                self._context.complain(about)

        def second(pin: str, again: str) -> None:
            if pin == again:
                self._context.ask(lambda store: store.members.set_pin(member, pin), lambda _: self._signed_in(member))
            else:
                self._choose_pin(member, "The two did not match. Choose your PIN again.")

        about = "Use {} to {} digits. It keeps your history private.".format(*PIN_DIGITS)
        pin_pad(self._context, "Choose a PIN", about, first, message)

    def _signed_in(self, member: Member) -> None:
        if member.consented:
            self._then(member)
        else:
            ask_consent(self._context, member, self._then)
