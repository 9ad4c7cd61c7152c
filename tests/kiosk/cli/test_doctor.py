import pytest

from kiosk.capture.sources import open_file
from kiosk.simulation.attempts import Attempt
from kiosk.simulation.camera import Mount


@pytest.fixture(autouse=True)
def speaker(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


def to_fix(result):
    return [line[6:].partition(":")[0] for line in result.stdout.splitlines() if line.startswith("FIX")]


def test_a_good_kiosk_passes_and_can_save_a_recording_and_a_report(cli, recording, tmp_path):
    path, _ = recording(Attempt("tree"), hold_s=0.5, fps=30, mount=Mount())
    result = cli("doctor", "--source", path, "--record", tmp_path / "trial.mkv", "--report", tmp_path / "report.txt")
    assert (result.exit_code, to_fix(result)) == (0, [])
    assert len(list(open_file(tmp_path / "trial.mkv"))) == 15
    assert result.stdout in (tmp_path / "report.txt").read_text()


@pytest.mark.parametrize(
    ("mount", "fps", "faults"),
    [
        (Mount(pitch_deg=14), 15, ["frame rate", "tilt", "raised hands"]),
        (Mount(height_m=1.7), 30, ["floor", "raised hands", "lying body"]),
    ],
)
def test_a_bad_mounting_is_named(cli, recording, mount, fps, faults):
    result = cli("doctor", "--source", recording(Attempt("tree"), hold_s=0.3, fps=fps, mount=mount)[0])
    assert (result.exit_code, to_fix(result)) == (1, faults)


def test_the_rest_is_checked_when_the_camera_is_missing(cli, tmp_path):
    (tmp_path / "broken.db").write_text("x" * 999)
    assert to_fix(cli("--db", tmp_path / "broken.db", "doctor", "--source", "gone.mkv")) == ["camera", "database"]
