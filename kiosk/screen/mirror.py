"""Draws the member as a mirror would, with their skeleton over them. Only the picture is mirrored, never the data."""

import cv2
import numpy as np
import pygame

from kiosk.coach.moment import Moment
from kiosk.screen.theme import NIGHT, NOTICE, PAPER, Colour
from poses.skeleton import JOINT_COUNT, PARENTS, Array, Joint

_BONES = [(joint, int(PARENTS[joint])) for joint in range(1, JOINT_COUNT) if not Joint.HEAD <= joint <= Joint.RIGHT_EAR]
# With no picture, the figure is drawn as if the area were this tall.
_STAGE_M = 2.6


def draw_mirror(surface: pygame.Surface, area: pygame.Rect, moment: Moment, picture: Array | None) -> None:
    """`picture` is the newest that came, so that a dropped one does not blink."""
    points = None
    if picture is not None:
        height, width = picture.shape[:2]
        scale = min(area.width / width, area.height / height)
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        mirrored = cv2.flip(cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR), 1)
        placed = pygame.Rect((0, 0), size).move_to(center=area.center)
        surface.blit(pygame.image.frombuffer(mirrored.data, size, "RGB"), placed)
        if moment.pixels is not None:
            points = moment.pixels * [-scale, scale] + placed.topright
    elif moment.skeleton is not None:
        flat = moment.skeleton.joints[:, :2]
        points = (flat - flat.mean(axis=0)) * -area.height / _STAGE_M + area.center
    if points is not None and moment.skeleton is not None:
        surface.set_clip(area)
        _draw_body(
            surface,
            points.clip(-9999, 9999),
            moment.skeleton.seen,
            moment.cue.joints if moment.cue else (),
            area.height / 200,
        )
        surface.set_clip(None)


def _draw_body(surface: pygame.Surface, points: Array, seen: Array, lit: tuple[Joint, ...], radius: float) -> None:
    """The lit limb is thick and outlined as well as amber, so that it does not rest on colour."""
    for start, end in _BONES:
        if seen[start] and seen[end]:
            _capsule(surface, points[start], points[end], radius * 0.9, NIGHT)
    for start, end in _BONES:
        if seen[start] and seen[end]:
            _capsule(surface, points[start], points[end], radius * 0.55, PAPER)
    glowing = [(start, end) for start in lit for end in lit if PARENTS[start] == end]
    for colour, size in ((NIGHT, 3.6), (NOTICE, 2.8)):
        for start, end in glowing:
            _capsule(surface, points[start], points[end], radius * size, colour)


def _capsule(surface: pygame.Surface, start: Array, end: Array, radius: float, colour: Colour) -> None:
    along = end - start
    side = np.array([-along[1], along[0]]) * radius / max(float(np.hypot(*along)), 1e-6)
    corners = [corner.tolist() for corner in (start + side, end + side, end - side, start - side)]
    pygame.draw.polygon(surface, colour, corners)
    pygame.draw.aalines(surface, colour, True, corners)
    for point in (start, end):
        pygame.draw.aacircle(surface, colour, point.tolist(), radius)
