"""Puts a backup in place of the database. What it replaces is set aside, and whoever has been erased stays erased."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store import audit, copies
from kiosk.store.accounts import Accounts
from kiosk.store.database import is_damage, open_database, require_ours, writing
from kiosk.store.erasure import apply_erasures, erasures, purge
from kiosk.store.schema import migrations
from kiosk.store.settings import read_settings, store_filled_folders, store_settings


def restore(database: Path, backup: Path, actor: str) -> Iterator[str]:
    """Yields what staff should know of it, a line at a time."""
    if not backup.is_file():
        raise KioskError(f"{backup}: there is no such file. Give a backup's whole path; Settings lists the newest.")
    if database.exists() and backup.samefile(database):
        raise KioskError(f"{backup} is the kiosk's database itself. Name one of its backups.")
    database.parent.mkdir(parents=True, exist_ok=True)
    staged = Path(f"{copies.aside_path(database)}{copies.PARTIAL}")
    with copies.one_at_a_time(database):
        try:
            _stage(backup, staged)
            with copies.open_copy(staged) as incoming:
                if backup.name.startswith(f"yoga-kiosk-{(settings := read_settings(incoming)).kiosk_id}-"):
                    store_filled_folders(incoming, [*settings.filled_folders, backup.resolve().parent])
                aside, notes = _set_aside(database, incoming)
                _learn_from_copies(incoming, database, is_lost=notes is None)
                # They may have changed since, and are never shown, so nobody could tell. Members are asked again.
                incoming.execute("update members set cautions = null")
                audit.log(incoming, actor, f"Restored the backup {backup.name}.")
                with open_database(database) as db:
                    incoming.conn.backup(db.conn)
                folder = read_settings(incoming).backup_folder
                members, sessions = incoming["members"].count, incoming["sessions"].count
        except sqlite3.Error as error:
            raise KioskError(f"{backup}: it could not be restored ({error}). Nothing was lost.") from error
        finally:
            copies.remove(staged)
    yield f"Restored {backup}: {members} members and {sessions} sessions."
    if notes is None:
        yield f"Its accounts are now this kiosk's, and backups go to {folder}."
        yield "If you have used another backup folder since, choose it again, so that erasures reach it."
    yield from notes or []
    if aside:
        yield f"The database that it replaced is now {aside}"
    with open_database(database) as db:
        if erasures(db):
            purge(db)


def _stage(backup: Path, staged: Path) -> None:
    staged.touch(mode=0o600)
    with copies.read_copy(backup) as source, contextlib.closing(sqlite3.connect(staged)) as target:
        if not migrations.applied(source):
            raise KioskError(f"{backup}: this is not a backup of the kiosk. Nothing was changed.")
        require_ours(source, backup)
        copies.require_sound(source.conn, backup)
        source.conn.backup(target)


def _set_aside(database: Path, incoming: Database) -> tuple[Path | None, list[str] | None]:
    """Where it went, and notes on how it differed. They are None if it was missing, unreadable or another one."""
    if not database.exists():
        return None, None
    aside, notes = copies.aside_path(database), None
    if _is_sound(database):
        with open_database(database) as db:
            notes = _carry_over(db, incoming)
            copies.write_copy(db, aside)
        return aside, notes
    with contextlib.suppress(KioskError), open_database(database) as db:
        notes = _carry_over(db, incoming)
    for suffix in ("", "-wal", "-shm"):
        with contextlib.suppress(FileNotFoundError):
            Path(f"{database}{suffix}").rename(f"{aside}{suffix}")
    return aside, notes


def _is_sound(database: Path) -> bool:
    try:
        with contextlib.closing(sqlite3.connect(database)) as connection:
            require_ours(Database(connection), database)
            return connection.execute("pragma integrity_check(1)").fetchone() == ("ok",)
    except sqlite3.Error as error:
        if is_damage(error):
            return False
        raise


def _carry_over(later: Database, incoming: Database) -> list[str] | None:
    """What must outlive a restore: erasures, the log, withdrawn consent, and where backups go."""
    _learn(later, incoming)
    if (replaced := read_settings(later)).kiosk_id != (kept := read_settings(incoming)).kiosk_id:
        store_settings(incoming, former_ids=" ".join({*kept.former_ids, replaced.kiosk_id, *replaced.former_ids}))
        store_filled_folders(incoming, [*kept.filled_folders, *replaced.filled_folders])
        return None
    with writing(incoming):
        withdrawn = later.execute("select id from members where consented is null")
        incoming.conn.executemany("update members set consented = null where id = ?", withdrawn)
        store_settings(incoming, **dict(later.execute("select name, value from settings").fetchall()))
    accounts = {account.id for account in Accounts(later).all()}
    return [
        f"The account {each.name} is back as it was then."
        for each in Accounts(incoming).all()
        if each.id not in accounts
    ]


def _learn(other: Database, incoming: Database) -> None:
    apply_erasures(incoming, set(erasures(other)) - set(erasures(incoming)))
    with writing(incoming):
        incoming.conn.executemany(
            "insert or ignore into audit values (?, ?, ?, ?)", other.execute("select * from audit")
        )


def _learn_from_copies(incoming: Database, database: Path, is_lost: bool) -> None:
    """When the database is lost, its newest copy stands in for it."""
    others = sorted([*copies.backups(read_settings(incoming)), *copies.set_aside(database)], key=copies.made_at)
    for path in reversed(others):
        with contextlib.suppress(sqlite3.Error), copies.read_copy(path) as copy:
            _learn(copy, incoming)
            if is_lost and read_settings(copy).kiosk_id == read_settings(incoming).kiosk_id:
                known = read_settings(incoming)
                _carry_over(copy, incoming)
                learnt = read_settings(incoming)
                store_filled_folders(incoming, [*known.filled_folders, *learnt.filled_folders])
                store_settings(incoming, former_ids=" ".join({*known.former_ids, *learnt.former_ids}))
                is_lost = False
