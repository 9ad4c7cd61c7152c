"""Sessions and their holds. Only measurements are kept: no picture, and no skeleton."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlite_utils import Database

from kiosk.coach.events import Cue, Hold
from kiosk.store.database import new_id, now
from poses.families import Family
from poses.skeleton import Joint


@dataclass(frozen=True)
class Session:
    id: str = field(default_factory=new_id)
    member: str | None = None  # None for a guest
    started: str = field(default_factory=now)


def save_hold(db: Database, session: Session, hold: Hold) -> None:
    """All of it or none. A session is stored with its first hold, so an empty one leaves nothing."""
    hold_id = new_id()
    with db.atomic():
        db.execute("insert or ignore into sessions values (?, ?, ?)", [session.id, session.member, session.started])
        db.execute(
            """insert into holds values
            (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (select id from templates where pose = ? and version = ?))""",
            [
                hold_id,
                session.id,
                hold.start_s,
                hold.end_s,
                hold.family.value,
                hold.side,
                hold.score,
                json.dumps(hold.part_scores),
                hold.range_percent,
                hold.steadiness,
                hold.pose,
                hold.template_version,
            ],
        )
        for cue in hold.cues:
            joints = " ".join(joint.name.lower() for joint in cue.joints)
            db.execute(
                "insert into cues values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    new_id(),
                    hold_id,
                    cue.time_s,
                    cue.check,
                    cue.text,
                    cue.measured_deg,
                    cue.target_deg,
                    cue.limit_deg,
                    joints,
                ],
            )


def sessions(db: Database) -> Iterator[tuple[Session, list[Hold]]]:
    """Oldest first, one at a time."""
    for row in db.execute("select id, member, started from sessions order by started"):
        yield Session(*row), _holds(db, row[0])


def _holds(db: Database, session_id: str) -> list[Hold]:
    rows = db.execute(
        """select holds.id, start_s, end_s, family, pose, side, score, version, part_scores, range_percent,
        steadiness from holds left join templates on templates.id = template where session = ? order by start_s""",
        [session_id],
    )
    return [
        Hold(start_s, end_s, Family(family), pose, side, score, version, _cues(db, hold_id), json.loads(parts), *more)
        for hold_id, start_s, end_s, family, pose, side, score, version, parts, *more in rows
    ]


def _cues(db: Database, hold_id: str) -> tuple[Cue, ...]:
    rows = db.execute(
        """select time_s, check_name, text, measured_deg, target_deg, limit_deg, joints from cues
        where hold = ? order by time_s, rowid""",
        [hold_id],
    )
    return tuple(
        Cue(time_s, check, text, measured, target, limit, tuple(Joint[name.upper()] for name in joints.split()))
        for time_s, check, text, measured, target, limit, joints in rows
    )
