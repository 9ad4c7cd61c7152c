"""The checklist of cautions."""

import math
from collections.abc import Callable, Collection
from functools import partial

from kiosk.screen.canvas import Button
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.page import Action
from kiosk.screen.theme import SMALL
from poses.cautions import Caution

_COLUMNS = 3
LABELS = {
    Caution.KNEE: "Knees",
    Caution.HIP: "Hips",
    Caution.ANKLE: "Ankles",
    Caution.BACK: "Lower back",
    Caution.NECK: "Neck",
    Caution.SHOULDER: "Shoulders",
    Caution.WRIST: "Wrists",
    Caution.PREGNANCY: "Pregnancy",
    Caution.SURGERY_OR_BIRTH: "Recent surgery or birth",
    Caution.BLOOD_PRESSURE: "Blood pressure",
    Caution.OSTEOPOROSIS: "Osteoporosis",
    Caution.GLAUCOMA: "Glaucoma",
    Caution.BALANCE: "Balance",
    Caution.NO_FLOOR: "Can't get to the floor",
}


def checklist(
    title: str,
    about: str,
    done: Callable[[frozenset[Caution]], object],
    back: Action,
    ticked: Collection[Caution] = (),
    keep: Action | None = None,
    offered: Collection[Caution] = tuple(Caution),
) -> Choice:
    """Build the page of cautions, in type too small to read across the room.

    `keep` leaves an earlier answer as it is.
    """
    chosen = set(ticked)

    def options() -> list[Option]:
        return [
            Option(label, partial(chosen.symmetric_difference_update, {caution}), ticked=caution in chosen)
            for caution, label in LABELS.items()
            if caution in offered
        ]

    def buttons() -> list[Button]:
        answer = partial(done, frozenset(chosen))
        if keep and not chosen:
            return [Button("None of these", answer), Button("Keep my last answer", keep, "main")]
        return [Button("Continue" if chosen else "None of these", answer, "main")]

    return Choice(title, about, options, back, buttons, shape=(_COLUMNS, math.ceil(len(LABELS) / _COLUMNS)), size=SMALL)
