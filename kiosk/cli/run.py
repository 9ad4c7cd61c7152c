"""The `run` and `demo` commands."""

import contextlib
import os
import signal
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.options_and_output import Mirrored, SourceName, database_path
from kiosk.errors import KioskError
from kiosk.locations import ASSETS, cache_folder

if TYPE_CHECKING:
    from kiosk.store.library import Library
    from kiosk.store.members import Member
    from kiosk.voice.voice import Voice
    from poses.classes.flows import Flow

Headless = Annotated[
    bool, typer.Option("--headless", help="Start at once, and print the coaching with no window or sound.")
]
_DEMO = "Demo: a recording of a simulated member"
_DEMO_SUMMARY_S = 6.0


@dataclass(frozen=True)
class _StartOptions:
    at_once: bool
    flow: str | None = None
    member: str | None = None
    wait: bool = False
    mirrored: bool = False


def demo(context: typer.Context, headless: Headless = False) -> None:
    """Coach a short clip of a simulated member. Nothing is kept unless --db is given."""
    print(_DEMO)
    with tempfile.TemporaryDirectory() as scratch:
        database = context.obj or Path(scratch, "demo.db")
        _run(str(ASSETS / "demo.mp4"), database, _StartOptions(at_once=True), headless, windowed=True, is_demo=True)


def run(
    context: typer.Context,
    source: SourceName = None,
    flow: Annotated[str | None, typer.Option(metavar="NAME", help="Start this flow at once.")] = None,
    member: Annotated[str | None, typer.Option(metavar="NUMBER", help="Start at once as this member.")] = None,
    guest: Annotated[bool, typer.Option("--guest", help="Start a guest's free practice at once.")] = False,
    headless: Headless = False,
    windowed: Annotated[bool, typer.Option("--windowed", help="Use a window, not the whole screen.")] = False,
    wait: Annotated[
        bool, typer.Option("--wait", help="If the camera is not there, start anyway and keep trying.")
    ] = False,
    mirrored: Mirrored = False,
) -> None:
    """Run the kiosk. Ctrl-Q or Ctrl-C ends it, and so does the end of a file."""
    if guest and member is not None:
        raise KioskError("Choose --guest or --member, not both.")
    start = _StartOptions(guest or flow is not None or member is not None, flow, member, wait, mirrored)
    if _run(source, database_path(context), start, headless, windowed):
        os.execv(sys.executable, sys.orig_argv)


def _run(
    source_name: str | None, database: Path, start: _StartOptions, headless: bool, windowed: bool, is_demo: bool = False
) -> bool:
    """Run the kiosk, in a window or headless. Returns whether the program should restart."""
    from kiosk.capture.live_camera import LiveCamera
    from kiosk.capture.paced_source import PacedSource
    from kiosk.capture.sources import open_source
    from kiosk.models.download import fetch_landmarker
    from kiosk.store.maintenance import Maintenance
    from kiosk.store.worker import DatabaseWorker

    with contextlib.ExitStack() as stack:
        source = stack.enter_context(contextlib.closing(open_source(source_name, start.wait, start.mirrored)))
        fetch_landmarker()
        library, member, flow = _look_up(database, start)
        on_screen = not headless and _has_display()
        paced = PacedSource(source, paced=on_screen)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: paced.stopped.set())
        worker = stack.enter_context(contextlib.closing(DatabaseWorker(database)))
        worker.ask(lambda _: None)
        if not is_demo:
            stack.enter_context(contextlib.closing(Maintenance(database)))
        if on_screen:
            from kiosk.app.kiosk_app import KioskApp
            from kiosk.app.windowed import show
            from kiosk.screen.window import open_window

            voice = stack.enter_context(contextlib.closing(_voice()))
            stack.enter_context(open_window(full_screen=not windowed))
            camera = source if isinstance(source, LiveCamera) else None
            app = KioskApp(voice, worker, library, camera, _DEMO if is_demo else "")
            if start.at_once:
                app.start_at_once(member, flow)
            return show(app, paced, _DEMO_SUMMARY_S if is_demo else 0, may_restart=not (member or flow))
        from kiosk.app.headless import coach
        from kiosk.pipeline import coach_setup, observe

        coach(observe(paced), coach_setup(list(library.templates.values())), worker, member, flow)
        return False


def _look_up(database: Path, start: _StartOptions) -> tuple["Library", "Member | None", "Flow | None"]:
    from kiosk.store.library import Library
    from kiosk.store.store import open_store

    library, _ = Library.read_or_salvage(database)  # the worker reports any trouble, for as long as it lasts
    member, flow = None, None if start.flow is None else library.flow_called(start.flow)
    if start.member is not None:
        with open_store(database) as store:
            member = store.members.require(start.member)
    if member and not member.consented:
        print(
            f"Member {member.number} has not agreed to history under their name, so this session is kept as a "
            f"guest's. They can agree at the kiosk, or you can record it: "
            f"yoga-kiosk members set {member.number} --consent",
            file=sys.stderr,
        )
    return library, member, flow


def _has_display() -> bool:
    from kiosk.screen.window import has_display

    if not (found := has_display()):
        print("There is no display, so the coaching is printed here.", file=sys.stderr)
    return found


def _voice() -> "Voice":
    from kiosk.system.hardware_settings import HardwareSettings
    from kiosk.voice.engines import Engine, Pyttsx3, chosen_engine
    from kiosk.voice.render_queue import RenderQueue
    from kiosk.voice.speaker import Speaker
    from kiosk.voice.synthesis import Synthesiser
    from kiosk.voice.voice import Voice

    engine: Engine = Pyttsx3()
    try:
        engine = chosen_engine()
    except KioskError as error:
        print(f"{error} Carrying on with the plain voice.", file=sys.stderr)
    hardware = HardwareSettings.load()
    speaker = Speaker(hardware.sound_output, hardware.volume_percent)
    return Voice(RenderQueue(Synthesiser(cache_folder() / "speech", engine)), speaker)
