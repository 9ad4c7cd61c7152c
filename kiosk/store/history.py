"""Sessions and their holds. Only measurements are kept: no picture, and no skeleton."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlite_utils import Database

from kiosk.coach.events import Cue, Hold
from kiosk.store.database import insert, new_id, now, writing
from poses.families import Family
from poses.skeleton import Joint

SESSION_COLUMNS = "sessions.id, member, sessions.started, flow, left_at, seconds, effort, number, name"
SESSIONS = "sessions left join members on members.id = member"


@dataclass(frozen=True)
class Session:
    id: str = field(default_factory=new_id)
    member_id: str | None = None  # None for a guest
    started: str = field(default_factory=now)
    flow: str | None = None
    left_at: str | None = None  # the pose at which a flow was left unfinished
    seconds: float = 0.0  # of practice, pauses aside
    effort: int | None = None  # the member's own rating, from 1 to 10
    member_number: str | None = field(default=None, compare=False)  # these two are only read
    member_name: str | None = field(default=None, compare=False)

    @property
    def load(self) -> float | None:
        """Training load: effort times minutes."""
        return None if self.effort is None else self.effort * self.seconds / 60


def save_session(db: Database, session: Session) -> None:
    """Store or update it: under the member's name only if they have consented, and have not been erased meanwhile."""
    db.execute(
        """insert into sessions (id, member, started, flow, left_at, seconds, effort)
        values (:id, (select id from members where id = :member_id and consented is not null),
            :started, :flow, :left_at, :seconds, :effort)
        on conflict do update set left_at = excluded.left_at, seconds = excluded.seconds, effort = excluded.effort""",
        asdict(session),
    )


def save_hold(db: Database, session: Session, hold: Hold) -> None:
    """Store all of it, with its session, or none."""
    hold_id, repeated = new_id(), {"started": session.started, "pose": hold.pose}
    with writing(db):
        save_session(db, session)
        [(template,)] = db.execute(
            "select (select id from templates where pose = ? and version = ?)", [hold.pose, hold.template_version]
        )
        measured = ("start_s", "end_s", "family", "side", "seen", "score", "range_percent", "steadiness")
        columns = {name: getattr(hold, name) for name in measured} | {"part_scores": json.dumps(hold.part_scores)}
        insert(db, "holds", id=hold_id, session=session.id, template=template, **columns, **repeated)
        for cue in hold.cues:
            evidence = ("time_s", "text", "measured_deg", "target_deg", "limit_deg")
            columns = {name: getattr(cue, name) for name in evidence}
            joints = " ".join(joint.name.lower() for joint in cue.joints)
            insert(db, "cues", id=new_id(), hold=hold_id, check_name=cue.check, joints=joints, **columns, **repeated)


def merge_sessions(db: Database, part: Session, whole: Session) -> None:
    """Move `part`'s holds into `whole`, and drop it. The two must share their start."""
    with writing(db):
        save_session(db, whole)
        db.execute("update holds set session = ? where session = ?", [whole.id, part.id])
        db.execute("delete from sessions where id = ?", [part.id])


def sessions(
    db: Database, member_id: str | None = None, last: int | None = None
) -> Iterator[tuple[Session, list[Hold]]]:
    """Everyone's or one member's, all or the `last` few, oldest first, one at a time."""
    query = f"select {SESSION_COLUMNS} from {SESSIONS} {'where member = :member' if member_id else ''} order by started"
    rows = db.execute(f"{query} desc limit :last" if last else query, {"member": member_id, "last": last})
    for row in reversed(rows.fetchall()) if last else rows:
        yield Session(*row), list(holds_of(db, row[0]).values())


def holds_of(db: Database, session_id: str) -> dict[str, Hold]:
    """By id, in the order that they were held."""
    cues: dict[str, list[Cue]] = {}
    for hold_id, *row in db.execute(
        """select hold, time_s, check_name, text, measured_deg, target_deg, limit_deg, joints from holds
        join cues on hold = holds.id where session = ? order by time_s, cues.rowid""",
        [session_id],
    ):
        cues.setdefault(hold_id, []).append(_cue(*row))
    rows = db.execute(
        """select holds.id, start_s, end_s, family, holds.pose, side, score, version, part_scores, range_percent,
        steadiness, seen from holds left join templates on templates.id = template where session = ? order by start_s""",
        [session_id],
    )
    holds = {}
    for key, start_s, end_s, family, pose, side, score, version, parts, range_percent, steadiness, seen in rows:
        details = tuple(cues.get(key, ())), json.loads(parts), range_percent, steadiness, bool(seen)
        holds[key] = Hold(start_s, end_s, Family(family), pose, side, score, version, *details)
    return holds


def _cue(time_s: float, check: str, text: str, *rest: Any) -> Cue:
    measured_deg, target_deg, limit_deg, joints = rest
    lit = tuple(Joint[name.upper()] for name in joints.split())
    return Cue(time_s, check, text, measured_deg, target_deg, limit_deg, lit)
