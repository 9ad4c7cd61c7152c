"""Opens the kiosk's database, and brings it up to date."""

import contextlib
import sqlite3
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store.schema import migrations

_LOCK_WAIT_S = 10.0


def new_id() -> str:
    return str(uuid.uuid4())


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@contextlib.contextmanager
def open_database(path: Path) -> Iterator[Database]:
    """Any failure of the database inside the block becomes a `KioskError` too."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise KioskError(
            f"{path}: the database could not be made ({error.strerror}). Choose another place with --db."
        ) from error
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=_LOCK_WAIT_S)) as connection:
            db = Database(connection)
            _require_ours(db, path)
            for pragma in ("journal_mode = wal", "foreign_keys = on", "secure_delete = on"):
                db.execute(f"pragma {pragma}")
            if migrations.pending(db):
                migrations.apply(db)
            yield db
    except sqlite3.Error as error:
        raise KioskError(
            f"{path}: the database could not be used ({error}). Check the file, and the disk's free space."
        ) from error


def _require_ours(db: Database, path: Path) -> None:
    applied = {migration.name for migration in migrations.applied(db)}
    if not applied and set(db.table_names()) - {migrations.migrations_table}:
        raise KioskError(
            f"{path}: this database belongs to another program, and was left as it is. Choose another with --db."
        )
    known = {migration.name for migration in migrations.pending(Database(memory=True))}
    if applied - known:
        raise KioskError(
            f"{path}: a newer release of the kiosk wrote this database, and it was left as it is. Update the kiosk."
        )
