"""An instructor signs in, and picks or creates a pose."""

from functools import partial

from sqlite_utils import Database

from kiosk.journeys.desk import Desk
from kiosk.journeys.drafting import Drafting
from kiosk.journeys.signing_in import WRONG_PIN, pin_pad
from kiosk.screen.canvas import Button
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.entry import Keyboard
from kiosk.store.accounts import Account, Accounts
from kiosk.store.templates import Templates
from poses.families import Family
from poses.template import LONGEST_NAME, Pose, Template, slug_for


def sign_in_instructor(desk: Desk) -> None:
    def choose(accounts: list[Account]) -> None:
        options = [Option(account.name, partial(ask_pin, account)) for account in accounts if account.pin_hash]
        about = (
            "Choose your name."
            if options
            else "Nobody has a kiosk PIN yet. Set yours on the staff pages, under Settings."
        )
        desk.go(Choice("Instructors", about, lambda: options, desk.home, shape=(3, 4), size=46))

    def ask_pin(account: Account) -> None:
        def check(pin: str) -> None:
            desk.ask(
                lambda db: Accounts(db).pin_is_right(account, pin),
                lambda right: Instructing(desk, account).poses() if right else desk.complain(WRONG_PIN),
            )

        pin_pad(desk, "Your PIN", account.name, check)

    desk.ask(lambda db: Accounts(db).all(), choose)


class Instructing:
    def __init__(self, desk: Desk, account: Account) -> None:
        self._desk, self._account = desk, account
        self._newest: dict[str, Template] = {}
        self._published: dict[str, Template] = {}

    def poses(self, about: str = "Pick one to record, adjust or try.") -> None:
        def read(db: Database) -> tuple[dict[str, Template], dict[str, Template]]:
            store = Templates(db)
            return store.latest(), store.published()

        def show(read: tuple[dict[str, Template], dict[str, Template]]) -> None:
            self._newest, self._published = read
            options = []
            for each in sorted(self._newest.values(), key=lambda template: template.pose.name.casefold()):
                is_live = each.says_the_same_as(self._published.get(each.pose.slug))
                note = "Draft" if not is_live else "Not yet approved" if each.starter else "Published"
                options.append(Option(each.pose.name, partial(self._open, each.pose), note, figure=each.joints))
            buttons = [Button("Sign out", self._desk.home), Button("New pose", self._ask_name, "main")]
            self._desk.go(Choice("Poses", about, lambda: options, None, lambda: buttons, shape=(4, 3), size=38))

        self._desk.ask(read, show)

    def _open(self, pose: Pose) -> None:
        Drafting(self._desk, self._account.name, pose, self._newest, self._published.get(pose.slug), self.poses).begin()

    def _ask_name(self) -> None:
        def named(name: str) -> None:
            if not name:
                self._desk.complain("Type its name first.")
            elif any(each.pose.name.casefold() == name.casefold() for each in self._newest.values()):
                self._desk.complain("There is already a pose of that name. Go back and pick it, or choose another.")
            else:
                self._ask_family(name)

        self._desk.go(
            Keyboard("What is the pose called?", "Members see and hear this name.", named, self.poses, LONGEST_NAME)
        )

    def _ask_family(self, name: str) -> None:
        options = [Option(each.replace("-", " ").capitalize(), partial(self._ask_sides, name, each)) for each in Family]
        self._desk.go(Choice("Which family is it in?", name, lambda: options, self._ask_name, shape=(4, 2)))

    def _ask_sides(self, name: str, family: Family) -> None:
        pose = partial(Pose, slug=slug_for(name, self._newest), name=name, family=family)
        options = [
            Option("Once", lambda: self._open(pose()), "It is the same on both sides."),
            Option(
                "On each side",
                lambda: self._open(pose(two_sided=True)),
                "You lead with your left leg, or turn to your left.",
            ),
        ]
        about = "The countdown starts once you are on the mat."
        self._desk.go(Choice("How is it done?", about, lambda: options, partial(self._ask_family, name), shape=(2, 1)))
