"""Looks after the database while the kiosk or the staff pages are up: a daily backup, and unfinished erasures."""

import sys
import threading
from pathlib import Path

from kiosk.errors import KioskError
from kiosk.store.store import Store, open_store

# The first check waits until start-up is over.
_FIRST_CHECK_S = 60.0
# A failed backup or an unfinished erasure is tried again this often.
_CHECK_EVERY_S = 900.0
_CLOSING_S = 5.0


def maintain(store: Store) -> None:
    """Finish erasures and make the day's backup. A purge that cannot finish does not hold up the backup."""
    backups, erasures = store.backups, store.erasures
    backups.update_note()
    try:
        # Daily too, for a disk that was swapped for another and has come back.
        if erasures.is_purge_due() or (backups.is_due() and erasures.all()):
            erasures.purge()
    finally:
        if backups.is_due():
            backups.make_daily()
    if trouble := backups.trouble():
        raise KioskError(trouble)


class Maintenance:
    def __init__(self, database: Path) -> None:
        self._database, self._closed = database, threading.Event()
        self._thread = threading.Thread(target=self._keep_checking, name="maintenance", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Stop the thread.

        A long job under way is cut off with the program, which is safe, and done again next time.
        """
        self._closed.set()
        self._thread.join(_CLOSING_S)

    def _keep_checking(self) -> None:
        wait_s = _FIRST_CHECK_S
        while not self._closed.wait(wait_s):
            wait_s = _CHECK_EVERY_S
            try:
                with open_store(self._database) as store:
                    maintain(store)
            except (KioskError, OSError) as error:
                print(error, file=sys.stderr)
