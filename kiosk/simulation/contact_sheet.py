"""Every stance in one picture, to check by eye: a wrong pose here would poison training and templates."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from kiosk.content.assets import stances
from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.attempts import Attempt
from kiosk.simulation.camera import Camera, Mount
from kiosk.simulation.dressed_body import DressedBody
from kiosk.simulation.mesh import Mesh
from kiosk.simulation.room import Room, prop_meshes
from kiosk.simulation.scene import UNSEEN_BANK
from kiosk.tracking.crop import Crop
from poses.body.posing import pose_body
from poses.body.skeleton import Array

_TILE_PX = 190
_STRIPS_ACROSS = 2


def strips(slugs: Iterable[str]) -> Iterator[Image.Image]:
    """A row of pictures for each stance: its best view, another, its right side, and its easier form with props."""
    rng = np.random.default_rng(0)
    camera = Camera(replace(Room.random(rng), furniture=()), Mount(pitch_deg=3))
    for slug in slugs:
        member, stance = DressedBody.random(load_bank(UNSEEN_BANK), rng), stances()[slug]
        body = member.body.proportions
        attempts = Attempt(slug), Attempt(slug, turn_deg=50), Attempt(slug, "right")
        tiles = [_tile(camera, [member.mesh(attempt.posture(body, rng))]) for attempt in attempts]
        easier = pose_body(stance.pictured, body).placed(np.radians(-stance.camera_deg))
        props = prop_meshes(stance.pictured.props, member.joints(easier), rng)
        tiles.append(_tile(camera, [member.mesh(easier), *props]))
        strip = Image.fromarray(np.hstack(tiles))
        ImageDraw.Draw(strip).text((3, 1), slug, "white", font_size=15, stroke_width=2, stroke_fill="black")
        yield strip


def _tile(camera: Camera, meshes: list[Mesh]) -> Array:
    """A square picture that just holds `meshes`."""
    vertices = np.concatenate([mesh.vertices for mesh in meshes])
    pixels = camera.calibration.colour.project((vertices - camera.mount.position) @ camera.mount.room_from_camera)
    x, y = (pixels.min(axis=0) + pixels.max(axis=0)) / 2
    return Crop(x, y, 1.12 * np.ptp(pixels, axis=0).max()).cut(camera.colour(meshes), _TILE_PX)


def write_sheet(path: Path, rows: Iterable[Image.Image]) -> None:
    images = list(rows)
    width, height = images[0].size
    sheet = Image.new("RGB", (width * _STRIPS_ACROSS, height * -(-len(images) // _STRIPS_ACROSS)))
    for number, strip in enumerate(images):
        sheet.paste(strip, (number % _STRIPS_ACROSS * width, number // _STRIPS_ACROSS * height))
    sheet.save(path, "PNG")
