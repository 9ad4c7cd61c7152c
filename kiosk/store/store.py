"""The way into the store. SQL and connections stay behind it, so that another kind could take its place."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store.accounts import Accounts
from kiosk.store.audit import AuditLog
from kiosk.store.backups import Backups
from kiosk.store.database import LOCK_WAIT_S, file_of, open_database, writing
from kiosk.store.erasure import Erasures
from kiosk.store.flows import Flows
from kiosk.store.history import History
from kiosk.store.library import Library
from kiosk.store.member_progress import Progress
from kiosk.store.members import Members
from kiosk.store.overview import Overview
from kiosk.store.session_search import Filter, SessionRow, find_sessions
from kiosk.store.studio import Studio, read_studio, store_studio
from kiosk.store.templates import Templates


class Store:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.members, self.accounts, self.history = Members(db), Accounts(db), History(db)
        self.templates, self.flows = Templates(db), Flows(db)
        self.audit, self.backups, self.erasures = AuditLog(db), Backups(db), Erasures(db)

    def transaction(self) -> contextlib.AbstractContextManager[None]:
        """Make the changes in the block all together, or not at all."""
        return writing(self._db)

    def library(self) -> Library:
        return Library.read(self._db)

    def studio(self) -> Studio:
        return read_studio(self._db)

    def set_studio(self, studio: Studio) -> None:
        store_studio(self._db, studio)

    def overview(self, rests: list[str]) -> Overview:
        return Overview.read(self._db, rests)

    def progress(self, member_id: str, family: str = "", pose: str = "") -> Progress:
        return Progress.read(self._db, member_id, family, pose)

    def find_sessions(self, wanted: Filter, limit: int) -> list[SessionRow]:
        return find_sessions(self._db, wanted, limit)

    def require_sound(self) -> None:
        [(result,)] = self._db.execute("pragma quick_check(1)")
        if result != "ok":
            raise KioskError(f"{file_of(self._db)} is damaged ({result}). Put back a backup with `yoga-kiosk restore`.")


@contextlib.contextmanager
def open_store(path: Path, lock_wait_s: float = LOCK_WAIT_S) -> Iterator[Store]:
    """Open the database at `path`. Any failure of it inside the block becomes a `DatabaseTrouble`."""
    with open_database(path, lock_wait_s) as db:
        yield Store(db)
