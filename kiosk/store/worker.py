"""Uses the database on a thread of its own, so that a slow, full, locked or lost one never stops the coaching."""

import contextlib
import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from kiosk.errors import KioskError, log_fault
from kiosk.store.database import DatabaseTrouble, has_content
from kiosk.store.store import Store, open_store

_Answer = TypeVar("_Answer")
# Someone at the screen may be waiting behind a write, so it gives up soon and is tried again later.
_LOCK_WAIT_S = 2.0
_TRIES_AT_CLOSE = 5
# These come from the statement, and not from the file, so trying again would not help.
_FAULTS_OF_A_JOB = (sqlite3.IntegrityError, sqlite3.InterfaceError, sqlite3.ProgrammingError, sqlite3.DataError)


class DatabaseWorker:
    """Runs database jobs in order, on one thread.

    Each job opens the file afresh, so that none goes to one that has been deleted, or replaced by a restore.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.trouble: DatabaseTrouble | None = None  # why the database cannot be used just now
        self.dropped = 0  # writes that could never work. Only staff who have seen the count reset it
        self._unsaved: deque[Callable[[Store], object]] = deque()
        self._thread = ThreadPoolExecutor(1, "database")
        self._saving: Future[None] | None = None

    @property
    def warnings(self) -> list[str]:
        """The full text of each current warning, for staff."""
        dropped = f"{self.path}: {self.dropped} records could not be saved. Please report this, with the kiosk's log."
        return [str(self.trouble)] * bool(self.trouble) + [dropped] * bool(self.dropped)

    def keep(self, write: Callable[[Store], object]) -> None:
        """Queue a write. They are made in order, and one that meets trouble waits in memory for `retry`."""
        self._unsaved.append(write)
        if self._saving is None or self._saving.running() or self._saving.done():
            self._saving = self._thread.submit(self._save)

    def retry(self) -> None:
        """Try the waiting writes again, and notice a database that has gone or come back."""
        if self._saving is None or self._saving.done():
            self._saving = self._thread.submit(self._save)

    def ask(self, job: Callable[[Store], _Answer]) -> Future[_Answer]:
        """Run a job once, with no retry. Its future may raise a `KioskError`."""
        return self._thread.submit(self._run, job)

    def after(self, job: Callable[[], _Answer]) -> Future[_Answer]:
        """Run slow work that needs no database, after the jobs that are already queued."""
        return self._thread.submit(job)

    def close(self) -> None:
        for _ in range(_TRIES_AT_CLOSE):
            if self._unsaved:
                self._thread.submit(self._save).result()
        self._thread.shutdown()
        if lost := len(self._unsaved) + self.dropped:
            raise KioskError(f"{lost} records could not be saved. {self.trouble or 'Please report this.'}")

    def _save(self) -> None:
        try:
            if not self._unsaved and (self.trouble or not has_content(self.path)):
                self._run(lambda _: None)
            while self._unsaved:
                self._write(self._unsaved[0])
                self._unsaved.popleft()
            self.trouble = None
        except DatabaseTrouble as trouble:
            self.trouble = trouble

    def _write(self, write: Callable[[Store], object]) -> None:
        try:
            self._run(write)
        except DatabaseTrouble:
            raise
        except Exception as error:  # a fault of this one write, which must not hold up the rest for ever
            log_fault("A record could not be saved", error)
            self.dropped += 1

    def _run(self, job: Callable[[Store], _Answer]) -> _Answer:
        with contextlib.ExitStack() as stack:
            try:
                store, opened = stack.enter_context(open_store(self.path, _LOCK_WAIT_S)), self._inode()
            except KioskError as error:
                self.trouble = error if isinstance(error, DatabaseTrouble) else DatabaseTrouble(str(error))
                raise self.trouble from None
            try:
                answer = job(store)
            except _FAULTS_OF_A_JOB as error:
                raise RuntimeError(type(error).__name__) from error
            if self._inode() != opened:
                raise DatabaseTrouble(f"{self.path}: the database was replaced while it was in use.")
            return answer

    def _inode(self) -> int | None:
        with contextlib.suppress(OSError):
            return self.path.stat().st_ino
        return None
