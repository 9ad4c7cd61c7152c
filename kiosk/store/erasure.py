"""Erases a member from the database and from every copy that the kiosk manages, and keeps them from coming back."""

import hashlib
import sqlite3
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store import copies, files
from kiosk.store.audit import AuditLog
from kiosk.store.database import file_of, is_damage, new_id, now, writing
from kiosk.store.members import Member
from kiosk.store.passwords import forget_tries
from kiosk.store.settings import read_settings
from kiosk.store.unsaved_files import UnsavedFiles
from kiosk.system.typed_text import normalise_text, without_leading_zeros

# An erasure's first stage, as stored in `purged`: the rows are deleted, but the files may hold traces.
_ROWS_GONE = 0
# The database has been rewritten. This stage keeps that to once, however long a backup disk stays unplugged.
_DATABASE_CLEAN = 1
# Every copy has been rewritten too.
_ALL_CLEAN = 2


class Erasure(NamedTuple):
    id: str
    member_id: str
    number_digest: str
    bare_digest: str  # of the number without its leading zeros, as an import may have it
    erased: str


def _digest(number: str) -> str:
    return hashlib.sha256(f"yoga-kiosk member {number.upper()}".encode()).hexdigest()


class Erasures:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Erasure]:
        return [
            Erasure(*row)
            for row in self._db.execute("select id, member, number_digest, bare_digest, erased from erasures")
        ]

    def includes(self, member_id: str | None) -> bool:
        return self._db.execute("select 1 from erasures where member = ?", [member_id]).fetchone() is not None

    def erased_numbers(self) -> Callable[[str], bool]:
        """A test of whether a number, leading zeros aside, was an erased member's."""
        digests = {each.bare_digest for each in self.all()}
        return lambda number: bool(digests) and _digest(without_leading_zeros(number)) in digests

    def member_in_copies(self, number: str) -> Member | None:
        """Find someone whom a restore has taken out of the database, since they can still ask to be erased."""
        unreadable = []
        for path in copies.every_copy(read_settings(self._db), file_of(self._db)):
            try:
                with files.open_read_only(path) as copy:
                    query = "select id, number, name from members where number = ?"
                    if row := copy.execute(query, [normalise_text(number)]).fetchone():
                        return Member(*row)
            except sqlite3.Error as error:
                unreadable += [str(path)] * is_damage(error)
        if unreadable:
            raise KioskError(
                f"There is no member with the number {number!r}, but a copy that is too damaged to search may hold "
                f"them. To be sure, delete {' and '.join(unreadable)}"
            )
        return None

    def erase(self, member: Member, actor: str) -> None:
        """Delete a member's rows at once, and log it. `purge` then clears their traces from the files."""
        with writing(self._db):
            [(count,)] = self._db.execute("select count(*) from sessions where member = ?", [member.id])
            self.apply(
                [
                    Erasure(
                        new_id(),
                        member.id,
                        _digest(member.number),
                        _digest(without_leading_zeros(member.number)),
                        now(),
                    )
                ]
            )
            AuditLog(self._db).add(actor, f"Erased a member, with {count} session{'' if count == 1 else 's'}.")

    def apply(self, wanted: Collection[Erasure]) -> None:
        """Carry out the erasures that this database does not have yet.

        A copy may know a member by another id, so their number goes too, unless it has been enrolled afresh since.
        """
        if not (wanted := set(wanted) - set(self.all())):
            return
        with writing(self._db):
            enrolled = {
                _digest(number): (key, created)
                for key, number, created in self._db.execute("select id, number, created from members")
            }
            for erasure in wanted:
                self._db.execute(
                    """insert or ignore into erasures (id, member, number_digest, bare_digest, erased, purged)
                    values (:id, :member_id, :number_digest, :bare_digest, :erased, :purged)""",
                    erasure._asdict() | {"purged": _ROWS_GONE},
                )
                namesake, created = enrolled.get(erasure.number_digest, (erasure.member_id, ""))
                for member_id in {erasure.member_id, namesake if created < erasure.erased else erasure.member_id}:
                    self._db.execute("delete from sessions where member = ?", [member_id])
                    self._db.execute("delete from members where id = ?", [member_id])
                    forget_tries(self._db, member_id)

    def is_purge_due(self) -> bool:
        return _any_before_stage(self._db, _ALL_CLEAN)

    def purge(self) -> None:
        """Rewrite the database and its copies without whoever was erased. If part fails, the rest is still done."""
        path, settings = file_of(self._db), read_settings(self._db)
        with copies.one_at_a_time(path):
            copies.note_backups(self._db)
            wanted = self.all()
            unfinished = []
            if _any_before_stage(self._db, _DATABASE_CLEAN):
                self._db.conn.execute("vacuum")
                [(is_blocked, *_)] = self._db.execute("pragma wal_checkpoint(truncate)").fetchall()
                if is_blocked:
                    unfinished.append(f"another program is still reading {path}")
                _mark_stage(self._db, wanted, _ROWS_GONE if is_blocked else _DATABASE_CLEAN)
            for leftover in (*copies.backups(settings, files.PARTIAL), *files.set_aside(path, files.PARTIAL)):
                files.remove(leftover)
            try:
                UnsavedFiles(path).erase([each.member_id for each in wanted])
            except OSError as error:
                unfinished.append(f"{error.filename} could not be deleted ({error.strerror})")
            for copy in copies.every_copy(settings, path):
                try:
                    _purge_copy(self._db, copy, wanted)
                except (sqlite3.Error, OSError, KioskError) as error:
                    unfinished.append(f"{copy} could not be changed ({error})")
            if not _any_before_stage(self._db, _ALL_CLEAN) and not unfinished:
                return
            for folder in copies.unplugged(settings):
                unfinished.append(
                    f"the backups in {folder} cannot be reached (if they are gone, `backup --forget` that folder)"
                )
            if unfinished:
                raise KioskError(
                    f"The member is erased, but traces may remain: {'; '.join(unfinished)}. "
                    "The kiosk keeps trying, and so does `yoga-kiosk backup`."
                )
            _mark_stage(self._db, wanted, _ALL_CLEAN)


def _any_before_stage(db: Database, stage: int) -> bool:
    return db.execute("select 1 from erasures where purged < ?", [stage]).fetchone() is not None


def _mark_stage(db: Database, wanted: Iterable[Erasure], stage: int) -> None:
    with writing(db):
        db.conn.executemany(
            "update erasures set purged = max(purged, ?) where id = ?", [(stage, each.id) for each in wanted]
        )


def _purge_copy(db: Database, path: Path, wanted: list[Erasure]) -> None:
    try:
        with copies.open_copy(path) as copy:
            Erasures(copy).apply(wanted)
            if _any_before_stage(copy, _DATABASE_CLEAN):
                copy.conn.execute("vacuum")
                _mark_stage(copy, wanted, _ALL_CLEAN)
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
        if files.made_at(path).isoformat() < max((each.erased for each in wanted), default=""):
            files.remove(path)
            AuditLog(db).add("the kiosk", f"Deleted {path.name}, which was too damaged to erase a member from.")
