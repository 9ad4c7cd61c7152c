"""An instructor writes, and hears, what a flow says about a pose."""

from collections.abc import Callable
from functools import partial

from kiosk.coach.script import sentences
from kiosk.journeys.desk import Desk
from kiosk.screen.canvas import Button
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.entry import Keyboard
from kiosk.screen.pages.page import Action
from poses.flows import steps_for
from poses.template import LONGEST_SENTENCE, Template

_FIELDS = {
    "enter": "Way in",
    "leave": "Way out",
    "enter_easier": "Easier way in",
    "leave_easier": "Easier way out, if it differs",
    "easier": "Cue for the easier form",
}


def choose_words(desk: Desk, draft: Callable[[], Template], change: Callable[..., bool], back: Action) -> None:
    pose, again = draft().pose, partial(choose_words, desk, draft, change, back)

    def edit(field: str) -> None:
        def done(words: str) -> None:
            if change(**{field: words}):
                again()

        about = "Write it for the left side. Left and right swap on the other." if pose.two_sided else ""
        desk.go(Keyboard(_FIELDS[field], about, done, again, LONGEST_SENTENCE, getattr(pose, field)))

    def hear() -> None:
        steps = steps_for(pose, 0)
        desk.voice.recite(
            sentences(*(text for step in steps for text in (f"{step.title}.", *step.instructions, step.way_out)))
        )

    options = [
        Option(label, partial(edit, field), getattr(pose, field) or "None yet. Touch to write it.")
        for field, label in _FIELDS.items()
    ]
    buttons = [Button("Hear both sides" if pose.two_sided else "Hear it", hear)]
    desk.go(Choice("Words", "A flow speaks these.", lambda: options, back, lambda: buttons, shape=(2, 3), size=44))
