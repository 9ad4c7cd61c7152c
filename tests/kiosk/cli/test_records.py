import csv
import io
import shutil
import sqlite3
from datetime import timedelta

import pytest

from kiosk.coach.events import Hold
from kiosk.errors import KioskError
from kiosk.locations import data_folder, default_database
from kiosk.store import copies
from kiosk.store.database import now, open_database
from kiosk.store.erasure import is_purge_due
from kiosk.store.history import Session, save_hold
from kiosk.store.members import Members
from kiosk.store.settings import store_settings
from kiosk.store.upkeep import look_after
from poses.cautions import Caution
from poses.families import Family

NAME, NUMBER = "Zoë Quillfeather", "0073519"
HOLD = Hold(0, 9, Family.OTHER, None, None, None, None, ())


@pytest.fixture
def imported(cli, tmp_path):
    def run(*lines):
        (tmp_path / "gym.csv").write_text("\n".join(["Number,Name", *lines]), encoding="utf-8")
        return cli("members", "import", tmp_path / "gym.csv")

    return run


@pytest.fixture
def member(imported):
    """One with history, among enough others that the tables have split and shuffled their pages."""
    imported(*(f"{number},Member {number}" for number in range(300)), f"{NUMBER},{NAME}")
    imported(*(f"{number},Z Member {number}" for number in range(300, 900)))
    with open_database(default_database()) as db:
        members = Members(db)
        member = members.require(NUMBER)
        members.set_consent(member, True)
        members.set_cautions(member, [Caution.GLAUCOMA])
        save_hold(db, Session("the-session", member.id), HOLD)
        save_hold(db, Session(), HOLD)
    return member


def names(cli):
    return {row["number"]: row["name"] for row in cli("members", "list", "--json").rows}


def traces(*folders):
    wanted = [b"Quillfeather", b"quillfeather", NUMBER.encode(), b"the-session", b"glaucoma"]
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return [(path.name, text) for path in files for text in wanted if text in path.read_bytes()]


def backup(cli, *options):
    return cli("backup", *options).stdout.split()[-1]


def test_a_repeat_changes_nothing_even_once_the_zeros_are_gone_and_nobody_is_deleted(cli, imported):
    assert "2 new" in imported("00417,Ann Lee", "00418,Bo Ek").stdout
    assert "0 new, 0 renamed, 1 unchanged" in imported("417,Ann Lee").stdout
    assert "1 renamed" in imported("00417,Ann Ek").stdout
    assert names(cli) == {"00417": "Ann Ek", "00418": "Bo Ek"}
    assert not any(row["consented"] for row in cli("members", "list", "--json").rows)


def test_a_number_with_two_names_is_never_guessed_at(cli, imported, member):
    result = imported("1000,Ann Lee", "1000,Bo Ek", f"{NUMBER},Zoa Quillfeather", "1001,Cy Ng")
    assert (result.exit_code, result.stderr.count("\n"), "line 3" in result.stderr) == (1, 2, True)
    assert (names(cli)[NUMBER], names(cli)["1001"], "1000" in names(cli)) == (NAME, "Cy Ng", False)


def test_exports_neutralise_formulas_and_read_back(cli, tmp_path):
    awkward = ['=HYPERLINK("http://example.org")', "+1;=2", "@Ann", "Zoë, -"]
    for number, name in enumerate(awkward):
        cli("members", "add", f"00{number}", name)
    cli("members", "export", "--out", tmp_path / "out.csv")
    rows = list(csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig"))))
    assert {row[1] for row in rows[1:]} == {"'" + awkward[0], "'+1;'=2", "'@Ann", "Zoë, -"}
    assert (tmp_path / "out.csv").stat().st_mode & 0o777 == 0o600
    assert "0 renamed, 4 unchanged" in cli("members", "import", tmp_path / "out.csv").stdout
    with pytest.raises(KioskError, match="already exists"):
        cli("members", "export", "--out", tmp_path / "out.csv")


def test_history_goes_under_a_name_only_with_consent(cli, command, leaning_clip):
    cli("members", "add", "00417", "Ann Lee")
    arguments = "run", "--source", leaning_clip, "--member", "00417", "--headless"
    assert "has not agreed" in command(*arguments).stderr
    cli("members", "set", "00417", "--consent")
    assert command(*arguments).stderr == ""
    assert [row["member"] for row in cli("history", "--json").rows] == [None, "00417"]
    [row] = csv.DictReader(io.StringIO(cli("members", "export", "417").stdout))
    assert (row["name"], row["pose"], "shoulders" in row["cues"]) == ("Ann Lee", "warrior-2", True)


def test_erasing_leaves_no_trace_and_neither_an_import_nor_a_restore_brings_them_back(cli, imported, member, tmp_path):
    first = backup(cli)
    shutil.copy(first, tmp_path / "own-copy.db")
    cli("restore", first)
    backup(cli, "--folder", tmp_path / "disk")
    with open_database(default_database()) as running:  # so that the WAL outlives the command
        Members(running).set_level(member, 2)
        assert len({name for name, _ in traces(data_folder(), tmp_path / "disk")}) == 5
        cli("members", "erase", NUMBER, "--yes")
        assert traces(data_folder(), tmp_path / "disk") == []
        save_hold(running, Session(member_id=member.id), HOLD)  # they were still signed in
    assert "1 left out as erased" in imported(f"{NUMBER.lstrip('0')},{NAME}").stdout
    cli("restore", tmp_path / "own-copy.db")
    assert traces(data_folder(), tmp_path / "disk") == [] and len(names(cli)) == 900
    assert [row["member"] for row in cli("history", "--json").rows] == [None]
    with open_database(default_database()) as db:
        assert "Erased a member, with 1 session." in [action for (action,) in db.execute("select action from audit")]

    cli("members", "add", NUMBER, NAME)
    assert (
        "1 unchanged" in imported(f"{NUMBER},{NAME}").stdout and cli("history", "--member", NUMBER, "--json").rows == []
    )
    cli("restore", backup(cli))
    assert names(cli)[NUMBER] == NAME


def test_an_erasure_waits_for_an_unplugged_backup_disk(cli, member, tmp_path):
    backup(cli), backup(cli, "--folder", tmp_path / "disk")
    (tmp_path / "disk").rename(tmp_path / "drawer")
    (tmp_path / "disk").mkdir()  # as a mount point is left
    with pytest.raises(KioskError, match="traces may remain"):
        cli("members", "erase", NUMBER, "--yes")
    with pytest.raises(KioskError, match="seems unplugged"):
        backup(cli)
    (tmp_path / "drawer").rename(tmp_path / "disk")
    with open_database(default_database()) as db:
        look_after(db)
        assert traces(data_folder(), tmp_path / "disk") == [] and not is_purge_due(db)


def test_a_disk_that_was_swapped_out_is_cleared_when_it_comes_back(cli, member, tmp_path):
    backup(cli, "--folder", tmp_path / "disk")
    (tmp_path / "disk").rename(tmp_path / "drawer")
    backup(cli, "--forget", tmp_path / "disk")
    cli("members", "erase", NUMBER, "--yes")
    shutil.copytree(tmp_path / "drawer", tmp_path / "disk", dirs_exist_ok=True)
    backup(cli)
    assert traces(tmp_path / "disk") == []


@pytest.mark.parametrize("imported_again", [True, False])
def test_someone_whom_a_restore_took_out_is_still_erased_from_the_copies(cli, imported, imported_again):
    imported("1,Ann Lee")
    before = backup(cli)
    imported(f"{NUMBER},{NAME}")
    after = backup(cli)
    cli("restore", before)
    if imported_again:
        imported(f"{NUMBER},{NAME}")
    cli("members", "erase", NUMBER, "--yes")
    cli("restore", after)
    assert traces(data_folder()) == [] and list(names(cli)) == ["1"]


def test_after_a_loss_the_newest_copy_still_knows_whose_consent_was_withdrawn_and_cautions_are_asked_again(cli, member):
    older = backup(cli)
    cli("restore", older)
    with open_database(default_database()) as db:
        assert (Members(db).require(NUMBER).consented, Members(db).require(NUMBER).cautions) == (True, None)
    cli("members", "set", NUMBER, "--no-consent")
    backup(cli)
    default_database().unlink()
    cli("restore", older)
    assert not any(row["consented"] for row in cli("members", "list", "--json").rows)


def test_a_kiosk_that_was_used_between_a_loss_and_the_restore_still_minds_both_sets_of_backups(cli, member):
    older = backup(cli)
    cli("members", "set", NUMBER, "--no-consent")
    backup(cli)
    default_database().unlink()
    cli("members", "add", NUMBER, NAME)
    backup(cli)
    cli("restore", older)
    assert not any(row["consented"] for row in cli("members", "list", "--json").rows)
    cli("members", "erase", NUMBER, "--yes")
    assert traces(data_folder()) == []


def test_restoring_over_a_ruined_database_keeps_it_and_still_knows_who_was_erased(cli, member, tmp_path):
    shutil.copy(backup(cli), tmp_path / "own-copy.db")
    cli("members", "erase", NUMBER, "--yes")
    default_database().write_bytes(b"ruined" * 999)
    cli("restore", tmp_path / "own-copy.db")
    [aside] = copies.set_aside(default_database())
    assert aside.read_bytes() == b"ruined" * 999 and NUMBER not in names(cli) and len(names(cli)) == 900


def test_restore_sets_aside_what_it_replaces_and_withdrawn_consent_stays_withdrawn(cli, member):
    older = backup(cli)
    cli("members", "add", "5000", "Later Member")
    cli("members", "set", NUMBER, "--no-consent")
    aside = cli("restore", older).stdout.split()[-1]
    assert "5000" not in names(cli) and not any(row["consented"] for row in cli("members", "list", "--json").rows)
    cli("restore", aside)
    assert "5000" in names(cli)


@pytest.mark.parametrize("harm", ["cut", "text", "newer"])
def test_a_bad_backup_is_refused_and_nothing_changes(cli, member, tmp_path, harm):
    bad = tmp_path / "bad.db"
    shutil.copy(backup(cli), bad)
    if harm == "newer":
        with sqlite3.connect(bad) as connection:
            connection.execute("insert into _sqlite_migrations values (9, 'yoga-kiosk', 'from_the_future', '')")
    else:
        bad.write_bytes(bad.read_bytes()[:50_000] if harm == "cut" else b"members\n" * 99)
    before = default_database().read_bytes(), bad.read_bytes()
    with pytest.raises(KioskError, match=r"bad\.db"):
        cli("restore", bad)
    assert (default_database().read_bytes(), bad.read_bytes()) == before
    assert sorted(path.name for path in data_folder().iterdir()) == ["backups", "kiosk.db", "kiosk.db.lock"]


def test_backups_are_daily_private_and_expire_but_other_files_are_left(cli, member):
    folder = data_folder() / "backups"
    with open_database(default_database()) as db:
        look_after(db), look_after(db)
        [made] = folder.iterdir()
        assert made.stat().st_mode & 0o777 == 0o600
        made.rename(folder / f"{made.name[:20]}2020{made.name[24:]}")
        other = shutil.copy(default_database(), folder / "yoga-kiosk-ffffffff-20200101T000000.000000Z.db")
        store_settings(db, last_backup=now(timedelta(days=1)))
        look_after(db)
    assert [path.name[20:24] == "2020" for path in folder.iterdir() if path != other] == [False] and other.exists()
