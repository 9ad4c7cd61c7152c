import functools
import json
import os
import subprocess
import sys
from pathlib import Path

# As the program does for itself: the matrices are tiny, and idle threads would spin beside the other test process.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

import numpy as np
import pytest
from hypothesis import settings
from typer.testing import CliRunner

from kiosk import locations
from kiosk.cli.main import app
from kiosk.content.assets import grading_rules
from kiosk.content.starters import starter_template
from kiosk.models.download import fetch_landmarker
from kiosk.simulation.attempts import Attempt, named_fault
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import Skeleton
from poses.grading.grader import Grader

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# The networks and the simulator's bodies are shared with the user's own kiosk; the database never is.
os.environ["YOGA_KIOSK_MODELS"] = str(locations.models_folder())
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
os.environ["YOGA_KIOSK_VOICE"] = "pyttsx3"
os.environ.pop("YOGA_KIOSK_WEIGHTS", None)


@pytest.fixture(scope="session", autouse=True)
def pose_networks():
    """Fetched first, so that no test finds the download's progress bar in its output."""
    fetch_landmarker()


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("YOGA_KIOSK_DATA", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def real_data():
    """Public photos, clips and Kinect files, which are not part of the project."""
    folder = Path(os.environ.get("YOGA_KIOSK_TEST_DATA", Path(__file__).parents[2] / "shared/data"))
    if not folder.is_dir():
        pytest.skip("needs real data: set YOGA_KIOSK_TEST_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def posed():
    """An exact skeleton in a pose, perhaps with a fault."""

    def make(slug, fault=None, fault_deg=15, time_s=0.0, **options):
        check = named_fault(slug, fault) if isinstance(fault, str) else fault
        attempt = Attempt(slug, fault=check, fault_deg=fault_deg, **options)
        posture = attempt.posture(AVERAGE_BODY, np.random.default_rng(0))
        return Skeleton.exact(posture.joints(AVERAGE_BODY), time_s, posture.details(AVERAGE_BODY))

    return make


@pytest.fixture(scope="session")
def graded():
    """A skeleton's grade against a starter."""

    @functools.cache
    def grader(slug, easier):
        return Grader(starter_template(slug), grading_rules(slug), easier)

    return lambda slug, skeleton, side="left", easier=False: grader(slug, easier).grade(skeleton, side)


@pytest.fixture(scope="session")
def cli():
    """Runs a command in this process. A `KioskError` is raised, as `main` would print it."""

    def invoke(*arguments):
        result = CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)
        result.rows = [json.loads(line) for line in result.stdout.splitlines() if line.startswith("{")]
        return result

    return invoke


@pytest.fixture(scope="session")
def command():
    """Runs the installed program, as a user does. An environment variable given as None is unset."""

    def run(*arguments, **environment):
        program = Path(sys.executable).with_name("yoga-kiosk")
        env = {name: str(value) for name, value in (os.environ | environment).items() if value is not None}
        return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, env=env, timeout=300)

    return run


@pytest.fixture(scope="session")
def recording(tmp_path_factory):
    """Writes a simulated Kinect recording. Returns its path and its scene."""
    from kiosk.simulation.scene import Scene

    paths = []

    def make(*attempts, seed=1, **staging):
        scene = Scene.staged(attempts, seed, **staging)
        paths.append(tmp_path_factory.mktemp("recording") / "take.mkv")
        scene.record(paths[-1])
        return paths[-1], scene

    yield make
    for path in paths:
        path.unlink()


@pytest.fixture(scope="session")
def recordings():
    from tests.studio import Recordings

    return Recordings()


@pytest.fixture
def studio(recordings, tmp_path, monkeypatch, caplog):
    """A kiosk with two members, an instructor and a short flow. Its database is the default one."""
    from tests.screens import furnish
    from tests.studio import open_studio

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    furnish(locations.default_database())
    with open_studio(locations.default_database(), recordings) as studio:
        yield studio
    faults = [record.message for record in caplog.get_records("call") if record.levelname == "ERROR"]
    assert len(faults) == getattr(studio, "expected_faults", 0), faults


@pytest.fixture(scope="session")
def leaning_clip(tmp_path_factory):
    """Four seconds of the demo, in which the member holds warrior 2 and leans."""
    from kiosk.capture.sources import open_file
    from kiosk.simulation.demo_clip import write_clip

    path = tmp_path_factory.mktemp("clip") / "leaning.mp4"
    frames = (frame for frame, _ in zip(open_file(locations.ASSETS / "demo.mp4"), range(24 * 9), strict=False))
    write_clip(path, (frame for frame in frames if frame.time_s >= 5))
    return path


@pytest.fixture(scope="session")
def leaning_picture(leaning_clip):
    from kiosk.capture.sources import open_file

    return next(iter(open_file(leaning_clip))).colour
