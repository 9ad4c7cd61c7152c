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

from kiosk.coach.events import Cue, Hold
from kiosk.store.database import open_database
from kiosk.store.history import Session, save_hold, sessions
from kiosk.store.recorder import Recorder
from poses.families import Family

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
            with open_database(path) as db:
                for number in count():
                    save_hold(db, session, hold(number))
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
    with open_database(tmp_path / "kiosk.db") as db:
        assert list(db.execute("pragma integrity_check")) == [("ok",)]
        stored = {session.id: holds for session, holds in sessions(db)}
    assert len(lines) == KILLS and len(stored) > KILLS / 2
    for key, reported in map(str.split, lines):
        assert stored.get(key, []) in ([*map(hold, range(int(reported) + extra))] for extra in (0, 1))


def test_a_full_disk_is_reported_and_its_holds_are_saved_once_there_is_room(tmp_path):
    recorder, session, room = Recorder(tmp_path / "kiosk.db"), Session(), {"pages": 1}

    def save(db, number):
        db.execute(f"pragma max_page_count = {room['pages']}")
        save_hold(db, session, hold(number))

    for number in range(20):
        recorder.keep(partial(save, number=number))
    assert "disk is full" in str(recorder.after(lambda: recorder.trouble).result())
    room["pages"] = 1_000_000
    recorder.close()
    with open_database(tmp_path / "kiosk.db") as db:
        assert list(sessions(db)) == [(session, [*map(hold, range(20))])]


if __name__ == "__main__":
    kill_writers(Path(sys.argv[1]))
