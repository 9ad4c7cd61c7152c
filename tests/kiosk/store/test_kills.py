"""As a program, this file kills a writer again and again. It has a process of its own, so that it may fork."""

import os
import random
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count
from pathlib import Path

from kiosk.store.history import Session
from kiosk.store.store import open_store
from kiosk.store.worker import DatabaseWorker
from poses.families import Family
from poses.results import Cue, Hold
from tests.records import sql

KILLS = 200


def hold(number):
    return Hold(
        number, number + 1, Family.OTHER, None, None, None, None, (Cue(number, "a", "x" * 900, 1, 2, 3, ()),) * 2
    )


def kill_writers(path):
    """Prints each writer's session, and how many holds it had reported as saved."""
    rng = random.Random(0)
    for _ in range(KILLS):
        session, (ours, theirs) = Session(), os.pipe()
        if (writer := os.fork()) == 0:
            with open_store(path) as store:
                for number in count():
                    store.history.save_hold(session, hold(number))
                    os.write(theirs, b".")
        os.close(theirs)
        with os.fdopen(ours, "rb") as reports:
            first = reports.read(rng.random() < 0.8)  # the rest are killed while they make, open or recover the file
            time.sleep(rng.uniform(0, 0.01))
            os.kill(writer, signal.SIGKILL)
            os.waitpid(writer, 0)
            print(session.id, len(first + reports.read()), flush=True)


def test_200_kills_lose_at_most_the_hold_in_progress(tmp_path):
    lines = subprocess.check_output([sys.executable, __file__, tmp_path / "kiosk.db"], text=True).splitlines()
    with open_store(tmp_path / "kiosk.db") as store:
        assert list(sql(store).execute("pragma integrity_check")) == [("ok",)]
        stored = {session.id: holds for session, holds in store.history.sessions()}
    assert len(lines) == KILLS and len(stored) > KILLS / 2
    for key, reported in map(str.split, lines):
        assert stored.get(key, []) in ([*map(hold, range(int(reported) + extra))] for extra in (0, 1))


def test_a_full_disk_is_reported_and_its_holds_are_saved_once_there_is_room(tmp_path):
    worker, session, room = DatabaseWorker(tmp_path / "kiosk.db"), Session(), {"pages": 1}

    def save(store, number):
        sql(store).execute(f"pragma max_page_count = {room['pages']}")
        store.history.save_hold(session, hold(number))

    for number in range(20):
        worker.keep(partial(save, number=number))
    assert "disk is full" in str(worker.after(lambda: worker.trouble).result())
    room["pages"] = 1_000_000
    worker.close()
    with open_store(tmp_path / "kiosk.db") as store:
        assert list(store.history.sessions()) == [(session, [*map(hold, range(20))])]


if __name__ == "__main__":
    kill_writers(Path(sys.argv[1]))
