"""Our readers, on damaged copies of good files. Each may refuse one with a `KioskError`, and may fail in no other way.

YOGA_KIOSK_FUZZ=5000 tries that many of each.
"""

import contextlib
import copy
import json
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kiosk.capture.kinect import writer
from kiosk.capture.sources import open_file
from kiosk.content.assets import grading_rules
from kiosk.content.pose_packs import read_pack, write_pack
from kiosk.content.starters import starter_template
from kiosk.errors import KioskError
from kiosk.pipeline import holds, make_namer
from kiosk.staff.figures import figure_png
from kiosk.staff.member_file import read_member_file
from kiosk.store.backups import BackupPlan
from kiosk.store.store import open_store
from poses.body.skeleton import LANDMARKS, Joint
from poses.grading.grader import Grader

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
fuzzing = settings(
    max_examples=int(os.environ.get("YOGA_KIOSK_FUZZ", 80)), suppress_health_check=[HealthCheck.function_scoped_fixture]
)
scalars = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([0, -1, 1e-9, 9.9]) | st.text(max_size=9)
)
values = scalars | st.lists(scalars, max_size=3) | st.dictionaries(st.text(max_size=3), scalars, max_size=2)


def damaged(data, document):
    """With one to three of its parts replaced, removed or doubled."""
    document = [copy.deepcopy(document)]
    for _ in range(data.draw(st.integers(1, 3))):
        parent, key = document, 0
        while isinstance(child := parent[key], list | dict) and child and data.draw(st.integers(0, 11)) < 11:
            parent, key = (
                child,
                data.draw(st.sampled_from(list(child) if isinstance(child, dict) else range(len(child)))),
            )
        harm = data.draw(st.sampled_from(["replace", "replace", "replace", "remove", "double"]))
        if harm == "replace" or parent is document:
            parent[key] = data.draw(values)
        elif harm == "remove":
            del parent[key]
        else:
            parent[key] = parent[key] * 2 if isinstance(parent[key], list | str | float | int) else {}
    return json.dumps(document[0])


@pytest.fixture(scope="module")
def namer():
    return make_namer([starter_template(slug) for slug in ("mountain", "warrior-2")])


@fuzzing
@given(st.data())
def test_pose_packs(tmp_path, posed, data):
    path = tmp_path / "pack.json"
    path.unlink(missing_ok=True)
    write_pack(path, [starter_template("warrior-2")])
    path.write_text(damaged(data, json.loads(path.read_text())))
    with contextlib.suppress(KioskError):
        for template in read_pack(path):
            score = Grader(template, grading_rules("")).grade(posed("warrior-2")).score
            assert (score is None or 0 <= score <= 100) and figure_png(template).startswith(b"\x89PNG")


@fuzzing
@given(st.data())
def test_skeleton_json(tmp_path, posed, namer, data):
    rows = [joint for joint in LANDMARKS if "HEEL" not in joint.name]
    names = [
        "NOSE" if joint is Joint.HEAD else "_".join(joint.name.replace("TOE", "FOOT").split("_")[::-1])
        for joint in rows
    ]
    body = {
        "body_id": 1,
        "joint_positions": (posed("warrior-2").joints[rows] * [1000, -1000, -1000] + [0, 900, 2800]).tolist(),
    }
    frames = [{"timestamp_usec": 400_000 * number, "bodies": [body]} for number in range(7)]
    (tmp_path / "bodies.json").write_text(
        damaged(data, json.loads(json.dumps({"joint_names": names, "frames": frames})))
    )
    with contextlib.suppress(KioskError):
        json.dumps([hold.as_json() for hold in holds(open_file(tmp_path / "bodies.json"), namer)], allow_nan=False)


@fuzzing
@given(st.data())
def test_calibration(tmp_path, recordings, namer, monkeypatch, data):
    frame = recordings["warrior left"][0]
    text = damaged(data, json.loads(writer._calibration_json(frame.depth.calibration)))
    with monkeypatch.context() as patch:
        patch.setattr(writer, "_calibration_json", lambda _: text)
        writer.write_recording(tmp_path / "take.mkv", [frame])
    with contextlib.suppress(KioskError), contextlib.closing(open_file(tmp_path / "take.mkv")) as source:
        assert list(holds(source, namer)) == []


@fuzzing
@given(st.none() | st.text(), st.none() | st.text() | st.integers().map(str), st.booleans())
def test_settings(tmp_path, folder, days, inside):
    """No folder is made outside the test's own."""
    folder = folder and f"{f'{tmp_path}/' * inside}x{folder.replace('..', '')}"
    with open_store(tmp_path / "kiosk.db") as store:
        before = store.backups.settings()
        try:
            store.backups.make(BackupPlan.typed(before, folder, days))
        except KioskError:
            assert store.backups.settings() == before
        after = store.backups.settings()
    assert 1 <= after.keep_days <= 3650 and (
        after.backup_folder == before.backup_folder or after.backup_folder.is_dir()
    )


@fuzzing
@given(
    st.lists(
        st.sampled_from([b"Number", b"Name", b",", b";", b"\n", b'"', b"007", b"\xe9", b"\0"]) | st.binary(max_size=4)
    )
)
def test_member_files(pieces):
    with contextlib.suppress(KioskError):
        file = read_member_file(b"Number,Name\n" * (len(pieces) % 2) + b"".join(pieces))
        assert all(row.number.isascii() and row.name == row.name.strip() != "" for row in file.rows)
