import sqlite3

import pytest

from kiosk.coach.events import Cue, Hold
from kiosk.errors import KioskError
from kiosk.store import database
from kiosk.store.database import open_database
from kiosk.store.history import Session, save_hold, sessions
from kiosk.store.recorder import Recorder
from kiosk.store.templates import Templates
from poses.families import Family
from poses.skeleton import Joint

CUE = Cue(3.0, "trunk-lean", "It's; -- a cue", 22.0, 1.0, 10.0, (Joint.PELVIS, Joint.NECK))
GRADED = Hold(1.0, 9.0, Family.STANDING, "warrior-2", "left", 87.0, 1, (CUE,), {"trunk": 87.0}, 64.0, 90.5)
UNNAMED = Hold(12.0, 15.0, Family.OTHER, None, None, None, None, ())


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kiosk.db"


def test_a_new_database_is_private_and_has_the_starters_published(path):
    with open_database(path) as db:
        published = Templates(db).published()
    assert (len(published), {(each.version, each.starter) for each in published.values()}) == (40, {(1, True)})
    assert path.stat().st_mode & 0o777 == 0o600


def test_publishing_is_reversible_and_leaves_history_alone(path):
    session = Session()
    with open_database(path) as db:
        templates = Templates(db)
        for hold in (GRADED, UNNAMED):
            save_hold(db, session, hold)
        starter = templates.published()["warrior-2"]
        draft = templates.add(starter.model_copy(update={"starter": False}))
        assert templates.published()["warrior-2"] == starter
        templates.publish("warrior-2")
    with open_database(path) as db:
        templates = Templates(db)
        assert templates.published()["warrior-2"] == draft
        assert list(sessions(db)) == [(session, [GRADED, UNNAMED])]
        templates.publish("warrior-2", 1)
        assert templates.published()["warrior-2"] == starter


@pytest.mark.parametrize(
    ("ours", "statement", "cause"),
    [
        (True, "insert into _sqlite_migrations values (9, 'yoga-kiosk', 'from_the_future', '')", "a newer release"),
        (False, "create table invoices (id)", "another program"),
    ],
)
def test_a_database_that_is_not_ours_to_change_is_left_untouched(path, ours, statement, cause):
    if ours:
        with open_database(path):
            pass
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute(statement)
    connection.close()
    before = path.read_bytes()
    with pytest.raises(KioskError, match=cause), open_database(path):
        pass
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_explained(path):
    path.write_text("members\n" * 99)
    with pytest.raises(KioskError, match="not a database"), open_database(path):
        pass


def test_a_hold_that_meets_a_lock_is_kept_and_saved_later(path, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_S", 0)
    recorder = Recorder(path)
    with open_database(path) as db:
        db.execute("begin immediate")
        recorder.save(UNNAMED)
        with pytest.raises(KioskError, match=r"1 of the session's holds could not be saved.*locked"):
            recorder.close()
        db.execute("rollback")
        recorder.close()
        assert [holds for _, holds in sessions(db)] == [[UNNAMED]]
