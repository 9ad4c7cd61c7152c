import contextlib
import errno
import multiprocessing
import os
import signal
from pathlib import Path
from unittest import mock

import pytest

from kiosk.errors import KioskError
from kiosk.store.history import HistoryEntry, Session
from kiosk.store.store import open_store
from kiosk.store.unsaved_files import UnsavedFiles
from kiosk.store.worker import DatabaseWorker
from poses.body.skeleton import Joint
from poses.families import Family
from poses.results import Cue, Hold
from tests.records import sql

CUE = Cue(3.0, "trunk-lean", "Stand tall.", 22.0, 1.0, 10.0, (Joint.PELVIS, Joint.NECK))
HOLD = Hold(1.0, 9.0, Family.STANDING, "tree", "left", 87.0, None, (CUE,), {"trunk": 87.0}, unchecked=("arms",))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data/kiosk.db"


@pytest.fixture
def member(path):
    with open_store(path) as store:
        store.members.set_consent(member := store.members.add("1", "Test Member"), True)
    return member


@contextlib.contextmanager
def locked(path):
    with open_store(path) as store, mock.patch("kiosk.store.worker._LOCK_WAIT_S", 0):
        sql(store).execute("begin immediate")
        yield


def stop_while_locked(path, *entries):
    """Returns what the kiosk says as it stops."""
    with locked(path), pytest.raises(KioskError) as complaint, contextlib.closing(DatabaseWorker(path)) as worker:
        for entry in entries:
            worker.keep_history(entry)
    return str(complaint.value)


def history_after_a_start(path):
    DatabaseWorker(path).close()
    with open_store(path) as store:
        return list(store.history.sessions())


def files(path):
    return list(path.parent.parent.rglob("*.unsaved-*"))


def fill_disk(monkeypatch, folder):
    real_open = Path.open

    def full_open(file, mode="r", *more, **named):
        if "w" in mode and file.is_relative_to(folder):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(file, mode, *more, **named)

    monkeypatch.setattr(Path, "open", full_open)


def test_practice_outlasts_a_stop_in_order_and_is_stored_once(path, member):
    session = Session(member_id=member.id, seconds=30)
    guest, rated = Session(started=session.started), Session(session.id, member.id, session.started, effort=4)
    entries = [
        HistoryEntry(session=guest, hold=HOLD),
        HistoryEntry(session=session, merged=guest),
        HistoryEntry(session=rated),
    ]
    assert "3 of them are kept" in stop_while_locked(path, *entries)
    assert [file.stat().st_mode & 0o777 for file in files(path)] == [0o600] * 3
    assert history_after_a_start(path) == [(rated, [HOLD])] and not files(path)
    UnsavedFiles(path).write(entries[0])  # as after a kill between storing it and deleting its file
    assert history_after_a_start(path) == [(rated, [HOLD])] and not files(path)


def practise_until_killed(path):
    with locked(path):
        worker = DatabaseWorker(path)
        worker.keep_history(HistoryEntry(session=Session(), hold=HOLD))
        worker.after(lambda: os.kill(os.getpid(), signal.SIGKILL)).result()


def test_it_outlasts_a_kill(path):
    kiosk = multiprocessing.get_context("spawn").Process(target=practise_until_killed, args=[path])
    kiosk.start()
    kiosk.join()
    assert kiosk.exitcode == -signal.SIGKILL and [holds for _, holds in history_after_a_start(path)] == [[HOLD]]


def test_consent_that_was_withdrawn_meanwhile_makes_it_a_guests(path, member):
    stop_while_locked(path, HistoryEntry(session=Session(member_id=member.id), hold=HOLD))
    with open_store(path) as store:
        store.members.set_consent(member, False)
    assert [(session.member_id, holds) for session, holds in history_after_a_start(path)] == [(None, [HOLD])]


def test_an_erasure_deletes_the_members_files_and_one_that_it_missed_is_never_stored(path, member):
    theirs, guests = (HistoryEntry(session=Session(member_id=key), hold=HOLD) for key in (member.id, None))
    stop_while_locked(path, theirs, guests)
    with open_store(path) as store:
        store.erasures.erase(member, "a test")
        store.erasures.purge()
    assert list(UnsavedFiles(path).read().values()) == [guests]
    UnsavedFiles(path).write(theirs)
    assert history_after_a_start(path) == [(guests.session, [HOLD])] and not files(path)


@pytest.mark.parametrize("has_backup_disk", [True, False])
def test_on_a_full_disk_it_goes_to_the_backup_folder_or_else_staff_are_told(path, monkeypatch, has_backup_disk):
    with open_store(path) as store:
        if has_backup_disk:
            (folder := path.parent.with_name("other disk")).mkdir()
            sql(store).execute("insert into settings values ('backup_folder', ?)", [str(folder)])
            store.backups.make()
    with monkeypatch.context() as patch:
        fill_disk(patch, path.parent)
        assert ("are kept" in stop_while_locked(path, HistoryEntry(session=Session(), hold=HOLD))) == has_backup_disk
    assert len(history_after_a_start(path)) == has_backup_disk and not files(path)
    with open_store(path) as store:
        assert (store.overview([]).loss_found is None) == has_backup_disk
