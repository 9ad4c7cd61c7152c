import gzip
import json
from pathlib import Path

import pytest

from kiosk.coach.what_to_say import cues_of
from kiosk.locations import default_database
from kiosk.store.store import open_store
from poses.cautions import Caution
from poses.results import CHECKS_ONLY_GRADING
from poses.template import Part
from tests.records import sql

HERE = Path(__file__).parent


@pytest.fixture
def database():
    default_database().parent.mkdir()
    default_database().write_bytes(gzip.decompress((HERE / "kiosk.db.gz").read_bytes()))
    return default_database()


def printed(name):
    return [json.loads(line) for line in (HERE / name).read_text(encoding="utf-8").splitlines()]


def within(old, new):
    """Whether `new` has all of `old`. It may have more fields."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def test_its_history_and_poses_read_as_they_did(cli, database):
    history = cli("history", "--json").rows
    assert within(printed("history.jsonl"), history)
    assert [[hold["seen"] for hold in session["holds"]] for session in history] == [[True] * 5, [False]]
    assert {hold["grading"] for session in history for hold in session["holds"]} == {CHECKS_ONLY_GRADING}
    for old in printed("poses.jsonl"):
        assert within(old, cli("poses", "show", old["pose"]["slug"], "--json").rows[0]), old["pose"]["slug"]


def test_its_people_flows_flags_and_erasures_are_all_there(cli, database, tmp_path):
    with open_store(database) as store:
        member, manager, library = store.members.sign_in("417", "2468"), store.accounts.all()[0], store.library()
        assert store.accounts.log_in("Test Manager", "correct horse") and store.accounts.pin_is_right(manager, "1357")
        assert list(sql(store).execute("select flagged_by from cues")) == [("Test Manager",)]
    assert (member.name, member.level, member.cautions, member.consented) == ("Zoë Test", 2, {Caution.GLAUCOMA}, True)
    assert member.unasked_cautions == {Caution.HIP, Caution.ANKLE, Caution.SURGERY_OR_BIRTH}
    assert (library.flows["short"].steps, library.hidden_flows) == ((("boat", 10), ("high-plank", 10)), {"hips"})
    own = {slug: template.version for slug, template in library.templates.items() if not template.shipped}
    assert own == {"mountain": 2, "warrior-2": 2, "high-plank": 2}
    (tmp_path / "gym.csv").write_text("Number,Name\n00418,Second Test\n00419,Erased Test\n")
    assert "0 new, 0 renamed, 1 unchanged, 1 left out" in cli("members", "import", tmp_path / "gym.csv").stdout


def test_it_can_be_restored_as_a_backup(cli, database, tmp_path):
    cli("restore", database.rename(tmp_path / "backup.db"))
    assert within(printed("history.jsonl"), cli("history", "--json").rows)


def test_its_pack_imports_and_leaves_out_the_untouched_starter(cli):
    assert (
        "Published warrior-2, mountain, high-plank." in cli("poses", "import", HERE / "pack.json", "--publish").stdout
    )
    for old in printed("poses.jsonl"):
        new = cli("poses", "show", old["pose"]["slug"], "--json").rows[0]
        assert old["pose"]["slug"] == "tree" or within(old | {"version": new["version"]}, new)


def test_its_weights_folder_is_used(command, leaning_clip):
    ours, theirs = (
        command("analyze", leaning_clip, "--json", YOGA_KIOSK_WEIGHTS=each) for each in (None, HERE / "weights")
    )
    assert json.loads(theirs.stdout)["holds"][0]["pose"] == "warrior-2" and theirs.stderr == ours.stderr == ""


def test_its_sentences_swap_only_sides_and_its_cues_have_their_arrows(database):
    with open_store(database) as store:
        templates, (_, [hold, *_]) = store.library().templates, next(store.history.sessions())
    assert "Bend your right knee to a right angle." in cues_of(templates["warrior-2"].pose)
    assert templates["mountain"].pose.checks[0].moves is Part.CHEST  # its words, "Bring your torso upright", name none
    assert hold.cues[0].broken_check(templates["warrior-2"].pose.checks).as_typed == hold.cues[0].text
