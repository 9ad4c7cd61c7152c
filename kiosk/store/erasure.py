"""Erases a member from the database and from every copy that the kiosk manages, and keeps them from coming back."""

import hashlib
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store import audit, copies
from kiosk.store.database import file_of, new_id, now, writing
from kiosk.store.members import Member
from kiosk.store.names import bare
from kiosk.store.secrets import forget_tries
from kiosk.store.settings import read_settings

# How far an erasure has got. The database is rewritten once, however long a backup disk stays unplugged.
_ROWS_GONE, _DATABASE_CLEAN, _ALL_CLEAN = range(3)
Erasure = tuple[str, str, str, str]  # its id, the member's id, the digest of their number, and when


def number_digest(number: str) -> str:
    return hashlib.sha256(f"yoga-kiosk member {bare(number)}".encode()).hexdigest()


def erasures(db: Database) -> list[Erasure]:
    return db.execute("select id, member, number_digest, erased from erasures").fetchall()


def erase(db: Database, member: Member, actor: str) -> None:
    """The rows go at once. `purge` then clears their traces from the files."""
    with writing(db):
        [(count,)] = db.execute("select count(*) from sessions where member = ?", [member.id])
        apply_erasures(db, [(new_id(), member.id, number_digest(member.number), now())])
        audit.log(db, actor, f"Erased a member, with {count} session{'s' * (count != 1)}.")


def apply_erasures(db: Database, wanted: Iterable[Erasure]) -> None:
    """Each goes by the member's id, so that someone who has been enrolled afresh stays."""
    with writing(db):
        for erasure in wanted:
            db.execute("insert or ignore into erasures values (?, ?, ?, ?, ?)", [*erasure, _ROWS_GONE])
            db.execute("delete from sessions where member = ?", [erasure[1]])
            db.execute("delete from members where id = ?", [erasure[1]])
            forget_tries(db, erasure[1])


def is_purge_due(db: Database) -> bool:
    return _any_short_of(db, _ALL_CLEAN)


def purge(db: Database) -> None:
    """Rewrite the database and its copies without whoever was erased. If part fails, the rest is still done."""
    path, settings = file_of(db), read_settings(db)
    with copies.one_at_a_time(path):
        wanted = erasures(db)
        unfinished = []
        if _any_short_of(db, _DATABASE_CLEAN):
            db.conn.execute("vacuum")
            [(is_blocked, *_)] = db.execute("pragma wal_checkpoint(truncate)").fetchall()
            unfinished += [f"another program is still reading {path}"] if is_blocked else []
            _mark(db, wanted, _ROWS_GONE if is_blocked else _DATABASE_CLEAN)
        for leftover in (*copies.backups(settings, copies.PARTIAL), *copies.set_aside(path, copies.PARTIAL)):
            copies.remove(leftover)
        for copy in (*copies.backups(settings), *copies.set_aside(path)):
            try:
                _purge_copy(db, copy, wanted)
            except (sqlite3.Error, OSError, KioskError) as error:
                unfinished.append(f"{copy} could not be changed ({error})")
        if settings.last_backup and not copies.backups(settings):
            unfinished.append(f"the backups in {settings.backup_folder} cannot be reached")
        if unfinished:
            raise KioskError(
                f"The member is erased, but traces may remain: {'; '.join(unfinished)}. "
                "The kiosk keeps trying, and so does `yoga-kiosk backup`."
            )
        _mark(db, wanted, _ALL_CLEAN)


def _any_short_of(db: Database, stage: int) -> bool:
    return db.execute("select 1 from erasures where purged < ?", [stage]).fetchone() is not None


def _mark(db: Database, wanted: Iterable[Erasure], stage: int) -> None:
    with writing(db):
        db.conn.executemany(
            "update erasures set purged = max(purged, ?) where id = ?", [(stage, each[0]) for each in wanted]
        )


def _purge_copy(db: Database, path: Path, wanted: list[Erasure]) -> None:
    try:
        with copies.open_copy(path) as copy:
            apply_erasures(copy, set(wanted) - set(erasures(copy)))
            if _any_short_of(copy, _DATABASE_CLEAN):
                copy.conn.execute("vacuum")
                _mark(copy, wanted, _ALL_CLEAN)
    except sqlite3.Error as error:
        if not copies.is_damage(error):
            raise
        if copies.made_at(path).isoformat() < max((each[3] for each in wanted), default=""):
            copies.remove(path)
            audit.log(db, "the kiosk", f"Deleted {path.name}, which was too damaged to erase a member from.")
