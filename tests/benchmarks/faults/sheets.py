"""Pictures of the faulty bodies beside their right forms, to check by eye that each looks like its name."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.camera import Camera, Mount
from kiosk.simulation.dressed_body import DressedBody
from kiosk.simulation.room import Room
from kiosk.simulation.scene import UNSEEN_BANK
from kiosk.tracking.crop import Crop

from .postures import faulty_posture

_TILE_PX = 200
_PAIRS_ACROSS = 5
_PAIRS_DOWN = 8
_SHARE = 1.15
_VIEW_BEARINGS_DEG = {"front": 0, "side": 90, "either": 45}


def write_sheets(folder, rows):
    """Write each row's right form and fault, from its best view, on numbered sheets."""
    rng = np.random.default_rng(0)
    camera = Camera(replace(Room.random(rng), furniture=()), Mount(distance_m=2.6, height_m=1.2, pitch_deg=8))
    folder.mkdir(parents=True, exist_ok=True)
    for number, first in enumerate(range(0, len(rows), _PAIRS_ACROSS * _PAIRS_DOWN), start=1):
        kept = rows[first : first + _PAIRS_ACROSS * _PAIRS_DOWN]
        sheet = Image.new("RGB", (2 * _TILE_PX * _PAIRS_ACROSS, _TILE_PX * -(-len(kept) // _PAIRS_ACROSS)))
        for place, row in enumerate(kept):
            pair = _pair(row, DressedBody.random(load_bank(UNSEEN_BANK), rng), camera)
            sheet.paste(pair, (place % _PAIRS_ACROSS * pair.width, place // _PAIRS_ACROSS * pair.height))
        sheet.save(folder / f"faults-{number}.png")


def _pair(row, member, camera):
    postures = (faulty_posture(row, member.body.proportions, share, np.mean(row.ease)) for share in (0, _SHARE))
    meshes = [member.mesh(posture.placed(np.radians(-_VIEW_BEARINGS_DEG[row.view]))) for posture in postures]
    vertices = np.concatenate([mesh.vertices for mesh in meshes])
    pixels = camera.calibration.colour.project((vertices - camera.mount.position) @ camera.mount.room_from_camera)
    crop = Crop(*(pixels.min(axis=0) + pixels.max(axis=0)) / 2, 1.08 * np.ptp(pixels, axis=0).max())
    pair = Image.fromarray(np.hstack([crop.cut(camera.colour([mesh]), _TILE_PX) for mesh in meshes]))
    ImageDraw.Draw(pair).text((3, 1), row.name, "white", font_size=14, stroke_width=2, stroke_fill="black")
    return pair
