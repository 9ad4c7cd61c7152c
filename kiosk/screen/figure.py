"""The shaded figure that shows a pose."""

import functools

import cv2
import numpy as np
import pygame
from pygame import FRect

from kiosk.drawing.portrait import Portrait, portrait, turn_to_show
from kiosk.screen.canvas import Canvas
from poses.body.props import Prop
from poses.body.skeleton import Array, Joint
from poses.grading.arrows import Arrow

# Shading more pixels than this would hold a frame up, so a larger figure is scaled.
_MOST_PIXELS = 480 * 420
_TURN_STEPS = 90


@functools.lru_cache(maxsize=24)
def _render(
    body: bytes, size: tuple[int, int], lit: tuple[Joint, ...], turn_rad: float, turning: bool, props: tuple[Prop, ...]
) -> tuple[pygame.Surface, Portrait]:
    shrink = min((_MOST_PIXELS / (size[0] * size[1])) ** 0.5, 1)
    small = max(round(size[0] * shrink), 1), max(round(size[1] * shrink), 1)
    picture = portrait(
        np.frombuffer(body).reshape(-1, 3), small, lit, turn_rad, mirrored=True, turning=turning, props=props
    )
    surface = pygame.image.frombytes(
        cv2.resize(picture.rgba, size, interpolation=cv2.INTER_CUBIC).tobytes(), size, "RGBA"
    )
    return surface.convert_alpha(), picture._replace(rgba=picture.rgba[:0], pixels=picture.pixels / shrink)


def draw_figure(
    canvas: Canvas,
    box: FRect,
    joints: Array,
    lit: tuple[Joint, ...] = (),
    arrow: Arrow | None = None,
    props: tuple[Prop, ...] = (),
) -> None:
    """Draw the figure and its props mirrored. It is turned when an arrow toward the camera would not show."""
    area = canvas.px(box)
    surface, picture = _render(joints.tobytes(), area.size, lit, turn_to_show(arrow, joints), False, props)
    canvas.surface.blit(surface, area)
    if arrow:
        along = (picture.view @ arrow.direction)[:2]
        canvas.arrow(picture.pixels[arrow.joint] / canvas.unit + box.topleft + 22 * along, along, 90)


def draw_turning(canvas: Canvas, box: FRect, joints: Array, turns: float, props: tuple[Prop, ...] = ()) -> None:
    area = canvas.px(box)
    turn_rad = 2 * np.pi * (round(turns * _TURN_STEPS) % _TURN_STEPS) / _TURN_STEPS
    canvas.surface.blit(_render(joints.tobytes(), area.size, (), turn_rad, True, props)[0], area)
