"""Saves a session's holds on a thread of its own, so that a slow, full or locked database never stops the coaching."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kiosk.coach.events import Hold
from kiosk.errors import KioskError
from kiosk.store.database import open_database
from kiosk.store.history import Session, save_hold


class Recorder:
    def __init__(self, path: Path) -> None:
        self.trouble: str | None = None
        self._path, self._session = path, Session()
        self._waiting: list[Hold] = []
        self._writer = ThreadPoolExecutor(1, "recorder")

    def save(self, hold: Hold) -> None:
        self._writer.submit(self._write, hold)

    def close(self) -> None:
        self._writer.shutdown()
        if self._waiting:
            self._write()
        if self._waiting:
            raise KioskError(f"{len(self._waiting)} of the session's holds could not be saved. {self.trouble}")

    def _write(self, *holds: Hold) -> None:
        """A hold that cannot be saved waits for the next try."""
        self._waiting += holds
        try:
            with open_database(self._path) as db:
                while self._waiting:
                    save_hold(db, self._session, self._waiting[0])
                    del self._waiting[0]
            self.trouble = None
        except KioskError as error:
            self.trouble = str(error)
