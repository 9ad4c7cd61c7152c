"""`run` and `demo`."""

import contextlib
import signal
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.shared import SourceName, database_path, describe_cue, describe_hold, open_templates
from kiosk.locations import ASSETS

if TYPE_CHECKING:
    from kiosk.coach.moment import Moment

Headless = Annotated[
    bool, typer.Option("--headless", help="Print the coaching, with no window or sound, as fast as it can.")
]
_DEMO = "Demo: a recording of a simulated member"


def demo(context: typer.Context, headless: Headless = False) -> None:
    """Coach a short clip of a simulated member. Nothing is kept unless --db is given."""
    print(_DEMO)
    with tempfile.TemporaryDirectory() as scratch:
        _coach(str(ASSETS / "demo.mp4"), context.obj or Path(scratch, "demo.db"), headless, windowed=True, badge=_DEMO)


def run(
    context: typer.Context,
    source: SourceName = "kinect",
    headless: Headless = False,
    windowed: Annotated[bool, typer.Option("--windowed", help="Use a window, not the whole screen.")] = False,
) -> None:
    """Coach a guest in free practice, and store their holds. Escape or Ctrl-C ends it."""
    _coach(source, database_path(context), headless, windowed)


def _coach(source_name: str, database: Path, headless: bool, windowed: bool, badge: str = "") -> None:
    from kiosk.capture.sources import open_source

    with contextlib.closing(open_source(source_name)) as source:
        from kiosk.networks import blazepose
        from kiosk.pipeline import make_namer
        from kiosk.session import Playing, practise
        from kiosk.store.recorder import Recorder

        blazepose()
        with open_templates(database) as templates:
            namer = make_namer(list(templates.published().values()))
        on_screen = not headless and _has_display()
        playing = Playing(source, paced=on_screen)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: playing.stopped.set())
        with contextlib.closing(Recorder(database)) as recorder:
            practice = practise(playing, namer, recorder)
            if on_screen:
                from kiosk.app import show

                show(practice, playing.stopped, recorder, full_screen=not windowed, badge=badge)
            else:
                _print_coaching(practice)


def _has_display() -> bool:
    from kiosk.screen.window import has_display

    if not (found := has_display()):
        print("There is no display, so the coaching is printed here.", file=sys.stderr)
    return found


def _print_coaching(practice: Iterator["Moment"]) -> None:
    from kiosk.coach.events import Cue, Fixed, Hold, Named, Notice

    trouble = None
    for moment in practice:
        if moment.frame.trouble not in (None, trouble):
            print(moment.frame.trouble, file=sys.stderr)
        trouble = moment.frame.trouble
        for event in moment.events:
            match event:
                case Notice():
                    line = event.text
                case Named():
                    line = event.template.pose.name + (f", {event.side} side" if event.side else "")
                case Cue():
                    line = describe_cue(event)
                case Fixed():
                    line = f"Fixed: {event.cue.check}"
                case Hold():
                    line = f"Held {describe_hold(event)}"
            print(f"{moment.frame.time_s:6.1f} s  {line}", flush=True)
