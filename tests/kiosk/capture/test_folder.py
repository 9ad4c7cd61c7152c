import json
import shutil

import numpy as np
import pytest
from PIL import Image

from kiosk.capture.sources import open_file
from kiosk.errors import KioskError

COLOUR = {"width": 64, "height": 48, "fx": 60.0, "fy": 61.0, "cx": 31.0, "cy": 23.0}
DEPTH = {"width": 32, "height": 24, "fx": 30, "fy": 30, "cx": 16, "cy": 12, "radial": [0.1, 0, 0, 0, 0, 0]}
CAMERA = {
    "colour": COLOUR,
    "depth": DEPTH,
    "colour_from_depth": [[1, 0, 0], [0, 0.995, 0.1], [0, -0.1, 0.995]],
    "offset_m": [-0.03, 0, 0],
    "fps": 10,
    "notes": "Other keys are notes.",
}
NOISE = np.random.default_rng(0).integers(0, 255, (48, 64, 3), dtype=np.uint8)


def write_folder(path, numbers=(8, 9, 12), names=("{:04}.jpg", "{:04}.png"), **changes):
    for part in ("colour", "depth"):
        (path / part).mkdir()
    for number in numbers:
        Image.fromarray(NOISE).save(path / "colour" / names[0].format(number))
        depth_mm = NOISE[:24, :32, 0].astype(np.uint16)
        depth_mm[0, 0] = 40_000 + number % 100
        Image.fromarray(depth_mm).save(path / "depth" / names[1].format(number))
    (path / "camera.json").write_text(json.dumps(CAMERA | changes), encoding="utf-8-sig")
    return path


def summary(path):
    """Each frame's time, whether it has colour, and its first depth."""
    return [
        (frame.time_s, frame.colour is not None, None if (mm := frame.depth.image_mm) is None else mm[0, 0])
        for frame in open_file(path)
    ]


@pytest.mark.parametrize("names", [("{:04}.jpg", "{:04}.png"), ("{}.JPEG", "{:06}.PNG"), ("{}.png", "{}.png")])
def test_frames_are_timed_by_their_numbers_however_those_are_written(tmp_path, names):
    write_folder(tmp_path, names=names)
    for stray in (".DS_Store", "Thumbs.db", "._0008.jpg", "0008 copy.jpg"):
        (tmp_path / "colour" / stray).write_bytes(b"stray")
    (tmp_path / "depth/0010.png").mkdir()
    assert summary(tmp_path) == [(0, True, 40_008), (0.1, True, 40_009), (0.4, True, 40_012)]


def test_a_folder_has_its_calibration_and_no_gravity(tmp_path):
    source = open_file(write_folder(tmp_path))
    frame = next(iter(source))
    calibration = frame.depth.calibration
    assert (source.still, source.length_s, frame.size, frame.depth.up) == (False, 0.4, (64, 48), None)
    assert (calibration.colour.fy, calibration.depth.radial[0], calibration.offset_m[0]) == (61, 0.1, -0.03)
    assert calibration.colour_from_depth[1, 2] == 0.1


@pytest.mark.parametrize("fps", [None, 30])
def test_one_frame_is_a_still(tmp_path, fps):
    assert open_file(write_folder(tmp_path, [7], fps=fps)).still
    assert summary(tmp_path) == [(0, True, 40_007)]


@pytest.mark.parametrize("kept_share", [None, 0, 0.02, 0.7])
def test_a_missing_or_damaged_image_is_dropped(tmp_path, kept_share):
    write_folder(tmp_path)
    for path in (tmp_path / "colour/0008.jpg", tmp_path / "depth/0009.png"):
        if kept_share is None:
            path.unlink()
        else:
            path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept_share)])
    assert summary(tmp_path) == [(0, False, 40_008), (0.1, True, None), (0.4, True, 40_012)]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"fps": None}, "3 frames, but camera.json gives no fps"),
        ({"fps": 0}, "fps: .*greater than 0"),
        ({"fps": float("nan")}, "fps: .*finite"),
        ({"fps": 1e-9}, "over a day"),
        ({"numbers": [1, 10**200]}, "over a day"),
        ({"depth": None}, "depth: "),
        ({"colour": {"width": 64, "height": 48}}, "colour.fx: Field required"),
        ({"colour": COLOUR | {"cx": float("inf")}}, "colour.cx: .*finite"),
        ({"colour": COLOUR | {"cx": 1e9}}, "far outside the picture"),
        ({"colour": COLOUR | {"fx": 0}}, "not focal lengths in pixels"),
        ({"colour": COLOUR | {"width": 10**400}}, "from 16 to 8192"),
        ({"colour": COLOUR | {"width": 128}}, "0008.jpg: the image is 64×48, but camera.json says 128×48"),
        ({"depth": DEPTH | {"height": 32}}, "0008.png: the image is 32×24"),
        ({"depth": DEPTH | {"radial": [0.1, 0, 0, 0, 0]}}, "depth.radial: .*6 items"),
        ({"depth": DEPTH | {"radial": [-900, 0, 0, 0, 0, 0]}}, "too strong"),
        ({"colour_from_depth": np.diag([-1, 1, 1]).tolist()}, "not a rotation"),
        ({"colour_from_depth": np.ones((3, 3)).tolist()}, "not a rotation"),
        ({"offset_m": [-32, 0, 0]}, "offset_m.0: "),
    ],
)
def test_a_bad_camera_is_refused_with_its_cause(tmp_path, changes, cause):
    with pytest.raises(KioskError, match=cause):
        open_file(write_folder(tmp_path, **changes))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("camera.json", None, "a folder with no camera.json"),
        ("camera.json", b"", "does not describe a camera"),
        ("camera.json", b"[]", "does not describe a camera"),
        ("camera.json", b"[" * 100_000, "nested too deeply"),
        ("camera.json", b" " * 2_000_000, "over 1 MB"),
        ("depth", None, "depth: there are no numbered images"),
        ("colour/8.jpg", b"", "0008.jpg and 8.jpg have the same number"),
        ("colour/0008.jpg", b"", "no frame has both colour and depth"),
        ("depth/0008.png", Image.new("L", (32, 24)), "0008.png: this is not a 16-bit grey PNG"),
        ("depth/0008.png", Image.new("RGB", (32, 24)), "0008.png: this is not a 16-bit grey PNG"),
        ("depth/0008.png", Image.new("1", (9_000, 16)), "0008.png: the image is 9000×16"),
    ],
    ids=range(11),
)
def test_a_bad_file_in_the_folder_is_named_with_its_cause(tmp_path, name, content, cause):
    path = write_folder(tmp_path, [8]) / name
    if content is None:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    else:
        path.write_bytes(content) if isinstance(content, bytes) else content.save(path)
    with pytest.raises(KioskError, match=cause):
        open_file(tmp_path)


def test_every_real_folder_opens(real_data):
    folders = [path.parent for path in (real_data / "rgbd").rglob("camera.json")]
    assert folders
    for folder in folders:
        frame = next(iter(open_file(folder)))
        assert frame.colour.shape[1::-1] == frame.size
        assert 300 < np.median(frame.depth.image_mm[frame.depth.image_mm > 0]) < 8000
