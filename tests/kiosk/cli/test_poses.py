import pytest

from kiosk.errors import KioskError
from kiosk.simulation.practice import Attempt


def test_a_recorded_pose_is_recognised_once_it_is_published(cli, recording):
    instructor, _ = recording(Attempt("plank"), seed=5, hold_s=2.5)
    member, _ = recording(Attempt("plank", "right", looseness_deg=3), seed=6, hold_s=2.5)

    def recognised():
        return cli("analyze", member, "--json").rows[0]["holds"][0]["pose"]

    cli("poses", "record", "high-plank", "--source", instructor, "--name", "High Plank", "--family", "other")
    assert recognised() is None
    assert cli("poses", "list", "--json").rows[-1]["published"] is False
    cli("poses", "publish", "high-plank")
    assert recognised() == "high-plank"


def test_a_faulty_take_is_refused_and_stores_nothing(cli, leaning_clip):
    with pytest.raises(KioskError, match="past the limit of the check trunk-lean"):
        cli("poses", "record", "warrior-2", "--source", leaning_clip)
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
