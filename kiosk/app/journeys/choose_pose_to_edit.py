"""An instructor picks a pose to work on, or names a new one."""

from functools import partial

from kiosk.app.context import AppContext
from kiosk.app.journeys.edit_pose import PoseEditor, Versions
from kiosk.screen.canvas import Button
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.text_entry import Keyboard
from kiosk.store.accounts import Account
from kiosk.store.store import Store
from poses.families import Family
from poses.side_slots import LONGEST_NAME
from poses.template import Pose, Template, slug_for


class PoseChooser:
    def __init__(self, context: AppContext, account: Account) -> None:
        self._context, self._account = context, account
        self._latest: dict[str, Template] = {}

    def poses(self, about: str = "Pick one to record, adjust or try.") -> None:
        def read(store: Store) -> list[Versions]:
            templates, self._latest = store.templates, store.templates.latest()
            published, newer = templates.published(), templates.newer_starters()
            return [
                Versions(latest, published.get(slug), templates.version(slug, newer[slug]) if slug in newer else None)
                for slug, latest in self._latest.items()
            ]

        def show(poses: list[Versions]) -> None:
            options = [
                Option(each.pose.name, partial(self._open, each.pose, versions), versions.status, figure=each.joints)
                for versions in poses
                if (each := versions.latest)
            ]
            options.sort(key=lambda option: option.label.casefold())
            buttons = [Button("Sign out", self._context.home), Button("New pose", self._ask_name, "main")]
            self._context.go(Choice("Poses", about, lambda: options, None, lambda: buttons, shape=(4, 3), size=38))

        self._context.ask(read, show)

    def _open(self, pose: Pose, versions: Versions | None = None) -> None:
        PoseEditor(self._context, self._account.name, pose, self._latest, versions or Versions(), self.poses).begin()

    def _ask_name(self) -> None:
        def named(name: str) -> None:
            if not name:
                self._context.complain("Type its name first.")
            elif any(each.pose.name.casefold() == name.casefold() for each in self._latest.values()):
                self._context.complain("There is already a pose of that name. Go back and pick it, or choose another.")
            else:
                self._ask_family(name)

        self._context.go(
            Keyboard("What is the pose called?", "Members see and hear this name.", named, self.poses, LONGEST_NAME)
        )

    def _ask_family(self, name: str) -> None:
        options = [Option(each.replace("-", " ").capitalize(), partial(self._ask_sides, name, each)) for each in Family]
        self._context.go(Choice("Which family is it in?", name, lambda: options, self._ask_name, shape=(4, 2)))

    def _ask_sides(self, name: str, family: Family) -> None:
        pose = partial(Pose, slug=slug_for(name, self._latest), name=name, family=family)
        options = [
            Option("Once", lambda: self._open(pose()), "It is the same on both sides."),
            Option(
                "On each side",
                lambda: self._open(pose(two_sided=True)),
                "You lead with your left leg, or turn to your left.",
            ),
        ]
        about = "The countdown starts once you are on the mat."
        self._context.go(
            Choice("How is it done?", about, lambda: options, partial(self._ask_family, name), shape=(2, 1))
        )
