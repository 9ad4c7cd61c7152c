"""Fills a database with made-up practice, for tests and benchmarks."""

import random
import uuid
from datetime import UTC, datetime, timedelta

from kiosk.content.assets import catalogue, flows
from kiosk.store.database import stamp
from poses.results import CHECKS_ONLY_GRADING, GRADING

_SYLLABLES = ["an", "bel", "cor", "dé", "el", "fi", "gar", "hu", "io", "jan", "kö", "lu", "mar", "no", "ña", "ri", "sa"]


def sql(store):
    """The connection behind a store, for tests that set up or inspect what no user could."""
    return store._db


def saving(session, hold):
    return lambda store: store.history.save_hold(session, hold)


def fill(store, member_count, hold_count, days=365, seed=0):
    """Ten holds a session, a cue in three holds of ten, and one session in five a guest's. A few members come often.

    The grading changes a fifth of the way through, and at three fifths so does the template of warrior II,
    which begins every session.
    """
    rng, templates = random.Random(seed), store.templates
    templates.update_starters()

    def new_id():
        return str(uuid.UUID(int=rng.getrandbits(128), version=4))

    def name():
        return " ".join("".join(rng.choices(_SYLLABLES, k=3)).title() for _ in range(2))

    templates.publish("warrior-2", templates.add(templates.published()["warrior-2"]).version, "Test Instructor")
    templates = {
        (pose, version): key for key, pose, version in sql(store).execute("select id, pose, version from templates")
    }
    store.members.add_all((f"{number:05}", name()) for number in range(1, member_count + 1))
    sql(store).execute("update members set consented = created")
    members = [key for (key,) in sql(store).execute("select id from members order by number")]
    poses, count, end = list(catalogue().values()), hold_count // 10, datetime.now(UTC)
    with store.transaction():
        for number in range(count):
            share, session = number / count, new_id()
            started = stamp(end - timedelta(days=days * (1 - share)))
            member = members[int(len(members) * rng.random() ** 2)] if rng.random() < 0.8 else None
            flow, held = rng.choice([None, *flows()]), [catalogue()["warrior-2"], *rng.choices(poses, k=9)]
            left_at = held[-1].slug if flow and rng.random() < 0.2 else None
            row = session, member, started, flow, left_at, rng.uniform(300, 900), rng.choice([None, 3, 4, 5, 7])
            sql(store).conn.execute("insert into sessions values (?, ?, ?, ?, ?, ?, ?)", row)
            for place, pose in enumerate(held):
                hold, graded = new_id(), pose.checks and not pose.rest and rng.random() < 0.9
                score, version = min(rng.gauss(78 + 12 * share, 8), 100), 1 + (pose.slug == "warrior-2" and share > 0.6)
                sql(store).conn.execute(
                    "insert into holds values (?, ?, ?, ?, ?, ?, ?, '{}', ?, ?, ?, ?, ?, 1, ?, ?, ?)",
                    [
                        *(hold, session, 45 * place, 45 * place + rng.uniform(15, 30), pose.family.value),
                        *("left" if pose.two_sided else None, score if graded else None, rng.gauss(55 + 25 * share, 9)),
                        *(rng.uniform(70, 100), templates[pose.slug, version], started, pose.slug),
                        *(("knee-caves", "legs") if graded and share > 0.2 and place % 4 == 0 else ("", "")),
                        GRADING if share > 0.2 else CHECKS_ONLY_GRADING,
                    ],
                )
                if graded and rng.random() < 0.37 and (check := rng.choice(pose.checks)).say:
                    degrees = [check.limit_deg + check.sign * past for past in (rng.uniform(4, 15), -10, 0)]
                    joints = " ".join(joint.name.lower() for joint in check.joints)
                    sql(store).conn.execute(
                        "insert into cues values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, null, ?)",
                        [
                            new_id(),
                            hold,
                            45 * place + 5,
                            check.name,
                            check.as_typed,
                            *degrees,
                            joints,
                            started,
                            pose.slug,
                            check.key,
                        ],
                    )
