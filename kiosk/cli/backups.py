"""`backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.shared import COMMAND_LINE, database_path, open_db
from kiosk.errors import KioskError


def backup(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Where backups go, from now on.")] = None,
    keep_days: Annotated[str | None, typer.Option(metavar="N", help="How long each is kept, from now on.")] = None,
) -> None:
    """Make and check a backup now, and let old ones expire. The kiosk does this daily by itself."""
    from kiosk.cli.progress import working
    from kiosk.store.backups import back_up
    from kiosk.store.erasure import is_purge_due, purge
    from kiosk.store.settings import choose_backups

    if not database_path(context).exists():
        raise KioskError(f"{database_path(context)}: there is no database here to back up. Name it with --db.")
    with open_db(context) as db, working("Backing up"):
        if folder or keep_days is not None:
            choose_backups(db, str(folder.resolve()) if folder else None, keep_days)
        print(f"Made and checked {back_up(db)}")
        if is_purge_due(db):
            purge(db)


def restore(
    context: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE", help="The backup to put back.")]
) -> None:
    """Put a backup in place of the database, which is set aside. Erased members stay erased."""
    from kiosk.cli.progress import working
    from kiosk.store import backups

    with working("Restoring"):
        aside = backups.restore(database_path(context), file, COMMAND_LINE)
    print(f"Restored {file}." + (f" The database that it replaced is now {aside}" if aside else ""))
