"""Lists, opens and writes the copies of an open database."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store import files
from kiosk.store.database import file_of, require_ours
from kiosk.store.schema import migrations
from kiosk.store.settings import Settings, read_settings
from kiosk.system.atomic_write import atomic_replace


def one_at_a_time(database: Path) -> FileLock:
    """The lock that backups, erasures and restores share, so that no backup copies someone who is being erased."""
    return FileLock(f"{database}.lock", mode=0o600)


def backups(settings: Settings, suffix: str = "") -> list[Path]:
    """This kiosk's backups, oldest first."""
    return files.backups_in(settings.folders, settings.kiosk_ids, suffix)


def every_copy(settings: Settings, database: Path) -> list[Path]:
    """Every file that may hold a member, oldest first: backups, those of a lost database, and what was set aside."""
    return files.oldest_first([*backups(settings), *files.backups_beside(database), *files.set_aside(database)])


def unplugged(settings: Settings) -> list[Path]:
    """The folders whose backups have all gone, and not by expiring. An empty mount point looks like any folder."""
    return [
        folder
        for folder in settings.filled_folders
        if folder != settings.default_folder and not files.backups_in([folder], settings.kiosk_ids)
    ]


def note_backups(db: Database) -> None:
    """Write the `BackupNote` beside the database, if there are any backups."""
    settings = read_settings(db)
    if settings.filled_folders:
        erasures = db.execute("select id, member, number_digest, bare_digest, erased from erasures").fetchall()
        consenting = [key for (key,) in db.execute("select id from members where consented is not null order by id")]
        note = files.BackupNote(
            kiosk_ids=settings.kiosk_ids, folders=settings.folders, erasures=erasures, consenting=consenting
        )
        if note != files.BackupNote.beside(file_of(db)):
            note.save_beside(file_of(db))


@contextlib.contextmanager
def open_copy(path: Path) -> Iterator[Database]:
    """Open a copy to change it, and bring it up to date. A damaged one raises `sqlite3.DatabaseError`."""
    with contextlib.closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True)) as connection:
        db = Database(connection)
        is_current = require_ours(db, path)
        for pragma in ("journal_mode = delete", "foreign_keys = on", "secure_delete = on"):
            db.execute(f"pragma {pragma}")
        if not is_current:
            migrations.apply(db)
        yield db


def write_copy(db: Database, path: Path) -> None:
    """Copy the database to `path`, where it appears whole and checked, or not at all."""
    with atomic_replace(path, mode=0o600) as partial:
        db.conn.execute("vacuum into ?", [str(partial)])
        with contextlib.closing(sqlite3.connect(partial)) as copy:
            require_sound(copy, path)


def require_sound(connection: sqlite3.Connection, path: Path) -> None:
    [(finding,)] = connection.execute("pragma integrity_check(1)")
    if finding != "ok" or connection.execute("pragma foreign_key_check").fetchone():
        raise KioskError(f"{path}: this copy of the database is damaged, so it was not used.")
