"""Makes checked backups, lets old ones expire, and puts one back."""

import contextlib
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store import audit, copies
from kiosk.store.database import file_of, now, open_database, require_ours, writing
from kiosk.store.erasure import apply_erasures, erasures, purge
from kiosk.store.schema import migrations
from kiosk.store.settings import read_settings, remember_folders, store_settings


def back_up(db: Database) -> Path:
    """Old backups expire only once a new one is safe."""
    settings = read_settings(db)
    with copies.one_at_a_time(file_of(db)):
        path = copies.backup_path(settings)
        try:
            settings.backup_folder.mkdir(mode=0o700, exist_ok=True)
            with contextlib.suppress(sqlite3.OperationalError):  # a full disk is when a backup matters most
                remember_folders(db, settings.backup_folder)
            copies.write_copy(db, path)
            oldest = datetime.now(UTC) - timedelta(days=settings.keep_days)
            expired = [old for old in copies.backups(settings) if copies.made_at(old) < oldest]
            for old in (*expired, *copies.backups(settings, copies.PARTIAL)):
                copies.remove(old)
        except (OSError, sqlite3.Error, KioskError) as error:
            cause = getattr(error, "strerror", None) or error
            trouble = (
                f"{settings.backup_folder}: no backup could be made ({cause}). Check the folder and its free space."
            )
            with contextlib.suppress(sqlite3.Error):
                store_settings(db, backup_trouble=trouble)
            raise KioskError(trouble) from error
    store_settings(db, last_backup=now(), backup_trouble="")
    return path


def restore(database: Path, backup: Path, actor: str) -> Path | None:
    """Returns where the database that it replaced was set aside. Whoever has been erased stays erased."""
    if not backup.is_file():
        raise KioskError(f"{backup}: there is no such file. Name one of the kiosk's backups.")
    if database.exists() and backup.samefile(database):
        raise KioskError(f"{backup} is the kiosk's database itself. Name one of its backups.")
    database.parent.mkdir(parents=True, exist_ok=True)
    staged = Path(f"{copies.aside_path(database)}{copies.PARTIAL}")
    with copies.one_at_a_time(database):
        try:
            _stage(backup, staged)
            with copies.open_copy(staged) as incoming:
                aside = _set_aside(database, incoming)
                _learn_erasures(incoming, database, backup)
                audit.log(incoming, actor, f"Restored the backup {backup.name}.")
                with open_database(database) as db:
                    incoming.conn.backup(db.conn)
        except sqlite3.Error as error:
            raise KioskError(f"{backup}: it could not be restored ({error}). Nothing was lost.") from error
        finally:
            copies.remove(staged)
    with open_database(database) as db:
        if erasures(db):
            purge(db)
    return aside


def _stage(backup: Path, staged: Path) -> None:
    """The backup itself is only read."""
    staged.touch(mode=0o600)
    reading = "mode=ro" if Path(f"{backup}-wal").exists() else "immutable=1"
    with (
        contextlib.closing(sqlite3.connect(f"{backup.resolve().as_uri()}?{reading}", uri=True)) as source,
        contextlib.closing(sqlite3.connect(staged)) as target,
    ):
        if not migrations.applied(Database(source)):
            raise KioskError(f"{backup}: this is not a backup of the kiosk. Nothing was changed.")
        require_ours(Database(source), backup)
        copies.require_sound(source, backup)
        source.backup(target)


def _set_aside(database: Path, incoming: Database) -> Path | None:
    """What must outlive a restore is carried into `incoming`: erasures, the log, withdrawn consent and the settings."""
    if not database.exists():
        return None
    aside = copies.aside_path(database)
    try:
        with contextlib.closing(sqlite3.connect(database)) as connection:
            require_ours(Database(connection), database)
            is_sound = connection.execute("pragma integrity_check(1)").fetchone() == ("ok",)
    except sqlite3.Error as error:
        if not copies.is_damage(error):
            raise
        is_sound = False
    with contextlib.suppress(*(() if is_sound else (KioskError,))), open_database(database) as db:
        _carry_over(db, incoming)
        if is_sound:
            copies.write_copy(db, aside)
    if not is_sound:
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(FileNotFoundError):
                Path(f"{database}{suffix}").rename(f"{aside}{suffix}")
    return aside


def _carry_over(db: Database, incoming: Database) -> None:
    apply_erasures(incoming, erasures(db))
    with writing(incoming):
        incoming.conn.executemany("insert or ignore into audit values (?, ?, ?, ?)", db.execute("select * from audit"))
        incoming.conn.executemany(
            "update members set consented = null, cautions = null where id = ?",
            db.execute("select id from members where consented is null"),
        )
        ours = read_settings(db)
        if ours.kiosk_id == read_settings(incoming).kiosk_id:
            store_settings(incoming, **dict(db.execute("select name, value from settings").fetchall()))


def _learn_erasures(incoming: Database, database: Path, backup: Path) -> None:
    """When the database is lost, the other copies still know who was erased after this one was made."""
    if backup.name.startswith(f"yoga-kiosk-{read_settings(incoming).kiosk_id}-"):
        remember_folders(incoming, backup.resolve().parent)
    for path in (*copies.backups(read_settings(incoming)), *copies.set_aside(database)):
        with (
            contextlib.suppress(sqlite3.Error),
            contextlib.closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as copy,
        ):
            apply_erasures(incoming, erasures(Database(copy)))
