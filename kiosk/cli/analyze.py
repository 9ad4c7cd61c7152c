"""`analyze` and `track`: files in, results out, and nothing stored."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.options_and_output import AsJson, Mirrored, database_path, print_holds, print_json
from kiosk.cli.progress_bar import progress_bar
from kiosk.errors import KioskError

if TYPE_CHECKING:
    from kiosk.capture.frame import Source
    from poses.template import Template

Files = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE...",
        help="Photos, videos, a depth camera's recordings, folders of colour and depth, or Body Tracking .json files.",
    ),
]


def analyze(
    context: typer.Context,
    files: Files,
    pose: Annotated[str | None, typer.Option(metavar="SLUG", help="The pose that is being attempted.")] = None,
    as_json: AsJson = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page with a timeline and figures.")
    ] = None,
    mirrored: Mirrored = False,
) -> None:
    """Recognise and grade the holds in files."""
    from kiosk.coach.events import Notice
    from kiosk.models.loading import load_all
    from kiosk.pipeline import events, make_namer, observe
    from kiosk.staff.analysis_report import Analysis, require_replaceable, write_report
    from poses.results import Hold

    templates, pose = _templates(context), pose and pose.strip().lower()
    if pose is not None and pose not in templates:
        raise KioskError(f"There is no published pose called {pose!r}. `yoga-kiosk poses list` shows them all.")
    if report:
        require_replaceable(report)
    load_all()
    namer, analyses, failed = make_namer(list(templates.values()), pose), [], False
    with progress_bar("Analysing", len(files)) as advance:
        for number, name in enumerate(files):
            analysis, notes = Analysis(name), []
            try:
                with _open_with_progress(name, mirrored, number, advance) as source:
                    observations = observe(source)
                    for event in events(analysis.watch(observations) if report else observations, namer):
                        if isinstance(event, Hold):
                            analysis.add(event)
                        elif isinstance(event, Notice):
                            notes.append({"time": round(event.time_s, 1), "text": event.text})
            except KioskError as failure:
                analysis.error, failed = str(failure), True
                print(failure, file=sys.stderr)
            if as_json:
                holds = [hold.as_json() for hold in analysis.holds]
                print_json({"file": name, "error": analysis.error, "holds": holds, "notes": notes})
            elif analysis.holds or not analysis.error:
                print(name if analysis.holds else f"{name}\n  no hold found")
                print_holds(analysis.holds)
                for note in notes:
                    print(f"  at {note['time']} s: {note['text']}")
            analyses += [analysis] if report else []
    if report:
        write_report(report, analyses, templates)
    raise typer.Exit(int(failed))


def track(files: Files, mirrored: Mirrored = False) -> None:
    """Print every frame's skeleton as JSON Lines, in metres with y up."""
    from kiosk.models.loading import load_all
    from kiosk.pipeline import skeletons
    from poses.body.skeleton import JOINT_NAMES

    load_all()
    failed = False
    with progress_bar("Tracking", len(files)) as advance:
        for number, name in enumerate(files):
            try:
                with _open_with_progress(name, mirrored, number, advance) as source:
                    for frame, tracked in skeletons(source):
                        row: dict[str, object] = {"file": name, "time": round(frame.time_s, 3), "joints": None}
                        if body := tracked and tracked.skeleton:
                            hidden = [joint for joint, seen in zip(JOINT_NAMES, body.seen, strict=True) if not seen]
                            row |= {"joints": body.by_name(), "hidden": hidden, "depth": body.has_depth}
                            row["details"] = body.details and body.details.by_name()
                        print_json(row)
            except KioskError as error:
                failed = True
                print(error, file=sys.stderr)
    raise typer.Exit(int(failed))


@contextlib.contextmanager
def _open_with_progress(name: str, mirrored: bool, number: int, advance: Callable[[float], None]) -> Iterator["Source"]:
    """Open a file as a source that advances the progress bar as it is read."""
    from kiosk.capture.paced_source import PacedSource
    from kiosk.capture.sources import open_file

    try:
        with contextlib.closing(open_file(Path(name), mirrored)) as source:
            yield PacedSource(source, paced=False, reached=lambda share: advance(number + share))
    except MemoryError as error:
        raise KioskError(f"{name}: there is not enough memory to read it. Save a smaller copy.") from error


def _templates(context: typer.Context) -> dict[str, "Template"]:
    """The published templates or, where there has never been a database, the starters."""
    from kiosk.store.files import backups_found_without
    from kiosk.store.library import Library

    path = database_path(context)
    if not (context.obj or path.exists() or backups_found_without(path)):
        return Library.shipped().templates
    library, trouble = Library.read_or_salvage(path)
    if trouble:
        print(f"{trouble} Grading against the poses that could be found.", file=sys.stderr)
    return library.templates
