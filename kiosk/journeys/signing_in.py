"""A member's number, PIN and consent."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kiosk.journeys.desk import Desk
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.entry import Keypad, PinPad
from kiosk.store.members import Member, Members
from kiosk.store.names import LONGEST_NUMBER
from kiosk.store.secrets import PIN_DIGITS

WRONG_PIN = "That PIN is not right. Try again."


def pin_pad(desk: Desk, title: str, about: str, done: Callable[[str], object], message: str = "") -> None:
    desk.go(PinPad(title, about, done, desk.home, PIN_DIGITS[1]), message)


def ask_consent(desk: Desk, member: Member, then: Callable[[Member], object]) -> None:
    def answer(given: bool) -> None:
        if given == member.consented:
            then(member)
            return
        changed = replace(member, consented=given, cautions=None)
        desk.ask(lambda db: Members(db).set_consent(member, given), lambda _: then(changed))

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
    desk.go(Choice("May we keep your history?", about, lambda: options, desk.home, shape=(1, 2), size=60))


class SigningIn:
    def __init__(self, desk: Desk, then: Callable[[Member], object]) -> None:
        self._desk, self._then = desk, then

    def begin(self, scanned: str = "") -> None:
        desk, about = self._desk, "Scan your card, or type the number."
        if scanned:
            self._ask_pin(scanned)
        else:
            desk.go(Keypad("Your member number", about, self._ask_pin, desk.home, LONGEST_NUMBER))

    def _ask_pin(self, number: str) -> None:
        """Every number gets the same page and the same refusal, so that nothing is learnt without the PIN."""

        def checked(member: Member | None) -> None:
            if member is None:
                self._desk.complain("That number and PIN do not match. Try again, or go back and check the number.")
            else:
                (self._choose_pin if member.has_start_code else self._signed_in)(member)

        about = "First time, or forgotten it? Ask the staff for a start code, and type that."
        pin_pad(
            self._desk,
            "Your PIN",
            about,
            lambda pin: self._desk.ask(lambda db: Members(db).sign_in(number, pin), checked),
        )

    def _choose_pin(self, member: Member, message: str = "") -> None:
        def first(pin: str) -> None:
            if pin.isascii() and pin.isdigit() and len(pin) >= PIN_DIGITS[0]:
                pin_pad(self._desk, "The same PIN again", "", partial(second, pin))
            else:
                self._desk.complain(about)

        def second(pin: str, again: str) -> None:
            if pin == again:
                self._desk.ask(lambda db: Members(db).set_pin(member, pin), lambda _: self._signed_in(member))
            else:
                self._choose_pin(member, "The two did not match. Choose your PIN again.")

        about = "Use {} to {} digits. It keeps your history private.".format(*PIN_DIGITS)
        pin_pad(self._desk, "Choose a PIN", about, first, message)

    def _signed_in(self, member: Member) -> None:
        if member.consented:
            self._then(member)
        else:
            ask_consent(self._desk, member, self._then)
