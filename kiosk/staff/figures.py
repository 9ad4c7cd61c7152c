"""Figures as PNGs: a reference with a cue's limb lit and its arrow, and a member against a reference."""

import functools
import io

import cv2
import numpy as np
from PIL import Image, ImageDraw

from kiosk.content.assets import checks_of
from kiosk.drawing.mannequin_outline import SHIFT, outline
from kiosk.drawing.portrait import arrow_outline, portrait, turn_to_show
from kiosk.drawing.template_over_member import fitted_limbs
from poses.body.skeleton import Joint, Side, Skeleton
from poses.grading.arrows import correction_arrow
from poses.recognition.similarity import with_likely_z
from poses.results import Cue
from poses.template import Check, Template

_SIZE_PX = (360, 300)
_OUTLINE_RGBA = (60, 230, 190, 255)


def figure_png(template: Template, side: Side | None = None, cue: Cue | None = None) -> bytes:
    broken = cue.broken_check(checks_of(template.pose)) if cue else None
    return _render_png(template.figures(side)[0].tobytes(), cue.joints if cue else (), broken)


@functools.lru_cache(maxsize=256)
def _render_png(body: bytes, lit: tuple[Joint, ...], broken: Check | None) -> bytes:
    joints = np.frombuffer(body).reshape(-1, 3)
    arrow = correction_arrow(broken, joints) if broken else None
    picture = portrait(joints, _SIZE_PX, lit, turn_to_show(arrow, joints))
    image = Image.fromarray(picture.rgba)
    if arrow:
        along = (picture.view @ arrow.direction)[:2]
        corners = arrow_outline(picture.pixels[arrow.joint] + 14 * along, along, 56)
        ImageDraw.Draw(image).polygon(corners.ravel().tolist(), "white", "black", 2)
    return _png(image)


def comparison_png(template: Template, side: Side | None, member: Skeleton, lit: tuple[Joint, ...]) -> bytes:
    """The member's own figure, under the outline of the pose. It holds nothing of the camera's picture."""
    forms = template.figures(side)
    joints = with_likely_z(member, forms).joints
    picture = portrait(joints, _SIZE_PX, lit, margin_m=0.2)
    contours = outline(fitted_limbs(forms, member, picture.pixels, perspective=False), _SIZE_PX)
    return _png(Image.fromarray(cv2.polylines(picture.rgba, contours, True, _OUTLINE_RGBA, 2, cv2.LINE_AA, SHIFT)))


def _png(image: Image.Image) -> bytes:
    image.save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()
