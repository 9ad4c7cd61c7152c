"""`yoga-kiosk`. Commands import what they need when they run, so that `--help` and `history` answer at once."""

import errno
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli import (
    analyze,
    backups,
    doctor,
    evaluate,
    flows,
    history,
    members,
    pose_edits,
    poses,
    run,
    simulate,
    staff,
    train,
)
from kiosk.errors import KioskError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    run.demo,
    run.run,
    analyze.analyze,
    analyze.track,
    history.history,
    staff.serve,
    backups.backup,
    backups.restore,
    doctor.doctor,
    train.train,
    evaluate.evaluate,
):
    app.command()(command)
poses.app.command()(pose_edits.edit)
poses.app.command("export")(pose_edits.export_pack)
poses.app.command("import")(pose_edits.import_pack)
app.add_typer(poses.app, name="poses")
app.add_typer(flows.app, name="flows")
app.add_typer(members.app, name="members")
app.add_typer(staff.app, name="staff")
app.add_typer(simulate.app, name="simulate")


@app.callback()
def options(
    context: typer.Context,
    db: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The database, in place of the one in the data folder.")
    ] = None,
) -> None:
    """A yoga coach for a gym's wall."""
    context.obj = db


def main() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are tiny, and idle threads spin
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # or training crawls while anything else has a core
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # or each back end complains of a missing webcam
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except KioskError as error:
        sys.exit(str(error))
    except OSError as error:
        remedy = "Free some space" if error.errno == errno.ENOSPC else "Check the path and its permissions"
        sys.exit(f"{error.filename or 'A file'}: {error.strerror or error}. {remedy}.")
