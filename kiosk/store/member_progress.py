"""One member's results over time."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import NamedTuple, Self

from sqlite_utils import Database

from kiosk.store.history import IS_PARTIAL
from kiosk.store.overview import monday_of

_AVERAGES = "avg(score) as score, avg(range_percent) as range_percent, avg(held_s) as held_s"


class Means(NamedTuple):
    """Counts and means for a group of holds. The means are over the holds that were seen.

    The score is the mean of only those with the group's newest grading.
    """

    holds: int
    unseen: int  # steps that were timed although the pose was not made out
    score: float | None
    range_percent: float | None
    held_s: float | None
    load: float  # the share of the sessions' load that went on these holds
    partial: int  # how many of the scores in the mean leave something out
    grading: int | None  # None with no score


@dataclass(frozen=True)
class Progress:
    days: dict[date, Means]
    families: dict[str, Means]
    poses: dict[str, Means]
    changes: list[tuple[date, str, int]]  # the first day that one grading used another version of a pose

    @classmethod
    def read(cls, db: Database, member_id: str, family: str = "", pose: str = "") -> Self:
        """Read a member's progress. Naming a family or a pose narrows `days` and `changes` to it."""
        mine = f"""with timed as (
                select id, date(started, 'localtime') as day, effort * seconds / 60
                    / (select total(end_s - start_s) from holds where session = sessions.id) as load_a_second
                from sessions where member = :member limit -1),
            mine as (
                select day, family, pose, seen, score, range_percent, iif(seen, end_s - start_s, null) as held_s,
                (end_s - start_s) * load_a_second as load, template, started,
                instr(part_scores, 'arms') > 0 as has_arms, {IS_PARTIAL} as is_partial, grading
                from timed cross join holds on session = timed.id)"""
        chosen = "(:family in ('', family)) and (:pose = '' or :pose = pose)"
        values = {"member": member_id, "family": family, "pose": pose}

        def means(column: str, condition: str) -> dict[str, Means]:
            rows = db.execute(
                f"""{mine} select {column}, sum(seen), sum(not seen), avg(score), avg(range_percent), avg(held_s),
                total(load), sum(is_partial), max(iif(score is null, null, grading))
                from ({_with_newest_scores(column, condition)}) group by 1 order by 1""",
                values,
            )
            return {key: Means(*rest) for key, *rest in rows}

        # Poses differ more than days do, so each hold counts by how far it is from the member's usual in that pose.
        # An easier form's arms are not scored, so it has a usual of its own, and so has each grading.
        days = db.execute(
            f"""{mine}, chosen as materialized ({_with_newest_scores("day", chosen)}),
            usual as (select pose, has_arms, grading, {_AVERAGES} from chosen group by pose, has_arms, grading),
            overall as (select grading, {_AVERAGES} from chosen group by grading)
            select day, sum(seen), sum(not seen), min({_like_for_like("score")}, 100),
                {_like_for_like("range_percent")}, {_like_for_like("held_s")}, total(load), sum(is_partial),
                max(iif(chosen.score is null, null, grading))
            from chosen join overall using (grading) join usual using (grading, has_arms)
            where usual.pose is chosen.pose
            group by day order by day""",
            values,
        )
        changes = db.execute(
            f"""{mine} select distinct day, templates.pose, version from (
                select day, template, lag(template) over (partition by pose, grading order by started) as before
                from mine where {chosen} and template is not null)
            join templates on templates.id = template where before != template order by day""",
            values,
        )
        return cls(
            {date.fromisoformat(day): Means(*rest) for day, *rest in days},
            means("family", "true"),
            means("pose", "pose is not null"),
            [(date.fromisoformat(day), slug, version) for day, slug, version in changes],
        )

    @property
    def regraded(self) -> list[date]:
        """The days whose scores come from another grading than those before them."""
        gradings = [(day, means.grading) for day, means in self.days.items() if means.grading]
        return [day for (_, before), (day, grading) in pairwise(gradings) if grading != before]

    @property
    def weekly_load(self) -> dict[date, float]:
        weeks: defaultdict[date, float] = defaultdict(float)
        for day, means in self.days.items():
            weeks[monday_of(day)] += means.load
        return {monday: load for monday, load in weeks.items() if load}


def _with_newest_scores(group: str, condition: str) -> str:
    """A query for the member's holds that meet `condition`, in which a `group` has only its newest grading's scores."""
    return f"""select day, family, pose, seen, range_percent, held_s, load, has_arms, grading,
        iif(grading = newest, score, null) as score, is_partial and grading = newest as is_partial
        from mine left join (select {group}, max(grading) as newest from mine
            where score is not null and {condition} group by 1) using ({group}) where {condition}"""


def _like_for_like(column: str) -> str:
    return f"max(avg(chosen.{column} - usual.{column} + overall.{column}), 0)"
