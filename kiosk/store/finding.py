"""Finds sessions for staff, and keeps the cues that they flag."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from sqlite_utils import Database

from kiosk.store.history import SESSION_COLUMNS, SESSIONS, Session
from kiosk.store.members import Members, fitting
from kiosk.store.names import searchable
from kiosk.store.overview import day_start


@dataclass(frozen=True)
class Filter:
    member: str = ""  # a number, part of a name, or "guest"
    first_day: date | None = None
    last_day: date | None = None
    pose: str = ""
    family: str = ""
    flagged: bool = False
    before: tuple[str, str] | None = None  # the start and id of the last session of the page before


class Found(NamedTuple):
    session: Session
    holds: int
    unseen: int
    score: float | None
    cues: int


def find_sessions(db: Database, wanted: Filter, limit: int) -> list[Found]:
    """Newest first."""
    conditions: list[str] = ["true"]
    values: list[object] = []

    def need(condition: str, *its: object) -> None:
        conditions.append(condition)
        values.extend(its)

    if member := wanted.member and Members(db).find(wanted.member):
        need("member = ?", member.id)
    elif searchable(wanted.member) == "guest":
        need("+member is null")
    elif wanted.member:
        condition, words = fitting(wanted.member)
        need(f"+member in (select id from members where {condition})", *words)
    if wanted.first_day:
        need("started >= ?", day_start(wanted.first_day))
    if wanted.last_day:
        need("started < ?", day_start(wanted.last_day + timedelta(days=1)))
    if wanted.before:
        need("(started, id) < (?, ?)", *wanted.before)
    if wanted.flagged:
        need("id in (select session from cues join holds on holds.id = hold where flagged_by is not null)")
    if held := {column: value for column, value in (("pose", wanted.pose), ("family", wanted.family)) if value}:
        need(
            f"""exists (select 1 from holds indexed by holds_by_{next(iter(held))}
            where holds.started = sessions.started and session = sessions.id and {" = ? and ".join(held)} = ?)""",
            *held.values(),
        )
    ids = db.execute(
        f"select id from sessions where {' and '.join(conditions)} order by started desc, id desc limit ?",
        [*values, limit],
    ).fetchall()
    return [_found(db, session) for (key,) in ids if (session := session_with_id(db, key))]


def session_with_id(db: Database, session_id: str) -> Session | None:
    row = db.execute(f"select {SESSION_COLUMNS} from {SESSIONS} where sessions.id = ?", [session_id]).fetchone()
    return Session(*row) if row else None


def cue_flags(db: Database, hold_id: str) -> list[tuple[str, str | None]]:
    """The id of each of a hold's cues, in order, and who has flagged it."""
    return db.execute("select id, flagged_by from cues where hold = ? order by time_s, rowid", [hold_id]).fetchall()


def flag_cue(db: Database, cue_id: str, flagger: str | None) -> None:
    db.execute("update cues set flagged_by = ? where id = ?", [flagger, cue_id])


def _found(db: Database, session: Session) -> Found:
    [row] = db.execute(
        """select total(seen), total(not seen), avg(score), total((select count(*) from cues where hold = holds.id))
        from holds where session = ?""",
        [session.id],
    )
    return Found(session, int(row[0]), int(row[1]), row[2], int(row[3]))
