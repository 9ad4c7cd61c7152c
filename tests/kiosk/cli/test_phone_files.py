"""Files as phones save them give what clean ones do, and hostile ones are refused within a memory cap."""

import resource
import struct
import subprocess
import sys
import zlib
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from kiosk.capture.sources import open_file

MEMORY_CAP = 1_000_000_000


def outcome(row):
    [hold] = row["holds"]
    return hold["pose"], hold["side"], [cue["check"] for cue in hold["cues"]], pytest.approx(hold["score"], abs=4)


def test_photos(cli, leaning_picture, tmp_path):
    upright, turned, mirrored = Image.fromarray(leaning_picture), Image.Exif(), Image.Exif()
    turned[0x0112], mirrored[0x0112] = 6, 2
    clear = upright.convert("RGBA")
    clear.paste((0, 0, 0, 0), (0, 0, 250, 720))
    upright.save(tmp_path / "clean.png")
    upright.rotate(90, expand=True).save(tmp_path / "turned.jpg", exif=turned, quality=90)
    upright.transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(tmp_path / "selfie.JPG", exif=mirrored, quality=90)
    upright.rotate(90, expand=True).save(tmp_path / "turned.heic", exif=turned.tobytes(), quality=90)
    upright.resize((4032, 2268)).save(tmp_path / "large.jpeg", "MPO", quality=90)
    clear.save(tmp_path / "clear.png")
    clean, *others = cli("analyze", tmp_path / "clean.png", *tmp_path.glob("*.*"), "--json").rows
    assert outcome(clean)[:3] == ("warrior-2", "left", ["trunk-lean"])
    assert [outcome(row)[:3] for row in others] == [outcome(clean)[:3]] * 6
    assert [row["holds"][0]["score"] for row in others] == [outcome(clean)[3]] * 6


def test_videos(cli, leaning_clip, tmp_path):
    def save(name, codec="libx264", quarters=0, keep=lambda number: True, pixels="yuv420p"):
        options = {"preset": "ultrafast", "crf": "18", "x265-params": "log-level=none"}
        with av.open(tmp_path / name, "w") as container:
            width, height = (1280, 720)[:: -1 if quarters % 2 else 1]
            stream = container.add_stream(codec, 24, options, width=width, height=height, pix_fmt=pixels)
            stream.set_display_rotation(90 * quarters)
            for number, frame in enumerate(open_file(leaning_clip)):
                if keep(number):
                    picture = av.VideoFrame.from_ndarray(np.rot90(frame.colour, -quarters).copy(), format="rgb24")
                    picture.pts, picture.time_base = number, Fraction(1, 24)
                    container.mux(stream.encode(picture))
            container.mux(stream.encode())
        return tmp_path / name

    files = [
        save("portrait.MOV", quarters=-1),
        save("hevc.mov", "libx265", quarters=2, pixels="yuv420p10le"),
        save("uneven.mp4", keep=lambda number: number % 7 in (0, 1, 4) and not 30 < number < 55),
    ]
    clean, *others = cli("analyze", leaning_clip, *files, "--json").rows
    for row in others:
        assert (row["error"], *outcome(row)[:3], row["holds"][0]["score"]) == (None, *outcome(clean))
        assert row["holds"][0]["held"] == pytest.approx(clean["holds"][0]["held"], abs=0.3)


def png_claiming(width, height):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(1000))) + chunk(b"IEND", b"")


def test_hostile_files_are_each_refused_by_name_under_a_memory_cap(cli, leaning_clip, leaning_picture, tmp_path):
    Image.fromarray(leaning_picture).save(tmp_path / "whole.jpg")
    cli("analyze", tmp_path / "whole.jpg")  # so that the networks are loaded already
    files = {
        "empty.mp4": (b"", "is empty"),
        "cut.jpg": ((tmp_path / "whole.jpg").read_bytes()[:9000], "damaged"),
        "cut.mp4": (leaning_clip.read_bytes()[:9000], "damaged"),
        "letter.heic": (b"Dear members,\n" * 99, "not a photo"),
        "bomb.png": (png_claiming(200_000, 200_000), "megapixels"),
        "nested.json": (b'{"frames":' * 500_000, "nested too deeply"),
        "crowded.json": (b"[" + b"[]," * 20_000_000, "too many items"),
        "huge.json": (b"{", "over 100 MB"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    with (tmp_path / "huge.json").open("ab") as file:
        file.truncate(50_000_000_000)
    result = subprocess.run(
        [Path(sys.executable).with_name("yoga-kiosk"), "analyze", *files, "whole.jpg"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)),
    )
    assert result.returncode == 1 and "warrior-2" in result.stdout
    for line, (name, (_, cause)) in zip(result.stderr.splitlines(), files.items(), strict=True):
        assert line.startswith(name) and cause in line
