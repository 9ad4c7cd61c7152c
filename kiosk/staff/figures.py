"""Figures as PNGs: a reference with a cue's limb lit and its arrow, and a member against a reference."""

import functools
import io

import cv2
import numpy as np
from PIL import Image, ImageDraw

from kiosk.coach.events import Cue
from kiosk.portrait import arrow_outline, portrait, turn_to_show
from kiosk.silhouette import SHIFT, outline
from poses.correction import mending_move
from poses.likeness import with_likely_z
from poses.overlay import fitted_limbs
from poses.skeleton import Joint, Side, Skeleton
from poses.template import Check, Template

_SIZE = (360, 300)
_OUTLINE = (60, 230, 190, 255)


def figure_png(template: Template, side: Side | None = None, cue: Cue | None = None) -> bytes:
    checks = [check.mirrored() if side == "right" else check for check in template.pose.checks]
    broken = next((check for check in checks if cue and (check.say, check.joints) == (cue.text, cue.joints)), None)
    return _drawn(template.figures(side)[0].tobytes(), cue.joints if cue else (), broken)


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
    return _png(image)


def comparison_png(template: Template, side: Side | None, member: Skeleton, lit: tuple[Joint, ...]) -> bytes:
    """The member's own figure, under the outline of the pose. It holds nothing of the camera's picture."""
    forms = template.figures(side)
    joints = with_likely_z(member, forms).joints
    picture = portrait(joints, _SIZE, lit, margin_m=0.2)
    contours = outline(fitted_limbs(forms, member, picture.pixels, perspective=False), _SIZE)
    return _png(Image.fromarray(cv2.polylines(picture.rgba, contours, True, _OUTLINE, 2, cv2.LINE_AA, SHIFT)))


def _png(image: Image.Image) -> bytes:
    image.save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()
