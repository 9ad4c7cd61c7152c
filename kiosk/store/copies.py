"""The copies of a database that the kiosk manages: its backups, and what `restore` set aside."""

import contextlib
import glob
import os
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store.database import require_ours
from kiosk.store.schema import migrations
from kiosk.store.settings import Settings

PARTIAL = ".partial"
_TIME_IN_NAME = "%Y%m%dT%H%M%S.%fZ"
_TIME_PATTERN = "########T######.######Z".replace("#", "[0-9]")


def one_at_a_time(database: Path) -> FileLock:
    """So that a backup cannot carry off a member who is being erased."""
    return FileLock(f"{database}.lock", mode=0o600)


def backup_path(settings: Settings) -> Path:
    return settings.backup_folder / f"yoga-kiosk-{settings.kiosk_id}-{datetime.now(UTC):{_TIME_IN_NAME}}.db"


def aside_path(database: Path) -> Path:
    return Path(f"{database}.replaced-{datetime.now(UTC):{_TIME_IN_NAME}}.db")


def made_at(copy: Path) -> datetime:
    return datetime.strptime(copy.stem.rpartition("-")[2], _TIME_IN_NAME).replace(tzinfo=UTC)


def backups_in(folder: Path, settings: Settings, suffix: str = "") -> list[Path]:
    patterns = (f"yoga-kiosk-{each}-{_TIME_PATTERN}.db{suffix}" for each in {settings.kiosk_id, *settings.former_ids})
    return [path for pattern in patterns for path in folder.glob(pattern)]


def backups(settings: Settings, suffix: str = "") -> list[Path]:
    """Oldest first."""
    found = {path.resolve() for folder in settings.folders for path in backups_in(folder, settings, suffix)}
    return sorted(found, key=lambda path: path.name.split("-")[-1])


def unplugged(settings: Settings) -> list[Path]:
    """The folders whose backups have all gone, and not by expiring. An empty mount point looks like any folder."""
    return [
        each for each in settings.filled_folders if each != settings.default_folder and not backups_in(each, settings)
    ]


def set_aside(database: Path, suffix: str = "") -> list[Path]:
    return sorted(database.parent.glob(f"{glob.escape(database.name)}.replaced-{_TIME_PATTERN}.db{suffix}"))


def remove(copy: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{copy}{suffix}").unlink(missing_ok=True)


@contextlib.contextmanager
def read_copy(path: Path) -> Iterator[Database]:
    """It is left exactly as it is."""
    reading = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    with contextlib.closing(sqlite3.connect(f"{path.resolve().as_uri()}?{reading}", uri=True)) as connection:
        yield Database(connection)


@contextlib.contextmanager
def open_copy(path: Path) -> Iterator[Database]:
    """Brought up to date, and left as one file. A damaged one raises `sqlite3.DatabaseError`."""
    with contextlib.closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True)) as connection:
        db = Database(connection)
        is_current = require_ours(db, path)
        for pragma in ("journal_mode = delete", "foreign_keys = on", "secure_delete = on"):
            db.execute(f"pragma {pragma}")
        if not is_current:
            migrations.apply(db)
        yield db


def write_copy(db: Database, path: Path) -> None:
    """It appears whole and checked, or not at all."""
    partial = Path(f"{path}{PARTIAL}")
    try:
        partial.touch(mode=0o600)
        db.conn.execute("vacuum into ?", [str(partial)])
        with contextlib.closing(sqlite3.connect(partial)) as copy:
            require_sound(copy, path)
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        remove(partial)


def require_sound(connection: sqlite3.Connection, path: Path) -> None:
    [(finding,)] = connection.execute("pragma integrity_check(1)")
    if finding != "ok" or connection.execute("pragma foreign_key_check").fetchone():
        raise KioskError(f"{path}: this copy of the database is damaged, so it was not used.")
