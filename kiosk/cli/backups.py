"""`backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.shared import COMMAND_LINE, database_path, open_db
from kiosk.errors import KioskError


def backup(
    context: typer.Context,
    folder: Annotated[str | None, typer.Option(metavar="FOLDER", help="Where backups go, from now on.")] = None,
    keep_days: Annotated[str | None, typer.Option(metavar="N", help="How long each is kept, from now on.")] = None,
    forget: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="A folder whose earlier backups are gone for good.")
    ] = None,
) -> None:
    """Make and check a backup now, and let old ones expire. The kiosk does this daily by itself."""
    from kiosk.cli.progress import working
    from kiosk.store.backups import back_up
    from kiosk.store.erasure import erasures, purge
    from kiosk.store.settings import choose_backups, forget_folder

    if not database_path(context).exists():
        raise KioskError(f"{database_path(context)}: there is no database here to back up. Name it with --db.")
    with open_db(context) as db, working("Backing up"):
        choose_backups(db, str(Path(folder).resolve()) if folder else folder, keep_days)
        if forget:
            forget_folder(db, forget.resolve())
        print(f"Made and checked {back_up(db)}")
        if erasures(db):
            purge(db)


def restore(
    context: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE", help="The backup to put back.")]
) -> None:
    """Put a backup in place of the database, which is set aside. Erased members stay erased."""
    from kiosk.cli.progress import working
    from kiosk.store import restoring

    with working("Restoring"):
        for line in restoring.restore(database_path(context), file, COMMAND_LINE):
            print(line)
