import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from kiosk.locations import default_database
from kiosk.voice.engines import Pyttsx3, chosen_engine
from kiosk.voice.synthesis import Synthesiser

NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "SDL_VIDEODRIVER": None}


def stored_holds(cli, *options):
    [session] = cli(*options, "history", "--json").rows
    assert session["member"] is None
    return session["holds"]


def test_the_demo_coaches_four_families_and_prints_when_there_is_no_display(command, cli, tmp_path):
    result = command("--db", tmp_path / "demo.db", "demo", **NO_DISPLAY)
    assert (result.returncode, result.stderr) == (0, "There is no display, so the coaching is printed here.\n")
    assert result.stdout.index("trunk-lean: ") < result.stdout.index("Fixed: trunk-lean")
    holds = stored_holds(cli, "--db", tmp_path / "demo.db")
    assert [(hold["family"], hold["pose"], len(hold["cues"])) for hold in holds] == [
        ("standing", "warrior-2", 1),
        ("forward-bend", "standing-forward-bend", 0),
        ("forward-bend", "downward-dog", 0),
        ("back-bend", "sphinx", 0),
        ("sitting", "hero", 0),
    ]
    assert not default_database().exists()


def test_in_a_window_the_cue_reaches_the_speaker(command, cli, leaning_clip, tmp_path):
    """SDL's disk driver writes what would have been played. The clip is looped so that the opening words end first."""
    from kiosk.capture.sources import open_file
    from kiosk.simulation.demo_clip import write_clip

    write_clip(tmp_path / "long.mp4", (frame for _ in range(3) for frame in open_file(leaning_clip)))
    heard = tmp_path / "speaker.raw"
    environment = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": heard}
    result = command(
        "run", "--source", tmp_path / "long.mp4", "--windowed", "--guest", YOGA_KIOSK_CACHE=tmp_path, **environment
    )
    assert result.returncode == 0, result.stderr
    [hold] = stored_holds(cli)
    cue = np.frombuffer(
        Synthesiser(tmp_path / "speech", Pyttsx3()).path(hold["cues"][0]["text"]).read_bytes()[44:], np.int16
    )
    loudest = cue[abs(cue).argmax() :][:200]
    assert loudest.std() > 1000 and loudest.tobytes() in heard.read_bytes()


def test_with_no_audio_device_it_says_so_once_and_carries_on(command, cli, leaning_clip):
    result = command("run", "--source", leaning_clip, "--guest", SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="none-such")
    assert result.stderr == "No audio device was found. Connect a speaker. Carrying on with captions only.\n"
    assert stored_holds(cli)[0]["cues"][0]["check"] == "trunk-lean"


@pytest.mark.parametrize(
    ("source", "message"), [("webcam:97", "No webcam number 97"), ("gone.mp4", "gone.mp4: there is no such file")]
)
def test_a_missing_source_gives_one_message(command, source, message):
    result = command("run", "--source", source)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert result.stderr.startswith(message)


def test_a_real_teachers_warrior_2_is_stored(command, real_data):
    assert command("run", "--source", real_data / "videos/warrior-2-a.mp4", "--headless").returncode == 0
    hold = json.loads(command("history", "--json").stdout)["holds"][-1]
    assert (hold["pose"], hold["side"], hold["cues"], hold["score"] >= 85) == ("warrior-2", "left", [], True)


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_after_the_first_download_a_whole_session_opens_no_network_connection(cli, leaning_clip, tmp_path, monkeypatch):
    """It watches system calls, so native libraries and the speech process count. The cache starts empty."""
    monkeypatch.delenv("YOGA_KIOSK_VOICE")
    chosen_engine()
    for name, value in {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "YOGA_KIOSK_CACHE": tmp_path}.items():
        monkeypatch.setenv(name, str(value))
    watching = ["strace", "--seccomp-bpf", "-f", "-e", "trace=socket,socketpair,connect", "-o", tmp_path / "calls"]
    program = Path(sys.executable).with_name("yoga-kiosk")
    subprocess.run([*watching, program, "run", "--source", leaning_clip, "--guest", "--windowed"], check=True)
    calls = (tmp_path / "calls").read_text()
    assert stored_holds(cli) and list(tmp_path.glob("speech/*.wav")) and "AF_UNIX" in calls and "AF_INET" not in calls


def test_run_and_analyze_find_the_same_hold(cli, command, leaning_clip):
    command("run", "--source", leaning_clip, "--headless")
    assert stored_holds(cli) == cli("analyze", leaning_clip, "--json").rows[0]["holds"]


def test_a_flow_that_the_source_cuts_short_is_stored_as_left(cli, command, leaning_clip):
    assert "no flow called" in command("run", "--source", leaning_clip, "--flow", "nope").stderr
    assert command("run", "--source", leaning_clip, "--flow", "On your feet", "--headless").returncode == 0
    [session] = cli("history", "--json").rows
    assert (session["flow"], session["left_at"], session["holds"]) == ("standing", "mountain", [])
