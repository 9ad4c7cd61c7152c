import json
import wave

import av
import numpy as np
import pytest
from PIL import Image

from kiosk.capture.sources import open_file
from kiosk.errors import KioskError
from poses.body.skeleton import Joint

PICTURE = np.zeros((48, 64, 3), dtype=np.uint8)
PICTURE[:24, :32] = 250


def pictures(path):
    return [frame.colour for frame in open_file(path)]


def write_video(path, picture=PICTURE, rotation=0, **options):
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream("libx264", 10, width=picture.shape[1], height=picture.shape[0])
        stream.set_display_rotation(rotation)
        for number in range(60):
            noisy = picture + np.random.default_rng(number).integers(0, 5, picture.shape, dtype=np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(noisy)))
        container.mux(stream.encode())
    return path


def test_a_photo_is_turned_by_its_exif_whatever_it_is_called(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(PICTURE)).save(tmp_path / "photo.mp4", "JPEG", exif=exif)
    assert abs(pictures(tmp_path / "photo.mp4")[0].astype(int) - PICTURE).mean() < 3


def test_a_sixteen_bit_photo_keeps_its_greys(tmp_path):
    Image.fromarray(np.full((8, 8), 100 * 257, dtype=np.uint16)).save(tmp_path / "deep.png")
    assert (pictures(tmp_path / "deep.png")[0] == 100).all()


@pytest.mark.parametrize("kind", ["HEIF", "GIF", "WEBP"])
def test_other_kinds_of_photo_are_not_taken_for_videos(tmp_path, kind):
    Image.fromarray(PICTURE).save(tmp_path / "photo", kind)
    assert open_file(tmp_path / "photo").still
    assert abs(pictures(tmp_path / "photo")[0].astype(int) - PICTURE).mean() < 3


def test_transparency_becomes_white(tmp_path):
    Image.new("RGBA", (8, 8), (0, 0, 0, 0)).save(tmp_path / "clear.png")
    assert pictures(tmp_path / "clear.png")[0].min() == 255


@pytest.mark.parametrize("quarters", [0, 1, 2, 3])
def test_a_video_is_turned_upright_and_timed_from_zero(tmp_path, quarters):
    stored = np.ascontiguousarray(np.rot90(PICTURE, -quarters))
    frames = list(open_file(write_video(tmp_path / "phone.mp4", stored, 90 * quarters)))
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(60) / 10)
    assert abs(frames[0].colour.astype(int) - PICTURE).mean() < 6


@pytest.mark.parametrize(("name", "options"), [("cut.mp4", {"movflags": "faststart"}), ("cut.mkv", {})])
def test_a_cut_video_is_reported(tmp_path, name, options):
    path = write_video(tmp_path / name, **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(KioskError, match="cut short"):
        pictures(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Dear members,\n" * 99, "not a photo, video or Kinect recording"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n", "not a photo, video or Kinect recording"),
        (b'{"frames": []}', "joint_names"),
        (b'{"frames": [], "joint_names": ["NOSE"]}', "lacks ANKLE_LEFT"),
        (b"[" * 100_000, "not a whole Body Tracking SDK export"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.mp4").write_bytes(content)
    with pytest.raises(KioskError, match=f"bad.mp4: .*{cause}"):
        pictures(tmp_path / "bad.mp4")


def test_sound_alone_is_refused(tmp_path):
    with wave.open(str(tmp_path / "sound.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(800))
    with pytest.raises(KioskError, match="not a photo, video"):
        pictures(tmp_path / "sound.wav")


def test_an_oversized_photo_is_refused(tmp_path):
    Image.new("1", (10_000, 9_000)).save(tmp_path / "huge.png")
    with pytest.raises(KioskError, match="megapixels"):
        pictures(tmp_path / "huge.png")


def test_body_tracking_keeps_to_the_body_nearest_the_mat(tmp_path):
    parts = ("EAR", "SHOULDER", "ELBOW", "WRIST", "HIP", "KNEE", "ANKLE", "FOOT")
    names = ["NOSE", *(f"{part}_{side}" for part in parts for side in ("LEFT", "RIGHT"))]

    def frame(number, *places_mm):
        bodies = [{"body_id": body, "joint_positions": [[x, 0, 2800]] * len(names)} for body, x in enumerate(places_mm)]
        return {"timestamp_usec": 5_000_000 + number * 100_000, "bodies": bodies}

    export = {"joint_names": names, "frames": [frame(0, 1500, 200), frame(1, 0, 200), frame(2)]}
    (tmp_path / "bodies.json").write_text(json.dumps(export), encoding="utf-8-sig")
    frames = list(open_file(tmp_path / "bodies.json"))
    assert [(each.time_s, each.skeleton and each.skeleton.joints[Joint.HEAD, 0]) for each in frames] == [
        (0, 0.2),
        (0.1, 0.2),
        (0.2, None),
    ]


def test_a_real_body_tracking_export_stands_upright_and_right_handed(real_data):
    joints = next(iter(open_file(real_data / "kinect/body-tracking/standing-1.json"))).skeleton.joints
    assert 1.2 < joints[Joint.HEAD, 1] - joints[Joint.LEFT_ANKLE, 1] < 1.9
    forward = np.cross(joints[Joint.LEFT_HIP] - joints[Joint.RIGHT_HIP], [0, 1, 0])
    assert forward @ (joints[Joint.LEFT_TOE] - joints[Joint.LEFT_ANKLE]) > 0
