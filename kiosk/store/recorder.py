"""Uses the database on a thread of its own, so that a slow, full or locked one never stops the coaching."""

import contextlib
import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store.database import DatabaseTrouble, open_database

_Answer = TypeVar("_Answer")
# Someone at the screen may be waiting behind a write, so it gives up soon and is tried again later.
_LOCK_WAIT_S = 2.0
_TRIES_AT_CLOSE = 5


class Recorder:
    def __init__(self, path: Path) -> None:
        self.trouble: str | None = None
        self._path = path
        self._unsaved: deque[Callable[[Database], object]] = deque()
        self._thread, self._open = ThreadPoolExecutor(1, "recorder"), contextlib.ExitStack()
        self._db: Database | None = None
        self._saving: Future[None] | None = None

    def keep(self, write: Callable[[Database], object]) -> None:
        """Writes are made in order. One that fails waits in memory for `retry`."""
        self._unsaved.append(write)
        if self._saving is None or self._saving.running() or self._saving.done():
            self._saving = self._thread.submit(self._save)

    def retry(self) -> None:
        if self._unsaved and (self._saving is None or self._saving.done()):
            self._saving = self._thread.submit(self._save)

    def ask(self, job: Callable[[Database], _Answer]) -> Future[_Answer]:
        """Tried once. The result may be a `KioskError`."""
        return self._thread.submit(self._run, job)

    def after(self, job: Callable[[], _Answer]) -> Future[_Answer]:
        """Slow work that needs what has been asked for, but not the database."""
        return self._thread.submit(job)

    def close(self) -> None:
        for _ in range(_TRIES_AT_CLOSE):
            self._thread.submit(self._save).result()
        self._thread.submit(self._open.close).result()
        self._thread.shutdown()
        if self._unsaved:
            raise KioskError(f"The last {len(self._unsaved)} records could not be saved. {self.trouble}")

    def _save(self) -> None:
        trouble = None
        while self._unsaved:
            try:
                self._run(self._unsaved[0])
            except KioskError as error:
                trouble = str(error)
                break
            except Exception as error:  # a fault of this one write, which must not hold up the rest for ever
                trouble = f"{self._path}: a record could not be saved ({error!r}). Please report this."
            self._unsaved.popleft()
        self.trouble = trouble

    def _run(self, job: Callable[[Database], _Answer]) -> _Answer:
        self._db = self._db or self._open.enter_context(open_database(self._path, _LOCK_WAIT_S))
        try:
            return job(self._db)
        except sqlite3.IntegrityError:
            raise
        except sqlite3.Error as error:
            raise DatabaseTrouble.of(self._path, error) from error
