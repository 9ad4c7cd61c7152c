import json
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest
from sqlite_utils import Database

from kiosk.content.assets import catalogue
from kiosk.errors import KioskError
from kiosk.store.history import Session
from kiosk.store.schema import migrations
from kiosk.store.store import open_store
from kiosk.store.worker import DatabaseWorker
from poses.body.skeleton import Joint
from poses.families import Family
from poses.results import CHECKS_ONLY_GRADING, Cue, Hold
from tests.records import saving, sql

CUE = Cue(3.0, "trunk-lean", "It's; -- a cue", 22.0, 1.0, 10.0, (Joint.PELVIS, Joint.NECK))
GRADED = Hold(1.0, 9.0, Family.STANDING, "warrior-2", "left", 87.0, 1, (CUE,), {"trunk": 87.0}, 64.0, 90.5)
UNNAMED = Hold(12.0, 15.0, Family.OTHER, None, None, None, None, ())


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kiosk.db"


def test_a_new_database_is_private_and_has_the_starters_published(path):
    with open_store(path) as store:
        published = store.library().templates
    assert published.keys() == catalogue().keys()
    assert {(each.version, each.starter) for each in published.values()} == {(1, True)}
    assert path.stat().st_mode & 0o777 == 0o600


def test_publishing_is_reversible_and_leaves_history_alone(path):
    session = Session()
    with open_store(path) as store:
        templates = store.templates
        templates.update_starters()
        for hold in (GRADED, UNNAMED):
            store.history.save_hold(session, hold)
        starter = templates.published()["warrior-2"]
        draft = templates.add(starter.model_copy(update={"starter": False}))
        assert templates.published()["warrior-2"] == starter
        templates.publish("warrior-2")
    with open_store(path) as store:
        templates = store.templates
        assert templates.published()["warrior-2"] == draft
        assert list(store.history.sessions()) == [(session, [GRADED, UNNAMED])]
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
        with open_store(path):
            pass
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute(statement)
    connection.close()
    before = path.read_bytes()
    with pytest.raises(KioskError, match=cause), open_store(path):
        pass
    assert path.read_bytes() == before


def test_a_hold_keeps_what_its_score_leaves_out(path):
    hold = replace(GRADED, template_version=None, unchecked=("knee-caves", "arms"), partly_seen=("legs", "arms"))
    with open_store(path) as store:
        store.history.save_hold(session := Session(), hold)
        assert list(store.history.sessions()) == [(session, [hold])]


def test_a_file_that_is_no_database_is_explained(path):
    path.write_text("members\n" * 99)
    with pytest.raises(KioskError, match="not a database"), open_store(path):
        pass


def test_a_hold_that_meets_a_lock_is_kept_and_saved_later(path, monkeypatch):
    monkeypatch.setattr("kiosk.store.worker._LOCK_WAIT_S", 0)
    patient, hasty = DatabaseWorker(path), DatabaseWorker(path)
    with open_store(path) as store:
        sql(store).execute("begin immediate")
        for worker in (patient, hasty):
            worker.keep(saving(session=Session(), hold=UNNAMED))
        with pytest.raises(KioskError, match=r"1 records could not be saved.*locked"):
            hasty.close()
        assert "locked" in str(patient.after(lambda: patient.trouble).result())
        sql(store).execute("rollback")
        patient.retry()
        assert patient.after(lambda: patient.trouble).result() is None
        assert [holds for _, holds in store.history.sessions()] == [[UNNAMED]]
    patient.close()


def test_a_database_of_the_first_format_opens_whole(path):
    db = Database(path)
    migrations.apply(db, stop_before="members_and_staff")
    content = json.dumps(json.loads((Path(__file__).parents[2] / "released/pack.json").read_bytes())["templates"][0])
    db.execute("insert into templates values ('t', 'warrior-2', 1, '2026', ?)", [content])
    db.execute("insert into publications values ('p', 't', '2026')")
    db.execute("insert into sessions values ('s', null, '2026-12-01T10:00:00.000+00:00')")
    db.execute(
        """insert into holds values ('h', 's', 1, 9, 'standing', 'left', 87, '{"trunk": 87.0}', 64, 90.5, 't')"""
    )
    db.execute("insert into cues values ('c', 'h', 3, 'trunk-lean', ?, 22, 1, 10, 'pelvis neck')", [CUE.text])
    db.close()
    path.chmod(0o644)
    with open_store(path) as store:
        assert list(store.history.sessions()) == [
            (
                Session("s", None, "2026-12-01T10:00:00.000+00:00", seconds=9),
                [replace(GRADED, grading=CHECKS_ONLY_GRADING)],
            )
        ]
        assert list(sql(store).execute("select pose, started from cues")) == [
            ("warrior-2", "2026-12-01T10:00:00.000+00:00")
        ]
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_write_that_can_never_work_holds_up_no_other_and_its_warning_outlasts_them(path, caplog):
    worker = DatabaseWorker(path)
    worker.keep(lambda store: sql(store).execute("insert into sessions (id) values ('no start')"))
    worker.keep(lambda store: {}["Zoë"])
    worker.keep(saving(session=Session(), hold=UNNAMED))
    assert "2 records could not be saved" in worker.after(lambda: worker.warnings).result()[0]
    with pytest.raises(KioskError, match="2 records could not be saved"):
        worker.close()
    with open_store(path) as store:
        assert [holds for _, holds in store.history.sessions()] == [[UNNAMED]]
    assert "IntegrityError" in caplog.text and "KeyError: " not in caplog.text
