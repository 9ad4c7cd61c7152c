"""Finds sessions for staff."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from sqlite_utils import Database

from kiosk.store.history import IS_PARTIAL, History, Session
from kiosk.store.members import Members, search_clause
from kiosk.store.overview import day_start
from kiosk.system.typed_text import searchable


@dataclass(frozen=True)
class Filter:
    member: str = ""  # a number, part of a name, or "guest"
    first_day: date | None = None
    last_day: date | None = None
    pose: str = ""
    family: str = ""
    flagged: bool = False
    before: tuple[str, str] | None = None  # the start and id of the last session of the page before


class SessionRow(NamedTuple):
    session: Session
    holds: int
    unseen: int
    score: float | None
    cues: int
    partial: int  # how many of the scores leave something out
    grading: int | None


def find_sessions(db: Database, wanted: Filter, limit: int) -> list[SessionRow]:
    """Find the sessions that pass the filter, newest first."""
    conditions: list[str] = ["true"]
    values: list[object] = []

    def need(condition: str, *parameters: object) -> None:
        conditions.append(condition)
        values.extend(parameters)

    if member := wanted.member and Members(db).find(wanted.member):
        need("member = ?", member.id)
    elif searchable(wanted.member) == "guest":
        need("+member is null")
    elif wanted.member:
        condition, words = search_clause(wanted.member)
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
    return [_session_row(db, session) for (key,) in ids if (session := History(db).session_with_id(key))]


def _session_row(db: Database, session: Session) -> SessionRow:
    [row] = db.execute(
        f"""select total(seen), total(not seen), avg(score), total((select count(*) from cues where hold = holds.id)),
        total({IS_PARTIAL}), max(grading) from holds where session = ?""",
        [session.id],
    )
    return SessionRow(session, int(row[0]), int(row[1]), row[2], int(row[3]), int(row[4]), row[5])
