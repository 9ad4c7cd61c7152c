"""Looks after the database while the kiosk or the staff pages are up: a daily backup, and unfinished erasures."""

import sys
import threading
from datetime import timedelta
from pathlib import Path

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store.backups import back_up, backup_trouble
from kiosk.store.copies import note_backups
from kiosk.store.database import now, open_database
from kiosk.store.erasure import erasures, is_purge_due, purge
from kiosk.store.settings import read_settings

# The first look waits until start-up is over.
_FIRST_LOOK_S, _LOOK_EVERY_S = 60.0, 900.0
_CLOSING_S = 5.0
# A little under a day, so that a kiosk that is switched on each morning backs up each morning.
_BACKUP_EVERY = timedelta(hours=22)


def is_backup_due(db: Database) -> bool:
    settings = read_settings(db)
    return bool(settings.backup_trouble) or not now(_BACKUP_EVERY) < (settings.last_backup or "") <= now()


def look_after(db: Database) -> None:
    """Finish erasures and make the day's backup. A purge that cannot finish does not hold up the backup."""
    note_backups(db)
    try:
        # Daily too, for a disk that was swapped for another and has come back.
        if is_purge_due(db) or (is_backup_due(db) and erasures(db)):
            purge(db)
    finally:
        if is_backup_due(db):
            back_up(db)
    if trouble := backup_trouble(read_settings(db)):
        raise KioskError(trouble)


class Upkeep:
    def __init__(self, database: Path) -> None:
        self._database, self._closed = database, threading.Event()
        self._thread = threading.Thread(target=self._keep_looking, name="upkeep", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """A long job under way is cut off with the program, which is safe, and done again next time."""
        self._closed.set()
        self._thread.join(_CLOSING_S)

    def _keep_looking(self) -> None:
        wait_s = _FIRST_LOOK_S
        while not self._closed.wait(wait_s):
            wait_s = _LOOK_EVERY_S
            try:
                with open_database(self._database) as db:
                    look_after(db)
            except (KioskError, OSError) as error:
                print(error, file=sys.stderr)
