import pytest

from kiosk.content.starters import starter_templates
from kiosk.errors import KioskError
from kiosk.simulation.attempts import Attempt
from poses.authoring.editing import apply_edit


def test_a_recorded_pose_is_recognised_once_it_is_published(cli, recording):
    instructor, _ = recording(Attempt("plank"), seed=5, hold_s=2.5)
    member, _ = recording(Attempt("plank", "right", looseness_deg=3), seed=6, hold_s=2.5)

    def recognised():
        return cli("analyze", member, "--json").rows[0]["holds"][0]["pose"]

    cli("poses", "record", "high-plank", "--source", instructor, "--name", "High Plank", "--family", "other")
    assert recognised() == "plank"
    assert cli("poses", "list", "--json").rows[-1]["published"] is False
    assert "wrist" in newest(cli, "high-plank")["pose"]["skip"]
    cli("poses", "publish", "high-plank")
    assert recognised() == "high-plank"


def test_a_faulty_take_is_refused_and_stores_nothing(cli, leaning_clip):
    with pytest.raises(KioskError, match="past the limit of the check trunk-lean"):
        cli("poses", "record", "warrior-2", "--source", leaning_clip)
    with pytest.raises(KioskError, match="does not look like Goddess"):
        cli("poses", "record", "goddess", "--source", leaning_clip)
    shown = cli("poses", "show", "Warrior-2").stdout
    assert "version 1: published; starter, not yet approved" in shown and "version 2" not in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["record", "warior-2"], "add it with --name and --family"),
        (["record", "my pose", "--name", "Mine", "--family", "sitting"], "joined by hyphens"),
        (["publish", "tree", "--version", "7"], "no version 7"),
        (["show", "trees"], "no pose called 'trees'"),
    ],
)
def test_mistakes_are_explained(cli, arguments, cause):
    with pytest.raises(KioskError, match=cause):
        cli("poses", *arguments)


def newest(cli, slug, *options):
    return cli(*options, "poses", "show", slug, "--json").rows[0]


def test_an_instructor_edits_a_range_a_sentence_and_the_choice_of_checks(cli):
    cli("poses", "edit", "warrior-2", "--row", 2, "--limit", 12, "--say", "Knee over ankle, please.")
    cli("poses", "edit", "warrior-2", "--drop", "arms-level", "--add", "mountain/shoulders-level", "--approve")
    template = newest(cli, "warrior-2")
    checks = template["pose"]["checks"]
    assert (template["version"], template["starter"]) == (3, False)
    assert (checks[1]["limit_deg"], checks[1]["say"]) == (12, "Knee over ankle, please.")
    assert {check["name"] for check in checks} >= {"knee-caves", "shoulders-level"}
    assert "arms-level" not in {check["name"] for check in checks}
    assert template["targets_deg"]["left:shoulder-high"] == pytest.approx(0, abs=2)
    assert [row["version"] for row in cli("poses", "list", "--json").rows if row["pose"] == "warrior-2"] == [1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--row", 1, "--say", "Push your knee out."], 'says "push", and it asks for more range'),
        (["--row", 1, "--limit", "nan"], "limit_deg"),
        (["--row", 1, "--limit", -20], "its own reference"),
        (["--limit", 12], "need a --row"),
        (["--add", "chair/knee-cave"], "no check called"),
        ([], "changes nothing"),
    ],
)
def test_an_unsound_edit_is_refused(cli, arguments, cause):
    with pytest.raises(KioskError, match=cause):
        cli("poses", "edit", "warrior-2", *arguments)
    assert newest(cli, "warrior-2")["version"] == 1


def test_a_published_caution_changes_the_flows(cli):
    def offered():
        return {row["pose"] for row in cli("flows", "show", "standing", "--caution", "wrist", "--json").rows}

    cli("poses", "edit", "tree", "--skip", "wrist")
    assert "tree" in offered()
    cli("poses", "publish", "tree")
    assert "tree" not in offered()


def test_a_pack_carries_a_pose_to_another_kiosk_once(cli, tmp_path):
    pack, other = tmp_path / "pack.json", ("--db", tmp_path / "other.db")
    cli("poses", "edit", "tree", "--easier", "Tenez-vous à la chaise.")
    cli("poses", "publish", "tree")
    cli("poses", "export", pack)
    assert cli(*other, "poses", "import", pack).stdout.startswith("Added 1 of the pack's 67 poses")
    assert cli(*other, "poses", "import", pack).stdout.startswith("Added 0")
    assert newest(cli, "tree", *other) == newest(cli, "tree")
    with pytest.raises(KioskError, match="already exists"):
        cli("poses", "export", pack)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Rest your toes down", "Push your toes down", "nothing was imported. In tree"),
        ('"format_version":2', '"format_version":3', "format_version"),
        ("hip-high", "os.system", "no measure called"),
        ("{", "[" * 9999, "not a pose pack"),
        ("{", " " * 5_000_000, "at most 5 MB"),
    ],
    ids=range(5),
)
def test_a_bad_pack_imports_nothing(cli, tmp_path, old, new, cause):
    pack = tmp_path / "pack.json"
    cli("poses", "export", pack, "boat", "tree")
    pack.write_text(pack.read_text().replace("Keep your toes", "Rest toes").replace(old, new, 1))
    with pytest.raises(KioskError, match=cause):
        cli("poses", "import", pack)
    assert newest(cli, "boat")["version"] == 1


def in_use(cli, slug):
    return next(row for row in cli("poses", "list", "--json").rows if row["pose"] == slug)


def test_a_pack_puts_no_starter_over_an_approved_version_and_says_what_it_published(cli, tmp_path):
    pack, other = tmp_path / "pack.json", ("--db", tmp_path / "other.db")
    for slug, *approval in (["boat"], ["chair", "--approve"]):
        cli(*other, "poses", "edit", slug, "--level", 3, *approval)
        cli(*other, "poses", "publish", slug)
    cli(*other, "poses", "export", pack)
    for slug in ("tree", "boat"):
        cli("poses", "edit", slug, "--approve")
        cli("poses", "publish", slug)
    cli("poses", "import", pack)
    report = cli("poses", "import", pack, "--publish").stdout
    assert "Published chair." in report and "Left the approved boat in use" in report
    assert [in_use(cli, slug)["starter"] for slug in ("tree", "boat", "chair")] == [False] * 3


def test_untouched_starters_follow_the_release_and_an_instructors_work_stays(cli, monkeypatch):
    def release(words):
        starters = [apply_edit(each, {"leave": words}) for each in starter_templates()]
        monkeypatch.setattr("kiosk.store.templates.starter_templates", lambda: starters)
        monkeypatch.setattr("kiosk.store.templates.starters_digest", lambda: words)

    cli("poses", "edit", "tree", "--approve")
    cli("poses", "publish", "tree")
    cli("poses", "edit", "chair", "--level", 3)
    release("Come out.")
    found = {
        slug: (in_use(cli, slug)["version"], in_use(cli, slug)["newer_starter"]) for slug in ("boat", "tree", "chair")
    }
    assert found == {"boat": (2, None), "tree": (2, 3), "chair": (3, 3)}
    assert "A newer starter of tree exists" in cli("poses", "show", "tree").stdout
    assert "version 2" in cli("poses", "publish", "chair").stdout  # the draft was not buried
    cli("poses", "publish", "tree", "--version", 3)
    release("Come out slowly.")
    assert (in_use(cli, "tree")["version"], in_use(cli, "tree")["newer_starter"]) == (4, None)
