"""Puts a backup in place of the database. What it replaces is set aside, and whoever has been erased stays erased."""

import contextlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store import copies, files
from kiosk.store.accounts import Accounts
from kiosk.store.audit import AuditLog
from kiosk.store.database import has_content, is_damage, open_database, require_not_lost, require_ours, writing
from kiosk.store.erasure import Erasure, Erasures
from kiosk.store.schema import migrations
from kiosk.store.settings import read_settings, store_filled_folders, store_settings


def restore(database: Path, backup: Path | None, actor: str) -> Iterator[str]:
    """Put back `backup` or, for a lost or damaged database, the newest. Yields lines for staff to read."""
    backup = backup or _newest_backup(database)
    if not backup.is_file():
        raise KioskError(f"{backup}: there is no such file. Give a backup's whole path; Settings lists the newest.")
    if database.exists() and backup.samefile(database):
        raise KioskError(f"{backup} is the kiosk's database itself. Name one of its backups.")
    return _replace(database, backup, actor)


def start_empty(database: Path, actor: str) -> Iterator[str]:
    """Put a new database in place of a lost or damaged one. It still knows the erasures and the backups."""
    if _is_sound(database):
        raise KioskError(f"{database} is sound, so it was left as it is.")
    return _replace(database, None, actor)


def _newest_backup(database: Path) -> Path:
    backups = files.backups_found_without(database)
    if _is_sound(database):
        newest = f" The newest is {backups[-1]}" if backups else ""
        raise KioskError(f"{database} is sound. To go back to a backup all the same, name it.{newest}")
    if not backups:
        require_not_lost(database)
        raise KioskError(f"No backup of {database} was found. Give a backup's whole path.")
    return backups[-1]


def _replace(database: Path, backup: Path | None, actor: str) -> Iterator[str]:
    database.parent.mkdir(parents=True, exist_ok=True)
    aside = files.new_aside_path(database)
    staged = Path(f"{aside}.incoming.partial")
    with copies.one_at_a_time(database):
        try:
            _stage(backup, staged)
            is_sound = _is_sound(database)
            with copies.open_copy(staged) as incoming:
                notes = _apply_later_changes(incoming, database, backup)
                AuditLog(incoming).add(actor, f"Restored the backup {backup.name}." if backup else "Started empty.")
                members, sessions = incoming["members"].count, incoming["sessions"].count
                if is_sound:
                    with open_database(database) as db:
                        copies.write_copy(db, aside)
                        incoming.conn.backup(db.conn)
            if not is_sound:
                _move_aside(database, aside)
                staged.replace(database)
        except sqlite3.Error as error:
            raise KioskError(f"{backup or database}: it could not be restored ({error}). Nothing was lost.") from error
        finally:
            files.remove(staged)
    with open_database(database) as db:
        copies.note_backups(db)
        yield f"Restored {backup}: {members} members and {sessions} sessions." if backup else "Started with no records."
        if notes is None:
            yield f"Backups go to {read_settings(db).backup_folder}. Check that, and the staff accounts."
        yield from notes or []
        if aside.exists():
            yield f"The database that it replaced is now {aside}"
        if Erasures(db).all():
            Erasures(db).purge()


def _stage(backup: Path | None, staged: Path) -> None:
    staged.touch(mode=0o600)
    if backup is None:
        return
    with files.open_read_only(backup) as source, contextlib.closing(sqlite3.connect(staged)) as target:
        if not migrations.applied(source):
            raise KioskError(f"{backup}: this is not a backup of the kiosk. Nothing was changed.")
        require_ours(source, backup)
        copies.require_sound(source.conn, backup)
        source.conn.backup(target)


def _apply_later_changes(incoming: Database, database: Path, backup: Path | None) -> list[str] | None:
    """Apply to `incoming` what has happened since its backup, such as erasures and withdrawn consent.

    Returns notes for staff, or None if the present database is lost, unreadable or another kiosk's.
    """
    if backup and backup.name.startswith(f"yoga-kiosk-{read_settings(incoming).kiosk_id}-"):
        _adopt_backups(incoming, [], [backup.resolve().parent])
    notes = None
    if has_content(database):
        with contextlib.suppress(KioskError), open_database(database) as db:  # a damaged one may be partly readable
            notes = _carry_over(db, incoming)
    note = files.BackupNote.beside(database)
    if notes is None:
        _adopt_backups(
            incoming, note.kiosk_ids, (each for each in note.folders if files.backups_in([each], note.kiosk_ids))
        )
        Erasures(incoming).apply([Erasure(*each) for each in note.erasures])
        if note.consenting is not None and read_settings(incoming).kiosk_id in note.kiosk_ids:
            incoming.execute(
                "update members set consented = null where id not in (select value from json_each(?))",
                [json.dumps(note.consenting)],
            )
    _learn_from_copies(incoming, database, is_lost=notes is None)
    if notes is None and note.folders and note.folders[0] != read_settings(incoming).backup_folder:
        store_settings(incoming, backup_folder=str(note.folders[0]))
        _adopt_backups(incoming, [], note.folders[:1])
    # Cautions may have changed since the backup, and are never shown, so nobody could tell. Members are asked again.
    incoming.execute("update members set cautions = null")
    return notes


def _move_aside(database: Path, aside: Path) -> None:
    """Rename a damaged database to `aside`. An empty file is deleted instead."""
    if not has_content(database):
        files.remove(database)
    for suffix in ("", *files.SIDE_FILES):
        with contextlib.suppress(FileNotFoundError):
            Path(f"{database}{suffix}").rename(f"{aside}{suffix}")


def _is_sound(database: Path) -> bool:
    if not has_content(database):
        return False
    try:
        with contextlib.closing(sqlite3.connect(database)) as connection:
            require_ours(db := Database(connection), database)
            return bool(migrations.applied(db)) and db.execute("pragma integrity_check(1)").fetchone() == ("ok",)
    except sqlite3.Error as error:
        if is_damage(error):
            return False
        raise


def _adopt_backups(incoming: Database, kiosk_ids: Iterable[str], folders: Iterable[Path]) -> None:
    """Count the backups with those ids and in those folders as this kiosk's, so that erasures reach them."""
    settings = read_settings(incoming)
    store_settings(incoming, former_ids=" ".join({*settings.former_ids, *kiosk_ids} - {settings.kiosk_id}))
    store_filled_folders(incoming, [*settings.filled_folders, *folders])


def _carry_over(later: Database, incoming: Database) -> list[str] | None:
    """Copy what must outlive a restore: erasures, the log, withdrawn consent, and where backups go."""
    _copy_erasures_and_log(later, incoming)
    theirs, ours, notes = read_settings(later), read_settings(incoming), None
    if theirs.kiosk_id == ours.kiosk_id:
        with writing(incoming):
            withdrawn = later.execute("select id from members where consented is null")
            incoming.conn.executemany("update members set consented = null where id = ?", withdrawn)
            values = later.execute("select name, value from settings where name != 'starters_digest'")
            store_settings(incoming, **dict(values.fetchall()))
        accounts = {key for (key,) in later.execute("select id from staff")}
        returned = (each for each in Accounts(incoming).all() if each.id not in accounts)
        notes = [f"The account {each.name} is back as it was then." for each in returned]
    _adopt_backups(incoming, theirs.kiosk_ids, theirs.filled_folders)
    return notes


def _copy_erasures_and_log(other: Database, incoming: Database) -> None:
    Erasures(incoming).apply(Erasures(other).all())
    with writing(incoming):
        incoming.conn.executemany(
            "insert or ignore into audit (id, done, actor, action) values (?, ?, ?, ?)",
            other.execute("select id, done, actor, action from audit"),
        )


def _learn_from_copies(incoming: Database, database: Path, is_lost: bool) -> None:
    """Take in every copy's erasures and log. When the database is lost, its newest copy stands in for it."""
    for path in reversed(copies.every_copy(read_settings(incoming), database)):
        with contextlib.suppress(sqlite3.Error), files.open_read_only(path) as copy:
            _copy_erasures_and_log(copy, incoming)
            if is_lost and read_settings(copy).kiosk_id == (known := read_settings(incoming)).kiosk_id:
                _carry_over(copy, incoming)
                _adopt_backups(incoming, known.former_ids, known.filled_folders)
                is_lost = False
