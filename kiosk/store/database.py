"""Opens the kiosk's database, and brings it up to date."""

import contextlib
import sqlite3
import stat
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store import files
from kiosk.store.schema import migrations

# Long enough to outlast the rewriting of a large database after an erasure.
LOCK_WAIT_S = 30.0
# For a caller that holds a store open outside a `with` block, and must turn these into `DatabaseTrouble` itself.
DriverError = sqlite3.Error


class DatabaseTrouble(KioskError):
    """The file is locked, damaged or on a full disk. What was asked of it may be fine."""

    @classmethod
    def of(cls, path: Path, error: sqlite3.Error) -> "DatabaseTrouble":
        remedy = "Check the disk's free space, and try again"
        if is_damage(error):
            remedy = "Put back a backup with `yoga-kiosk restore`"
        elif _code_of(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            remedy = "Another program is busy with it, so try again in a moment"
        return cls(f"{path}: the database could not be used ({error}). {remedy}.")


class DatabaseLost(DatabaseTrouble):
    """The file is missing or empty, although it has had backups."""


def is_damage(error: sqlite3.Error) -> bool:
    """Whether the file is damaged, and not only locked or on a full disk."""
    return _code_of(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _code_of(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def new_id() -> str:
    return str(uuid.uuid4())


def stamp(moment: datetime) -> str:
    """Format a time as it is stored: ISO 8601 in UTC, which sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")


def now(less: timedelta = timedelta()) -> str:
    return stamp(datetime.now(UTC) - less)


def local(stamped: str) -> datetime:
    return datetime.fromisoformat(stamped).astimezone()


@contextlib.contextmanager
def open_database(path: Path, lock_wait_s: float = LOCK_WAIT_S) -> Iterator[Database]:
    """Open the database, or make it if there has never been one.

    A failure inside the block becomes a `DatabaseTrouble` too.
    """
    try:
        if not has_content(path):
            require_not_lost(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
    except OSError as error:
        raise DatabaseTrouble(
            f"{path}: the database could not be made ({error.strerror}). Choose another place with --db."
        ) from error
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=lock_wait_s)) as connection:
            db = Database(connection)
            is_current = require_ours(db, path)
            if not is_current and not migrations.applied(db):
                require_not_lost(path)
            _keep_private(path)
            for pragma in ("journal_mode = wal", "foreign_keys = on", "secure_delete = on"):
                db.execute(f"pragma {pragma}")
            if not is_current:
                with writing(db):
                    migrations.apply(db)
            yield db
    except sqlite3.Error as error:
        raise DatabaseTrouble.of(path, error) from error


def has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def require_not_lost(path: Path) -> None:
    """Refuse to start a missing or empty database afresh if it had backups: erased members would come back."""
    backups, note = files.backups_found_without(path), files.BackupNote.beside(path)
    if backups or note.folders:
        remedy = (
            f"`yoga-kiosk restore` puts back the newest backup, {backups[-1]}"
            if backups
            else f"Plug in the disk that holds {note.folders[0]}, and run `yoga-kiosk restore`"
        )
        raise DatabaseLost(
            f"{path}: the database is lost. {remedy}. To begin with no records, use `restore --start-empty`."
        )


def insert(db: Database, table: str, **columns: object) -> None:
    """Add one row, by column name."""
    db.execute(f"insert into {table} ({', '.join(columns)}) values (:{', :'.join(columns)})", columns)


@contextlib.contextmanager
def writing(db: Database) -> Iterator[None]:
    """Run the block as one transaction.

    It takes the write lock first, because SQLite does not wait for one after a transaction has read.
    """
    if db.conn.in_transaction:
        yield
        return
    db.conn.execute("begin immediate")
    with db.conn:
        yield


def file_of(db: Database) -> Path:
    return Path(db.execute("pragma database_list").fetchone()[2])


def require_ours(db: Database, path: Path) -> bool:
    """Refuse a database of another program or of a newer release. Returns whether it is up to date."""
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
    return applied == known


def _keep_private(path: Path) -> None:
    """Make the database's files private to their owner.

    A database that was copied into place may have come with wider permissions.
    """
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        with contextlib.suppress(OSError):  # it is not there, or its file system has no permissions
            if (mode := stat.S_IMODE(file.stat().st_mode)) & 0o077:
                file.chmod(mode & 0o700)
