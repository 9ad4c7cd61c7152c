"""The reference figure as a PNG, with a cue's limb lit and its arrow."""

import functools
import io

import numpy as np
from PIL import Image, ImageDraw

from kiosk.coach.events import Cue
from kiosk.portrait import arrow_outline, portrait, turn_to_show
from poses.correction import mending_move
from poses.skeleton import Joint, Side
from poses.template import Check, Template

_SIZE = (360, 300)


def figure_png(template: Template, side: Side | None = None, cue: Cue | None = None) -> bytes:
    checks = [check.mirrored() if side == "right" else check for check in template.pose.checks]
    broken = next((check for check in checks if cue and (check.say, check.joints) == (cue.text, cue.joints)), None)
    return _drawn(template.shown(side).tobytes(), cue.joints if cue else (), broken)


@functools.lru_cache(maxsize=256)
def _drawn(body: bytes, lit: tuple[Joint, ...], broken: Check | None) -> bytes:
    joints = np.frombuffer(body).reshape(-1, 3)
    move = mending_move(broken, joints) if broken else None
    picture = portrait(joints, _SIZE, lit, turn_to_show(move, joints))
    image = Image.fromarray(picture.rgba)
    if move:
        along = (picture.view @ move.direction)[:2]
        corners = arrow_outline(picture.pixels[move.joint] + 14 * along, along, 56)
        ImageDraw.Draw(image).polygon(corners.ravel().tolist(), "white", "black", 2)
    image.save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()
