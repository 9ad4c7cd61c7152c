"""Uses the database on a thread of its own, so that a slow, full, locked or lost one never stops the coaching."""

import contextlib
import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from kiosk.errors import KioskError, log_fault
from kiosk.store.database import DatabaseTrouble, has_content
from kiosk.store.history import HistoryEntry
from kiosk.store.store import Store, open_store
from kiosk.store.unsaved_files import UnsavedFiles

_Answer = TypeVar("_Answer")
# Someone at the screen may be waiting behind a write, so it gives up soon and is tried again later.
_LOCK_WAIT_S = 2.0
_TRIES_AT_CLOSE = 5
# These come from the statement, and not from the file, so trying again would not help.
_FAULTS_OF_A_JOB = (sqlite3.IntegrityError, sqlite3.InterfaceError, sqlite3.ProgrammingError, sqlite3.DataError)


@dataclass
class _Write:
    job: Callable[[Store], object]
    entry: HistoryEntry | None = None  # what the job stores, while that still needs a file
    file_id: str | None = None  # set once it may have a file, whole or not

    @property
    def is_in_a_file(self) -> bool:
        return self.file_id is not None and self.entry is None


class DatabaseWorker:
    """Runs database jobs in order, on one thread.

    Each job opens the file afresh, so that none goes to one that has been deleted, or replaced by a restore.
    Practice that cannot be stored also waits in `UnsavedFiles`, where the next worker finds it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.trouble: DatabaseTrouble | None = None  # why the database cannot be used just now
        self.dropped = 0  # writes that could never work. Only staff who have seen the count reset it
        self._unsaved: deque[_Write] = deque()
        self._files = UnsavedFiles(path)
        self._thread = ThreadPoolExecutor(1, "database")
        self._saving: Future[None] | None = None
        self._thread.submit(self._recover)

    @property
    def warnings(self) -> list[str]:
        """The full text of each current warning, for staff."""
        dropped = f"{self.path}: {self.dropped} records could not be saved. Please report this, with the kiosk's log."
        return [str(self.trouble)] * bool(self.trouble) + [dropped] * bool(self.dropped)

    def keep(self, write: Callable[[Store], object]) -> None:
        """Queue a write. They are made in order, and one that meets trouble waits in memory for `retry`."""
        self._queue(_Write(write))

    def keep_history(self, entry: HistoryEntry) -> None:
        """As `keep`, but the entry outlasts the program if the database cannot take it."""
        self._queue(_Write(lambda store: store.history.save(entry), entry))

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
        if count := len(self._unsaved) + self.dropped:
            kept = sum(write.is_in_a_file for write in self._unsaved)
            later = f" {kept} of them are kept, and will be saved when the kiosk next starts." if kept else ""
            raise KioskError(f"{count} records could not be saved. {self.trouble or 'Please report this.'}{later}")

    def _queue(self, write: _Write) -> None:
        self._unsaved.append(write)
        if self._saving is None or self._saving.running() or self._saving.done():
            self._saving = self._thread.submit(self._save)

    def _recover(self) -> None:
        """Store what an earlier run left in files."""
        if found := self._files.read():
            self._unsaved.extend([_Write(partial(_save_found, entry), file_id=key) for key, entry in found.items()])
            self._save()

    def _save(self) -> None:
        try:
            if not self._unsaved and (self.trouble or not has_content(self.path)):
                self._run(lambda _: None)
            while self._unsaved:
                self._write(self._unsaved[0].job)
                if file_id := self._unsaved.popleft().file_id:
                    self._files.remove(file_id)
            self.trouble = None
        except DatabaseTrouble as trouble:
            self.trouble = trouble
            self._write_files()

    def _write_files(self) -> None:
        for write in self._unsaved.copy():
            if write.entry:
                write.file_id = write.entry.id
                write.entry = None if self._files.write(write.entry) else write.entry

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


def _save_found(entry: HistoryEntry | None, store: Store) -> None:
    if entry is None:
        store.history.note_loss()
    elif not store.erasures.includes(entry.session.member_id):
        store.history.save(entry)
