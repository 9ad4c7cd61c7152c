"""`analyze` and `track`: files in, results out, and nothing stored."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.shared import AsJson, database_path, open_templates, print_holds, print_json
from kiosk.errors import KioskError

if TYPE_CHECKING:
    from kiosk.coach.events import Hold

Files = Annotated[
    list[str], typer.Argument(metavar="FILE...", help="Photos, videos, Kinect .mkv or Body Tracking .json files.")
]


def analyze(
    context: typer.Context,
    files: Files,
    pose: Annotated[str | None, typer.Option(metavar="SLUG", help="The pose that is being attempted.")] = None,
    as_json: AsJson = False,
) -> None:
    """Recognise and grade the holds in files."""
    from kiosk.capture.sources import open_file
    from kiosk.networks import blazepose
    from kiosk.pipeline import holds, make_namer
    from kiosk.starters import starter_templates

    if context.obj or database_path(context).exists():
        with open_templates(database_path(context)) as store:
            templates = list(store.published().values())
    else:
        templates = starter_templates()
    pose = pose and pose.strip().lower()
    if pose is not None and pose not in [template.pose.slug for template in templates]:
        raise KioskError(f"There is no published pose called {pose!r}. `yoga-kiosk poses list` shows them all.")
    blazepose()  # here, so that a failed download is reported once
    namer, failed = make_namer(templates, pose), False
    for name in files:
        found: list[Hold] = []
        error = None
        try:
            with contextlib.closing(open_file(Path(name))) as source:
                found.extend(holds(source, namer))
        except KioskError as failure:
            error, failed = str(failure), True
            print(error, file=sys.stderr)
        if as_json:
            print_json({"file": name, "error": error, "holds": [hold.as_json() for hold in found]})
        elif found or not error:
            print(name if found else f"{name}\n  no hold found")
            print_holds(found)
    raise typer.Exit(int(failed))


def track(files: Files) -> None:
    """Print every frame's skeleton as JSON Lines, in metres with y up."""
    from kiosk.capture.sources import open_file
    from kiosk.networks import blazepose
    from kiosk.tracking import tracker
    from poses.skeleton import JOINT_NAMES

    blazepose()  # here, so that a failed download is reported once
    failed = False
    for name in files:
        try:
            with contextlib.closing(open_file(Path(name))) as source:
                for frame, tracked in tracker.track(source):
                    row: dict[str, object] = {"file": name, "time": round(frame.time_s, 3), "joints": None}
                    if tracked:
                        hidden = [
                            joint for joint, seen in zip(JOINT_NAMES, tracked.skeleton.seen, strict=True) if not seen
                        ]
                        row |= {
                            "joints": tracked.skeleton.by_name(),
                            "hidden": hidden,
                            "depth": tracked.skeleton.has_depth,
                        }
                    print_json(row)
        except KioskError as error:
            failed = True
            print(error, file=sys.stderr)
    raise typer.Exit(int(failed))
