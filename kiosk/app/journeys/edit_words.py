"""An instructor writes, and hears, what a flow says about a pose."""

from collections.abc import Callable
from functools import partial

from kiosk.app.context import AppContext
from kiosk.coach import what_to_say
from kiosk.screen.canvas import Button
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.page import Action
from kiosk.screen.pages.text_entry import Keyboard
from poses.classes.planning import steps_for
from poses.side_slots import LONGEST_SENTENCE, fill_sides
from poses.template import Template

_FIELDS = {
    "enter": "Way in",
    "leave": "Way out",
    "enter_easier": "Easier way in",
    "leave_easier": "Easier way out, if it differs",
    "easier": "Cue for the easier form",
}


def choose_words(context: AppContext, draft: Callable[[], Template], change: Callable[..., bool], back: Action) -> None:
    pose, again = draft().pose, partial(choose_words, context, draft, change, back)

    def edit(field: str) -> None:
        def done(words: str) -> None:
            if change(**{field: words}):
                again()

        about = "Write it for the left side. Left and right swap on the other." if pose.two_sided else ""
        context.go(Keyboard(_FIELDS[field], about, done, again, LONGEST_SENTENCE, fill_sides(getattr(pose, field))))

    def hear() -> None:
        said = [
            message.text
            for step in steps_for(pose, 0)
            for message in (
                what_to_say.title(pose, step.side),
                *what_to_say.instructions(step),
                what_to_say.way_out(step),
            )
            if message
        ]
        context.voice.recite(what_to_say.sentences(*said))

    options = [
        Option(label, partial(edit, field), fill_sides(getattr(pose, field)) or "None yet. Touch to write it.")
        for field, label in _FIELDS.items()
    ]
    buttons = [Button("Hear both sides" if pose.two_sided else "Hear it", hear)]
    context.go(Choice("Words", "A flow speaks these.", lambda: options, back, lambda: buttons, shape=(2, 3), size=44))
