"""The member as a mirror would show them, with the pose's outline and the limb to move. The data is never mirrored."""

import cv2
import numpy as np
import pygame
from pygame import FRect

from kiosk.coach.activity import Showing
from kiosk.coach.sight import Sight
from kiosk.portrait import is_across
from kiosk.screen.canvas import Canvas
from kiosk.screen.theme import CALM, NIGHT, NOTICE, PANEL, PAPER, QUIET, ROUND
from kiosk.silhouette import SHIFT, outline
from poses.correction import Move
from poses.figure import Limbs, limbs
from poses.overlay import fitted_limbs
from poses.skeleton import PARENTS, Array, Joint

# A source with no picture is drawn as if by a camera of this size, at this many pixels a metre.
_STAGE_PX, _STAGE_PX_A_METRE = np.array([1280, 720]), 280
_REFIT_S = 0.3
# How much of the way the outline, and the view, go each frame.
_GLIDE, _PAN = 0.2, 0.06
_ROOM_AROUND, _MOST_ZOOM, _LEEWAY = 1.5, 2.0, 0.08


class Mirror:
    def __init__(self) -> None:
        self._sight: Sight | None = None
        self._picture: Array | None = None  # the newest that came, so that a dropped one does not blink
        self._outline: Limbs | None = None
        self._target: Limbs | None = None
        self._fitted_s = float("-inf")
        self._framed: Array | None = None  # the middle and the height of the view
        self._aim: Array | None = None

    def see(self, sight: Sight) -> None:
        self._sight = sight
        if sight.frame.size or sight.frame.trouble:
            self._picture = sight.frame.colour

    def draw(self, canvas: Canvas, box: FRect, showing: Showing, move: Move | None = None) -> None:
        area, pixels = canvas.px(box), self._pixels()
        view = self._view(area.width / area.height, pixels)
        scale = area.height / view.height
        placed = pygame.Rect(0, 0, max(round(view.width * scale), 1), area.height).move_to(center=area.center)
        if self._picture is None:
            image: Array = np.full((placed.height, placed.width, 3), PANEL, np.uint8)
        else:
            image = cv2.resize(cv2.flip(self._picture[view.top : view.bottom, view.left : view.right], 1), placed.size)

        def to_image(points: Array) -> Array:
            return (points - view.topright) * [-scale, scale]

        def trace(body: Limbs) -> list[Array]:
            return outline(body._replace(ends=to_image(body.ends), radii=body.radii * scale), placed.size)

        if self._picture is None and self._sight and self._sight.skeleton:
            body = limbs(self._sight.skeleton.joints)
            cv2.fillPoly(
                image,
                trace(Limbs(self._staged(body.ends), body.radii * _STAGE_PX_A_METRE, body.lit)),
                QUIET,
                cv2.LINE_AA,
                SHIFT,
            )
        if fitted := self._fitted(showing, pixels):
            contours = trace(fitted)
            for colour, thickness in ((NIGHT, 8), (CALM, 4)):
                cv2.polylines(image, contours, True, colour, max(round(thickness * canvas.unit), 1), cv2.LINE_AA, SHIFT)
        canvas.card(box)
        canvas.surface.blit(pygame.image.frombuffer(image.data, placed.size, "RGB"), placed)
        if showing.cue and pixels is not None:
            canvas.surface.set_clip(area)
            self._light(
                canvas, ((to_image(pixels) + placed.topleft) / canvas.unit).clip(-4000, 4000), showing.cue.joints, move
            )
            canvas.surface.set_clip(None)
        edge = round(ROUND * canvas.unit / 2)
        pygame.draw.rect(canvas.surface, NIGHT, area.inflate(2 * edge, 2 * edge), edge, 3 * edge)

    def _view(self, aspect: float, pixels: Array | None) -> pygame.Rect:
        """The part of the picture to show. It closes in on the member gently, and stays put while they do."""
        size = _STAGE_PX if self._picture is None else np.array(self._picture.shape[1::-1])
        wanted = np.array([*size / 2, size[1]])
        if pixels is not None:
            span = np.ptp(pixels, axis=0)
            tallest = np.clip(_ROOM_AROUND * max(span[1], span[0] / aspect), size[1] / _MOST_ZOOM, size[1])
            wanted = np.array([*(pixels.min(axis=0) + span / 2), tallest])
        if self._framed is None or self._aim is None:
            self._framed = self._aim = wanted
        if abs(wanted - self._aim).max() > _LEEWAY * self._aim[2]:
            self._aim = wanted
        self._framed = self._framed + _PAN * (self._aim - self._framed)
        x, y, height = self._framed
        view = pygame.Rect(0, 0, max(min(height * aspect, size[0]), 1), max(min(height, size[1]), 1))
        return view.move_to(center=(x, y)).clamp((0, 0, *size))

    def _pixels(self) -> Array | None:
        sight = self._sight
        if sight is None or sight.skeleton is None:
            return None
        return self._staged(sight.skeleton.joints) if sight.pixels is None else sight.pixels

    def _staged(self, points: Array) -> Array:
        assert self._sight and self._sight.skeleton
        middle = self._sight.skeleton.joints[:, :2].mean(axis=0)
        return (points[..., :2] - middle) * [_STAGE_PX_A_METRE, -_STAGE_PX_A_METRE] + _STAGE_PX / 2

    def _fitted(self, showing: Showing, pixels: Array | None) -> Limbs | None:
        sight = self._sight
        if not (showing.in_pose and showing.template and sight and sight.skeleton and pixels is not None):
            self._outline = self._target = None
            return None
        if self._target is None or sight.time_s - self._fitted_s >= _REFIT_S:
            self._fitted_s = sight.time_s
            forms = showing.template.figures(showing.side, showing.easier)
            self._target = fitted_limbs(forms, sight.skeleton, pixels) if len(forms) else None
        if self._target is None:
            return None
        before = self._outline or self._target
        self._outline = self._target._replace(ends=before.ends + _GLIDE * (self._target.ends - before.ends))
        return self._outline

    def _light(self, canvas: Canvas, points: Array, lit: tuple[Joint, ...], move: Move | None) -> None:
        """The limb is thick and edged as well as amber, so that it does not rest on colour."""
        bones = [points[[joint, PARENTS[joint]]] for joint in lit if PARENTS[joint] in lit] or [points[list(lit)]]
        for colour, width in ((NIGHT, 34), (NOTICE, 24)):
            for bone in bones:
                canvas.line(bone, width, colour)
        if move:
            canvas.line(points[[move.joint]], 22, PAPER)
            if is_across(move):
                along = -move.direction[:2]  # the mirror turns x round, and the screen's y goes down
                canvas.arrow(points[move.joint] + 34 * along / np.hypot(*along), along, 110)
