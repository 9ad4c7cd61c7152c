import numpy as np
import pytest

from kiosk.errors import KioskError
from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.attempts import Attempt
from kiosk.simulation.body import Body
from kiosk.simulation.dressed_body import DressedBody
from kiosk.simulation.mesh import Surface
from kiosk.simulation.scene import UNSEEN_BANK
from poses.body.geometry import length
from poses.body.rig import Segment


def test_one_seed_gives_one_recording_in_any_process(command, tmp_path):
    paths = [tmp_path / f"{hash_seed}.mkv" for hash_seed in (1, 2)]
    for path in paths:
        arguments = "--fault", "trunk-lean", "--hold", 0.2, "--move", 0, "--seed", 5
        command("simulate", "recording", path, "warrior-2", *arguments, PYTHONHASHSEED=path.stem)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_a_fault_that_cannot_be_posed_is_an_error(cli, tmp_path):
    with pytest.raises(KioskError, match="cannot pose arms-jack in cobra at 40°"):
        cli("simulate", "recording", tmp_path / "out.mkv", "cobra", "--fault", "arms-jack", "--fault-deg", 40)
    assert not list(tmp_path.glob("out.*"))


def test_thighs_are_as_long_as_shins():
    rng = np.random.default_rng(0)
    pivots = np.array([Body.random(load_bank(UNSEEN_BANK), rng, 1.7).proportions.pivots for _ in range(30)])
    assert length(np.diff(pivots[:, Segment.LEFT_THIGH :: 2], axis=1)).mean(axis=0) == pytest.approx(0.41, abs=0.015)


@pytest.mark.parametrize("seed", range(3))
def test_a_loose_top_bridges_an_upright_hollow_and_lies_in_a_level_one(seed):
    member = DressedBody.random(load_bank(UNSEEN_BANK), np.random.default_rng(seed), 1.7, loose=True)
    x, y, z = member.body.vertices.T
    hollow = (abs(x) < 0.04) & (abs(y - 0.13) < 0.03) & (z < 0) & (member.surfaces == Surface.TOP)

    def gap_m(attempt):
        posture = attempt.posture(member.body.proportions, np.random.default_rng(0))
        return length(member.mesh(posture).vertices - member.body.skin(posture, member.dressed))[hollow].mean()

    assert gap_m(Attempt("mountain", offsets_deg={"lower_back": np.array([-20, 0])})) > 0.03 > gap_m(Attempt("cow"))
