"""Makes checked backups, and lets old ones expire."""

import contextlib
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store import copies
from kiosk.store.database import file_of, now
from kiosk.store.settings import read_settings, store_filled_folders, store_settings


def back_up(db: Database) -> Path:
    """Old backups expire only once a new one is safe."""
    with copies.one_at_a_time(file_of(db)):
        settings = read_settings(db)
        path, unplugged = copies.backup_path(settings), copies.unplugged(settings)
        try:
            if settings.backup_folder in unplugged:
                raise KioskError("its disk seems unplugged; if this is a fresh one, `backup --forget` the folder")
            settings.backup_folder.mkdir(mode=0o700, exist_ok=True)
            copies.write_copy(db, path)
            oldest = datetime.now(UTC) - timedelta(days=settings.keep_days)
            expired = [old for old in copies.backups(settings) if copies.made_at(old) < oldest]
            for old in (*expired, *copies.backups(settings, copies.PARTIAL)):
                copies.remove(old)
        except (OSError, sqlite3.Error, KioskError) as error:
            cause = getattr(error, "strerror", None) or error
            trouble = f"{settings.backup_folder}: no backup could be made ({cause}). Check the disk."
            with contextlib.suppress(sqlite3.Error):
                store_settings(db, backup_trouble=trouble)
            raise KioskError(trouble) from error
        store_filled_folders(
            db, [*unplugged, *(each for each in settings.folders if copies.backups_in(each, settings))]
        )
        store_settings(db, last_backup=now(), backup_trouble="")
    return path
