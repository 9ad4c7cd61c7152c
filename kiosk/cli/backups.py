"""The `backup` and `restore` commands."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.options_and_output import COMMAND_LINE, Yes, database_path, open_records
from kiosk.cli.progress_bar import progress_bar
from kiosk.errors import KioskError


def backup(
    context: typer.Context,
    folder: Annotated[str | None, typer.Option(metavar="FOLDER", help="Where backups go, from now on.")] = None,
    keep_days: Annotated[str | None, typer.Option(metavar="N", help="How long each is kept, from now on.")] = None,
    forget: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="A folder whose earlier backups are gone for good.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Make and check a backup now, and let old ones expire. The kiosk does this daily by itself."""
    from kiosk.store.backups import BackupPlan
    from kiosk.store.database import require_not_lost

    if not database_path(context).exists():
        require_not_lost(database_path(context))
        raise KioskError(f"{database_path(context)}: there is no database here to back up. Name it with --db.")
    with open_records(context) as store:
        plan = BackupPlan.typed(store.backups.settings(), str(Path(folder).resolve()) if folder else folder, keep_days)
        if (warning := plan.warning(store.backups.settings())) and not yes:
            if not sys.stdin.isatty():
                raise KioskError(f"{warning} Nothing was changed. To go ahead, add --yes.")
            typer.confirm(f"{warning} Go ahead?", abort=True)
        if forget:
            store.backups.forget_folder(forget.resolve())
        with progress_bar("Backing up"):
            print(f"Made and checked {store.backups.make(plan)}")
            if store.erasures.all():
                store.erasures.purge()


def restore(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="The backup. For a lost or damaged database, the newest by default."),
    ] = None,
    start_empty: Annotated[
        bool, typer.Option("--start-empty", help="Begin with no records, in place of a lost or damaged database.")
    ] = False,
) -> None:
    """Put a backup in place of the database, which is set aside. Erased members stay erased."""
    from kiosk.store import restoring

    if file and start_empty:
        raise KioskError("Name a backup or use --start-empty, not both.")
    path = database_path(context)
    with progress_bar("Restoring"):
        lines = (
            restoring.start_empty(path, COMMAND_LINE) if start_empty else restoring.restore(path, file, COMMAND_LINE)
        )
        for line in lines:
            print(line)
