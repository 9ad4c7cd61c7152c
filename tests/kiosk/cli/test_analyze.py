from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from kiosk.capture.sources import open_file
from kiosk.errors import KioskError
from kiosk.locations import default_database
from kiosk.simulation.attempts import Attempt, named_fault
from kiosk.simulation.camera import Mount
from kiosk.simulation.demo_clip import write_clip
from kiosk.simulation.motion import Performance
from kiosk.simulation.scene import Scene
from poses.body.skeleton import JOINT_NAMES


@pytest.fixture
def photo(leaning_picture, tmp_path):
    Image.fromarray(leaning_picture).save(tmp_path / "leaning.png")
    return tmp_path / "leaning.png"


def test_one_bad_file_does_not_stop_the_others_and_nothing_is_stored(cli, photo, tmp_path):
    Image.new("RGB", (200, 200), "grey").save(tmp_path / "wall.png")
    result = cli("analyze", "gone.jpg", photo, tmp_path / "wall.png", "--json")
    gone, leaning, app = result.rows
    assert (result.exit_code, gone["file"], result.stderr) == (1, "gone.jpg", gone["error"] + "\n")
    [hold] = leaning["holds"]
    assert (hold["start"], hold["end"], hold["pose"], hold["side"]) == (0, 0, "warrior-2", "left")
    assert [cue["check"] for cue in hold["cues"]] == ["trunk-lean"]
    assert (app["error"], app["holds"], default_database().exists()) == (None, [], False)


def test_a_body_is_not_graded_as_a_pose_that_it_is_not_in(cli, photo):
    [hold] = cli("analyze", photo, "--pose", "boat", "--json").rows[0]["holds"]
    assert (hold["family"], hold["pose"], hold["score"]) == ("standing", None, None)
    with pytest.raises(KioskError, match="no published pose called 'boats'"):
        cli("analyze", photo, "--pose", "boats")


def test_track_prints_every_frame_with_every_joint(cli, leaning_clip):
    rows = cli("track", leaning_clip).rows
    assert [row["time"] for row in rows] == pytest.approx(np.arange(96) / 24, abs=1e-3)
    assert all(tuple(row["joints"]) == JOINT_NAMES for row in rows)


def test_depth_shows_a_knee_that_caves_toward_the_camera(cli, tmp_path):
    take = tmp_path / "caving.mkv"
    cli("simulate", "recording", take, "warrior-2", "--right", "--fault", "knee-caves", "--hold", 4, "--move", 1.5)
    [hold] = cli("analyze", take, "--json").rows[0]["holds"]
    assert (hold["pose"], hold["side"], hold["cues"][0]["check"]) == ("warrior-2", "right", "knee-caves")
    assert (hold["start"], hold["end"]) == pytest.approx((1.5, 5.5), abs=0.5)
    assert take.with_suffix(".truth.jsonl").read_text().count("\n") == 104
    take.unlink()


def test_a_mirrored_recording_swaps_the_side_and_keeps_the_score(cli, leaning_clip, tmp_path):
    frames = (replace(frame, picture=frame.colour[:, ::-1].copy()) for frame in open_file(leaning_clip))
    write_clip(tmp_path / "mirrored.mp4", frames)
    [hold], [mirrored] = (
        row["holds"] for row in cli("analyze", leaning_clip, tmp_path / "mirrored.mp4", "--json").rows
    )
    assert (hold["side"], mirrored["side"], mirrored["score"]) == ("left", "right", pytest.approx(hold["score"], abs=3))


@pytest.mark.parametrize(
    ("name", "poses"),
    [
        ("videos/childs.mp4", {"childs"}),
        ("videos/corpse.mp4", {"corpse"}),
        ("videos/downward-dog.mp4", {"downward-dog"}),
        ("videos/warrior-2-c.mp4", set()),
        ("videos/dance.mp4", set()),
        ("kinect/body-tracking/walking-3.json", set()),
    ],
)
def test_real_clips_yield_their_pose_and_no_other(cli, real_data, name, poses):
    holds = cli("analyze", real_data / name, "--json").rows[0]["holds"]
    assert {hold["pose"] for hold in holds} - {None} == poses


def test_the_report_draws_each_hold_and_replaces_only_a_report(cli, leaning_clip, photo, tmp_path):
    odd, report = photo.rename(tmp_path / "<b>.png"), tmp_path / "report.html"
    for _ in range(2):
        cli("analyze", leaning_clip, odd, "--report", report)
    page = report.read_text()
    assert (page.count('class="timeline"'), page.count("data:image/png"), page.count("Measured 2")) == (1, 2, 4)
    assert "&lt;b&gt;.png" in page and "http:" not in page and "https:" not in page
    with pytest.raises(KioskError, match="is not a report"):
        cli("analyze", "--report", odd, leaning_clip)


def test_a_drift_too_slow_to_change_the_picture_is_still_caught(cli, tmp_path):
    """In twelve seconds the trunk tips 25°."""
    scene = Scene.staged([Attempt("warrior-2")], 3, mount=Mount())
    body, rng = scene.member.body.proportions, np.random.default_rng(0)
    performance = Performance(body, 24, rng, scene.postures[0])
    performance.hold(2)
    performance.move(Attempt("warrior-2", fault=named_fault("warrior-2", "trunk-lean")).posture(body, rng), 12)
    performance.hold(1)
    drifting = replace(scene, postures=performance.postures(0.01)[::3], fps=8)
    write_clip(tmp_path / "drift.mp4", (frame for frame in drifting.frames(with_depth=False) for _ in range(3)))
    [hold] = cli("analyze", tmp_path / "drift.mp4", "--json").rows[0]["holds"]
    assert [cue["check"] for cue in hold["cues"]] == ["trunk-lean"] and hold["cues"][0]["time"] > 7
