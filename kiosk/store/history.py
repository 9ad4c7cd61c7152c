"""Sessions and their holds. Only measurements are kept: no picture, and no skeleton."""

import json
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from pydantic import BaseModel, Field
from sqlite_utils import Database

from kiosk.store.database import insert, new_id, now, writing
from kiosk.store.settings import store_settings
from poses.body.skeleton import Joint
from poses.families import Family
from poses.results import Cue, Hold, verdict

_SESSION_COLUMNS = "sessions.id, member, sessions.started, flow, left_at, seconds, effort, number, name"
_SESSIONS = "sessions left join members on members.id = member"
# In SQL, `Hold.is_partial`.
IS_PARTIAL = "(score is not null and unchecked != '')"
EXPORT_COLUMNS = {
    "session": "sessions.id",
    "started": "datetime(sessions.started, 'localtime')",
    "number": "number",
    "name": "name",
    "flow": "flow",
    "session minutes": "round(seconds / 60, 1)",
    "effort": "effort",
    "load": "round(effort * seconds / 60, 1)",
    "pose": "holds.pose",
    "side": "side",
    "family": "family",
    "start second": "round(start_s, 1)",
    "seconds held": "iif(seen, round(end_s - start_s, 1), null)",
    "alignment": "round(score, 1)",
    "range": "round(range_percent, 1)",
    "steadiness": "round(steadiness, 1)",
    "template version": "(select version from templates where id = template)",
    "cues": "(select group_concat(text, ' ') from cues where hold = holds.id)",
    "seen": "iif(seen, 'yes', 'no')",
    "verdict": """verdict(
        score, grading, exists (select 1 from cues where hold = holds.id), part_scores, unchecked, partly_seen)""",
    "not checked": "unchecked",
    "grading": "grading",
    "teacher": "teacher",
    "talk": "talk",
}


@dataclass(frozen=True)
class Session:
    id: str = field(default_factory=new_id)
    member_id: str | None = None  # None for a guest
    started: str = field(default_factory=now)
    flow: str | None = None
    left_at: str | None = None  # the pose at which a flow was left unfinished
    seconds: float = 0.0  # of practice, pauses aside
    effort: int | None = None  # the member's own rating, from 1 to 10
    member_number: str | None = field(default=None, compare=False)  # filled in on reading, never saved
    member_name: str | None = field(default=None, compare=False)  # filled in on reading, never saved

    @property
    def load(self) -> float | None:
        """Training load: effort times minutes."""
        return None if self.effort is None else self.effort * self.seconds / 60


class HistoryEntry(BaseModel, frozen=True, ser_json_inf_nan="constants"):
    """One write to the history, as data, so that it can wait in a file. Ids sort by when the entries were made."""

    id: str = Field(default_factory=lambda: f"{time.time_ns()}-{new_id()}")
    session: Session
    hold: Hold | None = None
    merged: Session | None = None  # a guest's session whose holds become this one's


class History:
    def __init__(self, db: Database) -> None:
        self._db = db

    def save(self, entry: HistoryEntry) -> None:
        """Store an entry. A hold takes its id from the entry's, so saving it again adds nothing."""
        if entry.hold:
            self.save_hold(entry.session, entry.hold, entry.id.partition("-")[2])
        elif entry.merged:
            self.merge_sessions(entry.merged, entry.session)
        else:
            self.save_session(entry.session)

    def note_loss(self) -> None:
        """Record for staff that some practice could not be kept."""
        store_settings(self._db, loss_found=now())

    def save_session(self, session: Session) -> None:
        """Store or update a session.

        It bears the member's name only if they have consented, and are not erased by now.
        """
        self._db.execute(
            """insert into sessions (id, member, started, flow, left_at, seconds, effort)
            values (:id, (select id from members where id = :member_id and consented is not null),
                :started, :flow, :left_at, :seconds, :effort)
            on conflict do update
            set left_at = excluded.left_at, seconds = excluded.seconds, effort = excluded.effort""",
            asdict(session),
        )

    def save_hold(self, session: Session, hold: Hold, hold_id: str | None = None) -> None:
        """Store a hold with its cues and its session, in one transaction, unless `hold_id` is already stored."""
        hold_id, repeated = hold_id or new_id(), {"started": session.started, "pose": hold.pose}
        with writing(self._db):
            if self._db.execute("select 1 from holds where id = ?", [hold_id]).fetchone():
                return
            self.save_session(session)
            [(template,)] = self._db.execute(
                "select (select id from templates where pose = ? and version = ?)", [hold.pose, hold.template_version]
            )
            measured = ("start_s", "end_s", "family", "side", "seen", "score", "range_percent", "steadiness", "grading")
            columns = {name: getattr(hold, name) for name in measured} | {
                "part_scores": json.dumps(hold.part_scores),
                "unchecked": " ".join(hold.unchecked),
                "partly_seen": " ".join(hold.partly_seen),
            }
            insert(self._db, "holds", id=hold_id, session=session.id, template=template, **columns, **repeated)
            for cue in hold.cues:
                evidence = ("time_s", "text", "measured_deg", "target_deg", "limit_deg", "probe")
                columns = {name: getattr(cue, name) for name in evidence}
                joints = " ".join(joint.name.lower() for joint in cue.joints)
                insert(
                    self._db,
                    "cues",
                    id=new_id(),
                    hold=hold_id,
                    check_name=cue.check,
                    joints=joints,
                    **columns,
                    **repeated,
                )

    def merge_sessions(self, part: Session, whole: Session) -> None:
        """Move `part`'s holds into `whole`, and drop it. The two must share their start."""
        with writing(self._db):
            self.save_session(whole)
            self._db.execute("update holds set session = ? where session = ?", [whole.id, part.id])
            self._db.execute("delete from sessions where id = ?", [part.id])

    def sessions(self, member_id: str | None = None, last: int | None = None) -> Iterator[tuple[Session, list[Hold]]]:
        """Yield sessions with their holds, oldest first: everyone's or one member's, all or the `last` few."""
        whose = "where member = :member" if member_id else ""
        query = f"select {_SESSION_COLUMNS} from {_SESSIONS} {whose} order by started"
        rows = self._db.execute(f"{query} desc limit :last" if last else query, {"member": member_id, "last": last})
        for row in reversed(rows.fetchall()) if last else rows:
            yield Session(*row), list(self.holds_of(row[0]).values())

    def holds_of(self, session_id: str) -> dict[str, Hold]:
        """A session's holds by id, in the order that they were held."""
        cues: dict[str, list[Cue]] = {}
        for hold_id, *row in self._db.execute(
            """select hold, time_s, check_name, text, measured_deg, target_deg, limit_deg, joints, probe from holds
            join cues on hold = holds.id where session = ? order by time_s, cues.rowid""",
            [session_id],
        ):
            cues.setdefault(hold_id, []).append(_cue(*row))
        rows = self._db.execute(
            """select holds.id, start_s, end_s, family, holds.pose, side, score, version, part_scores, range_percent,
            steadiness, seen, unchecked, partly_seen, grading from holds left join templates on templates.id = template
            where session = ? order by start_s""",
            [session_id],
        )
        holds = {}
        for key, start_s, end_s, family, pose, side, score, version, *rest in rows:
            parts, range_percent, steadiness, seen, unchecked, partly_seen, grading = rest
            details = tuple(cues.get(key, ())), json.loads(parts), range_percent, steadiness, bool(seen)
            basis = tuple(unchecked.split()), tuple(partly_seen.split()), grading
            holds[key] = Hold(start_s, end_s, Family(family), pose, side, score, version, *details, *basis)
        return holds

    def session_with_id(self, session_id: str) -> Session | None:
        row = self._db.execute(
            f"select {_SESSION_COLUMNS} from {_SESSIONS} where sessions.id = ?", [session_id]
        ).fetchone()
        return Session(*row) if row else None

    def cue_flags(self, hold_id: str) -> list[tuple[str, str | None]]:
        """The id of each of a hold's cues, in order, and who has flagged it."""
        return self._db.execute(
            "select id, flagged_by from cues where hold = ? order by time_s, rowid", [hold_id]
        ).fetchall()

    def flag_cue(self, cue_id: str, flagger: str | None) -> None:
        self._db.execute("update cues set flagged_by = ? where id = ?", [flagger, cue_id])

    def export_rows(self, member_id: str | None) -> Iterator[tuple[Any, ...]]:
        """A row of `EXPORT_COLUMNS` for each hold, oldest first: everyone's, or one member's."""
        self._db.conn.create_function("verdict", 6, _verdict, deterministic=True)
        return self._db.execute(
            f"""select {", ".join(EXPORT_COLUMNS.values())} from {_SESSIONS}
            cross join holds on session = sessions.id {"where member = ?" if member_id else ""}
            order by sessions.started, sessions.id, start_s""",
            [member_id] if member_id else [],
        )


def _verdict(score: float | None, grading: int, has_cue: int, parts: str, unchecked: str, partly_seen: str) -> str:
    judged = json.loads(parts) if unchecked else ()
    return verdict(score, grading, bool(has_cue), judged, unchecked.split(), partly_seen.split())


def _cue(time_s: float, check: str, text: str, *rest: Any) -> Cue:
    measured_deg, target_deg, limit_deg, joints, probe = rest
    cued_joints = tuple(Joint[name.upper()] for name in joints.split())
    return Cue(time_s, check, text, measured_deg, target_deg, limit_deg, cued_joints, probe)
