"""A member of staff chooses their name and gives their kiosk PIN."""

from collections.abc import Callable, Sequence
from functools import partial

from kiosk.app.context import AppContext
from kiosk.app.journeys.choose_pose_to_edit import PoseChooser
from kiosk.app.journeys.member_sign_in import pin_pad
from kiosk.app.journeys.pin_again import WRONG_PIN, PinAgain
from kiosk.app.still_signed_in import STAFF_AT_SCREEN_S, IdentityWatch
from kiosk.screen.pages.choice import Choice, Option
from kiosk.store.accounts import Account


def sign_in_staff(
    context: AppContext, title: str, accounts: Sequence[Account], then: Callable[[Account], object]
) -> None:
    def ask_pin(account: Account) -> None:
        def check(pin: str) -> None:
            context.ask(
                lambda store: store.accounts.pin_is_right(account, pin),
                lambda right: then(account) if right else context.complain(WRONG_PIN),
            )

        pin_pad(context, "Your PIN", account.name, check)

    options = [Option(account.name, partial(ask_pin, account)) for account in accounts if account.pin_hash]
    about = (
        "Choose your name." if options else "Nobody has a kiosk PIN yet. Set yours on the staff pages, under Settings."
    )
    context.go(Choice(title, about, lambda: options, context.home, shape=(3, 4), size=46))


def sign_in_instructor(context: AppContext) -> None:
    def signed_in(account: Account) -> None:
        # Bodies are not compared, since someone else may show a pose for the instructor.
        identity_watch = IdentityWatch(STAFF_AT_SCREEN_S, compares_bodies=False)
        context.guard = PinAgain(context, identity_watch, lambda store, pin: store.accounts.pin_is_right(account, pin))
        PoseChooser(context, account).poses()

    context.ask(
        lambda store: store.accounts.all(), lambda accounts: sign_in_staff(context, "Instructors", accounts, signed_in)
    )
