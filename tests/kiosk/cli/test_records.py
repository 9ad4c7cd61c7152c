import csv
import io
import shutil
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from kiosk.errors import KioskError
from kiosk.locations import data_folder, default_database
from kiosk.store import files
from kiosk.store.database import now
from kiosk.store.history import Session
from kiosk.store.maintenance import maintain
from kiosk.store.settings import store_settings
from kiosk.store.store import Store, open_store
from kiosk.store.worker import DatabaseWorker
from poses.cautions import Caution
from poses.families import Family
from poses.results import Hold
from tests.records import saving, sql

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
    with open_store(default_database()) as store:
        members = store.members
        member = members.require(NUMBER)
        members.set_consent(member, True)
        members.set_cautions(member, [Caution.GLAUCOMA])
        store.history.save_hold(Session("the-session", member.id), HOLD)
        store.history.save_hold(Session(), HOLD)
    return member


def names(cli):
    return {row["number"]: row["name"] for row in cli("members", "list", "--json").rows}


def traces(*folders):
    wanted = [b"Quillfeather", b"quillfeather", NUMBER.encode(), b"the-session", b"glaucoma"]
    found = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return [(path.name, text) for path in found for text in wanted if text in path.read_bytes()]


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
    with open_store(default_database()) as running:  # so that the WAL outlives the command
        running.members.set_level(member, 2)
        assert len({name for name, _ in traces(data_folder(), tmp_path / "disk")}) == 5
        cli("members", "erase", NUMBER, "--yes")
        assert traces(data_folder(), tmp_path / "disk") == []
        running.history.save_hold(Session(member_id=member.id), HOLD)  # they were still signed in
    assert "1 left out as erased" in imported(f"{NUMBER.lstrip('0')},{NAME}").stdout
    cli("restore", tmp_path / "own-copy.db")
    assert traces(data_folder(), tmp_path / "disk") == [] and len(names(cli)) == 900
    assert [row["member"] for row in cli("history", "--json").rows] == [None]
    with open_store(default_database()) as store:
        assert "Erased a member, with 1 session." in [
            action for (action,) in sql(store).execute("select action from audit")
        ]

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
    with open_store(default_database()) as store:
        maintain(store)
        assert traces(data_folder(), tmp_path / "disk") == [] and not store.erasures.is_purge_due()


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
    with open_store(default_database()) as store:
        assert (store.members.require(NUMBER).consented, store.members.require(NUMBER).cautions) == (True, None)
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
    cli("restore", "--start-empty")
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
    [aside] = files.set_aside(default_database())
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
    assert sorted(path.name for path in data_folder().iterdir()) == [
        ".kiosk.db.backups",
        "backups",
        "kiosk.db",
        "kiosk.db.lock",
    ]


def test_an_old_file_does_not_bring_an_erased_name_back_to_a_number_that_was_given_anew(cli, imported, member):
    cli("members", "erase", NUMBER, "--yes")
    with open_store(default_database()) as store:
        store.members.add(NUMBER, "New Holder")
    assert "1 left out as erased" in imported(f"{NUMBER},{NAME}").stdout and names(cli)[NUMBER] == "New Holder"


@pytest.mark.parametrize("loss", ["deleted", "emptied", "no tables"])
def test_a_lost_database_is_not_made_anew_and_the_restore_is_offered(cli, imported, member, tmp_path, loss):
    backup(cli)
    newest = backup(cli, "--folder", tmp_path / "disk")
    default_database().unlink()
    if loss != "deleted":
        sqlite3.connect(default_database()).executescript("vacuum" if loss == "no tables" else "").close()
    for arguments in (["members", "erase", NUMBER, "--yes"], ["members", "list"], ["backup"], ["staff", "list"]):
        with pytest.raises(KioskError, match=f"is lost.*restore.*{newest}"):
            cli(*arguments)
    assert newest in cli("restore").stdout and names(cli)[NUMBER] == NAME
    assert backup(cli).startswith(str(tmp_path / "disk"))
    with pytest.raises(KioskError, match="is sound"):
        cli("restore")


def test_after_a_loss_an_older_backup_learns_of_the_later_folder_and_of_an_erasure_that_it_missed(
    cli, member, tmp_path
):
    shutil.copy(backup(cli), tmp_path / "own-copy.db")
    backup(cli, "--folder", tmp_path / "disk")
    shutil.rmtree(data_folder() / "backups")
    (tmp_path / "disk").rename(tmp_path / "drawer")
    with pytest.raises(KioskError, match="traces may remain"):
        cli("members", "erase", NUMBER, "--yes")
    default_database().unlink()
    with pytest.raises(KioskError, match=f"Plug in the disk that holds {tmp_path}/disk"):
        cli("restore")
    (tmp_path / "drawer").rename(tmp_path / "disk")
    cli("restore", tmp_path / "own-copy.db")
    assert NUMBER not in names(cli) and traces(data_folder(), tmp_path / "disk") == []


def test_starting_empty_still_keeps_the_erased_out(cli, imported, member):
    backup(cli)
    cli("members", "erase", NUMBER, "--yes")
    default_database().unlink()
    (data_folder() / ".kiosk.db.backups").unlink()
    cli("restore", "--start-empty")
    assert "1 left out as erased" in imported(f"{NUMBER},{NAME}").stdout


def test_an_erasure_reaches_the_backups_of_a_database_that_was_made_anew_but_not_a_neighbours(cli, member):
    neighbour = "--db", data_folder() / "other.db"
    backup(cli)
    cli(*neighbour, "members", "add", NUMBER, "Another Person")
    theirs = Path(cli(*neighbour, "backup").stdout.split()[-1])
    with open_store(default_database()) as store:
        store_settings(sql(store), kiosk_id="0a0a0a0a")
    cli("members", "erase", NUMBER, "--yes")
    assert [path.name for path in theirs.parent.iterdir() if NUMBER.encode() in path.read_bytes()] == [theirs.name]


@pytest.mark.parametrize("harm", ["deleted", "ruined"])
def test_a_running_kiosk_saves_to_the_restored_database_and_loses_nothing_meanwhile(cli, member, harm):
    worker, saved = DatabaseWorker(default_database()), saving(session=Session("later"), hold=HOLD)
    worker.ask(Store.library).result()
    backup(cli)
    default_database().unlink() if harm == "deleted" else default_database().write_bytes(b"ruined" * 999)
    worker.keep(saved)
    assert "restore" in str(worker.after(lambda: worker.trouble).result())
    cli("restore")
    worker.keep(saved)
    worker.close()
    assert len(cli("history", "--json").rows[-1]["holds"]) == 2 and not worker.warnings


def test_with_its_database_lost_the_kiosk_says_so_and_coaches_by_the_backups_poses(cli, command, leaning_clip):
    cli("poses", "edit", "warrior-2", "--row", 3, "--say", "Stack your trunk.")
    cli("poses", "publish", "warrior-2")
    backup(cli)
    default_database().unlink()
    result = command("run", "--source", leaning_clip, "--headless")
    assert "Stack your trunk." in result.stdout and "is lost" in result.stderr and not default_database().exists()


def dated(*days_ago):
    """Backups as if made that many days ago."""
    with open_store(default_database()) as store:
        made = store.backups.make()
    moments = (datetime.now(UTC) - timedelta(days=days) for days in days_ago)
    return [shutil.copy(made, made.with_name(f"{made.name[:20]}{at:%Y%m%d}{made.name[28:]}")) for at in moments]


def test_backups_are_daily_private_and_expire_but_other_files_are_left(cli):
    *kept, expired = dated(*range(1, 32))
    other = shutil.copy(expired, expired.with_name("yoga-kiosk-ffffffff-20200101T000000.000000Z.db"))
    with open_store(default_database()) as store:
        store_settings(sql(store), last_backup=now(timedelta(days=1)))
        maintain(store), maintain(store)
    left = set(other.parent.iterdir())
    assert left > {*kept, other} and expired not in left and len(left) == len(kept) + 3
    assert {path.stat().st_mode & 0o777 for path in left} == {0o600}


def test_a_jump_of_the_clock_expires_no_backup(cli):
    earlier = dated(*range(400, 420))
    backup(cli)
    assert all(path.exists() for path in earlier)


def test_keeping_fewer_days_asks_first(cli):
    earlier = dated(*range(1, 11))
    with pytest.raises(KioskError, match=r"deletes 7 older backups for good\. Nothing was changed"):
        backup(cli, "--keep-days", 3)
    backup(cli), backup(cli, "--keep-days", 20)
    assert all(path.exists() for path in earlier)
    backup(cli, "--keep-days", 3, "--yes")
    assert [path.exists() for path in earlier] == [True] * 3 + [False] * 7


def test_a_folder_that_cannot_be_written_does_not_replace_the_working_one(cli, member, tmp_path):
    backup(cli, "--folder", tmp_path / "disk")
    with pytest.raises(KioskError, match="settings were not changed"):
        backup(cli, "--folder", "/proc", "--keep-days", 99)
    with open_store(default_database()) as store:
        settings = store.backups.settings()
    assert (settings.backup_folder, settings.keep_days, settings.backup_trouble) == (tmp_path / "disk", 30, None)


def test_an_unplugged_disk_is_reported_at_the_next_look(cli, member, tmp_path):
    backup(cli, "--folder", tmp_path / "disk")
    (tmp_path / "disk").rename(tmp_path / "drawer")
    with open_store(default_database()) as store, pytest.raises(KioskError, match="seems unplugged"):
        maintain(store)


def test_while_the_disk_is_unplugged_one_backup_a_day_goes_beside_the_database(cli, member, tmp_path):
    backup(cli, "--folder", tmp_path / "disk")
    (tmp_path / "disk").rename(tmp_path / "drawer")
    for _ in range(2):
        with open_store(default_database()) as store, pytest.raises(KioskError, match="seems unplugged"):
            store.backups.make_daily()
    assert len(list((data_folder() / "backups").iterdir())) == 1


def test_consent_withdrawn_since_the_last_backup_stays_withdrawn_after_a_loss(cli):
    for number in ("1", "2"):
        cli("members", "add", number, "Test Member", "--consent")
    backup(cli)
    cli("members", "set", "1", "--no-consent")
    default_database().unlink()
    cli("restore")
    with open_store(default_database()) as store:
        assert [member.consented for member in store.members.search()] == [False, True]


def test_a_ruined_copy_that_may_hold_someone_is_named_when_they_ask_to_be_erased(cli, member):
    backup(cli)
    cli("members", "add", "A-77", "After Backup")
    default_database().write_bytes(b"x" * 100 + default_database().read_bytes()[100:])
    cli("restore")
    with pytest.raises(KioskError, match=r"too damaged.*delete .*replaced-"):
        cli("members", "erase", "A-77", "--yes")
