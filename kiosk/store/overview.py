"""How the kiosk has been used lately. Each figure reads one range of one index."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple, Self

from sqlite_utils import Database

from kiosk.store.database import now, stamp

# How many weeks are listed one by one.
WEEKS = 12
# The period that the other figures cover: four whole weeks.
RECENT_DAYS = 28
_MOST_ROWS = 8


class Week(NamedTuple):
    monday: date
    sessions: int
    by_members: int
    minutes: float


def day_start(day: date) -> str:
    """A day's local midnight, in the form that times are stored in."""
    return stamp(datetime.combine(day, time()))


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


@dataclass(frozen=True)
class Overview:
    weeks: list[Week]
    members: int  # who practised in the recent days
    returning: int  # of those, who had practised before
    holds: int  # of poses that are scored at all
    ungraded: int
    unseen: int  # steps of such poses that were timed although the pose was not made out
    flows: list[tuple[str, int, int, str | None, int]]  # begun, left early, where most often, and how often there
    faults: list[tuple[str, str, int]]  # pose, check, cues
    flagged: int
    loss_found: str | None  # when the kiosk found that practice had been lost, if that was in the recent days

    @classmethod
    def read(cls, db: Database, rests: list[str]) -> Self:
        """Read the figures. `rests` are the poses that are only timed."""
        since, monday = now(timedelta(days=RECENT_DAYS)), monday_of(date.today())
        [(members, returning)] = db.execute(
            """select count(*), coalesce(sum(visits > 1 or exists (
                select 1 from sessions where member = recent.member and started < :since)), 0)
            from (select member, count(*) as visits from sessions indexed by sessions_by_start
                where started >= :since and +member is not null group by +member) as recent""",
            {"since": since},
        )
        [(holds, graded, unseen)] = db.execute(
            f"""select count(*) filter (where seen), count(score), count(*) filter (where not seen)
            from holds indexed by holds_by_start
            where started >= ? and (pose is null or pose not in ({", ".join("?" * len(rests))}))""",
            [since, *rests],
        )
        faults = db.execute(
            """select pose, check_name, count(*) from cues indexed by cues_by_start where started >= ?
            group by pose, check_name order by 3 desc limit ?""",
            [since, _MOST_ROWS],
        ).fetchall()
        [(flagged,)] = db.execute("select count(*) from cues where flagged_by is not null")
        [(loss_found,)] = db.execute(
            "select max(value) from settings where name = 'loss_found' and value >= ?", [since]
        )
        weeks = [_week(db, monday - timedelta(weeks=ago)) for ago in reversed(range(WEEKS))]
        flows = _flows(db, since)
        return cls(weeks, members, returning, holds, holds - graded, unseen, flows, faults, flagged, loss_found)


def _week(db: Database, monday: date) -> Week:
    [row] = db.execute(
        "select count(*), count(member), total(seconds) / 60 from sessions where started >= ? and started < ?",
        [day_start(monday), day_start(monday + timedelta(weeks=1))],
    )
    return Week(monday, *row)


def _flows(db: Database, since: str) -> list[tuple[str, int, int, str | None, int]]:
    return db.execute(
        """select flow, sum(count), sum(left_early), left_at, max(left_early) from (
            select flow, left_at, count(*) as count, count(left_at) as left_early from sessions
            where started >= ? and flow is not null group by flow, left_at)
        group by flow order by 3 desc""",
        [since],
    ).fetchall()
