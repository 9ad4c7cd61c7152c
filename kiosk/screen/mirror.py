"""The member as a mirror would show them, with the pose's outline and the limb to move. The data is never mirrored."""

import cv2
import numpy as np
import pygame
from pygame import FRect

from kiosk.coach.observation import Observation
from kiosk.coach.practice_mode import CoachView
from kiosk.drawing.mannequin import Limbs, limbs
from kiosk.drawing.mannequin_outline import SHIFT, outline
from kiosk.drawing.portrait import is_across
from kiosk.drawing.template_over_member import fitted_limbs
from kiosk.screen.canvas import Canvas
from kiosk.screen.theme import ACCENT, BACKGROUND, CORNER_RADIUS, MUTED_TEXT, PANEL, TEXT, WARNING
from poses.body.skeleton import PARENTS, Array, Joint
from poses.grading.arrows import Arrow

# A source with no picture is drawn as if by a camera of this size.
_VIRTUAL_CAMERA_PX = np.array([1280, 720])
# That camera's scale, at which raised arms fit in its picture.
_VIRTUAL_PX_A_METRE = 280
_REFIT_S = 0.3
# The fraction of the way to its target that the outline moves each frame, so that a refit does not jump.
_OUTLINE_SMOOTHING = 0.2
# The fraction of the way to its target that the crop moves each frame, so that it pans gently.
_CROP_SMOOTHING = 0.06
# The crop is this many times the member's size, to leave room around them.
_CROP_OVER_BODY = 1.5
# Enlarged further, the picture would blur.
_MOST_ZOOM = 2.0
# A change under this fraction of the crop's height is ignored, so that swaying does not move the picture.
_CROP_DEAD_BAND = 0.08


class Mirror:
    def __init__(self) -> None:
        self._observation: Observation | None = None
        self._picture: Array | None = None  # the newest that came, so that a dropped one does not blink
        self._outline: Limbs | None = None
        self._target: Limbs | None = None
        self._fitted_s = float("-inf")
        self._crop: Array | None = None  # its centre's x and y, and its height, in the picture's pixels
        self._crop_target: Array | None = None

    def see(self, observation: Observation) -> None:
        self._observation = observation
        if observation.frame.size or observation.frame.trouble:
            self._picture = observation.frame.colour

    def draw(self, canvas: Canvas, box: FRect, view: CoachView, arrow: Arrow | None = None) -> None:
        area, pixels = canvas.px(box), self._pixels()
        shown = self._part_to_show(area.width / area.height, pixels)
        scale = area.height / shown.height
        placed = pygame.Rect(0, 0, max(round(shown.width * scale), 1), area.height).move_to(center=area.center)
        if self._picture is None:
            image: Array = np.full((placed.height, placed.width, 3), PANEL, np.uint8)
        else:
            image = cv2.resize(
                cv2.flip(self._picture[shown.top : shown.bottom, shown.left : shown.right], 1), placed.size
            )

        def to_image(points: Array) -> Array:
            return (points - shown.topright) * [-scale, scale]

        def trace(body: Limbs) -> list[Array]:
            return outline(body._replace(ends=to_image(body.ends), radii=body.radii * scale), placed.size)

        if self._picture is None and self._observation and self._observation.skeleton:
            body = limbs(self._observation.skeleton.joints)
            cv2.fillPoly(
                image,
                trace(Limbs(self._to_virtual_pixels(body.ends), body.radii * _VIRTUAL_PX_A_METRE, body.lit)),
                MUTED_TEXT,
                cv2.LINE_AA,
                SHIFT,
            )
        if fitted := self._fit_outline(view, pixels):
            contours = trace(fitted)
            for colour, thickness in ((BACKGROUND, 8), (ACCENT, 4)):
                cv2.polylines(image, contours, True, colour, max(round(thickness * canvas.unit), 1), cv2.LINE_AA, SHIFT)
        canvas.card(box)
        canvas.surface.blit(pygame.image.frombuffer(image.data, placed.size, "RGB"), placed)
        if view.cue and pixels is not None:
            canvas.surface.set_clip(area)
            self._highlight_limb(
                canvas, ((to_image(pixels) + placed.topleft) / canvas.unit).clip(-4000, 4000), view.cue.joints, arrow
            )
            canvas.surface.set_clip(None)
        edge = round(CORNER_RADIUS * canvas.unit / 2)
        pygame.draw.rect(canvas.surface, BACKGROUND, area.inflate(2 * edge, 2 * edge), edge, 3 * edge)

    def _part_to_show(self, aspect: float, pixels: Array | None) -> pygame.Rect:
        """The part of the picture to show. It closes in on the member gently, and stays put while they do."""
        size = _VIRTUAL_CAMERA_PX if self._picture is None else np.array(self._picture.shape[1::-1])
        wanted = np.array([*size / 2, size[1]])
        if pixels is not None:
            span = np.ptp(pixels, axis=0)
            tallest = np.clip(_CROP_OVER_BODY * max(span[1], span[0] / aspect), size[1] / _MOST_ZOOM, size[1])
            wanted = np.array([*(pixels.min(axis=0) + span / 2), tallest])
        if self._crop is None or self._crop_target is None:
            self._crop = self._crop_target = wanted
        if abs(wanted - self._crop_target).max() > _CROP_DEAD_BAND * self._crop_target[2]:
            self._crop_target = wanted
        self._crop = self._crop + _CROP_SMOOTHING * (self._crop_target - self._crop)
        x, y, height = self._crop
        shown = pygame.Rect(0, 0, max(min(height * aspect, size[0]), 1), max(min(height, size[1]), 1))
        return shown.move_to(center=(x, y)).clamp((0, 0, *size))

    def _pixels(self) -> Array | None:
        observation = self._observation
        if observation is None or observation.skeleton is None:
            return None
        return (
            self._to_virtual_pixels(observation.skeleton.joints) if observation.pixels is None else observation.pixels
        )

    def _to_virtual_pixels(self, points: Array) -> Array:
        assert self._observation and self._observation.skeleton
        middle = self._observation.skeleton.joints[:, :2].mean(axis=0)
        return (points[..., :2] - middle) * [_VIRTUAL_PX_A_METRE, -_VIRTUAL_PX_A_METRE] + _VIRTUAL_CAMERA_PX / 2

    def _fit_outline(self, view: CoachView, pixels: Array | None) -> Limbs | None:
        observation = self._observation
        if not (view.in_pose and view.template and observation and observation.skeleton and pixels is not None):
            self._outline = self._target = None
            return None
        if self._target is None or observation.time_s - self._fitted_s >= _REFIT_S:
            self._fitted_s = observation.time_s
            forms = view.template.figures(view.side, view.easier)
            self._target = fitted_limbs(forms, observation.skeleton, pixels) if len(forms) else None
        if self._target is None:
            return None
        before = self._outline or self._target
        self._outline = self._target._replace(ends=before.ends + _OUTLINE_SMOOTHING * (self._target.ends - before.ends))
        return self._outline

    def _highlight_limb(self, canvas: Canvas, points: Array, lit: tuple[Joint, ...], arrow: Arrow | None) -> None:
        """Draw the limb to move, and its arrow.

        It is thick and edged as well as amber, so colour is not the only sign.
        """
        bones = [points[[joint, PARENTS[joint]]] for joint in lit if PARENTS[joint] in lit] or [points[list(lit)]]
        for colour, width in ((BACKGROUND, 34), (WARNING, 24)):
            for bone in bones:
                canvas.line(bone, width, colour)
        if arrow:
            canvas.line(points[[arrow.joint]], 22, TEXT)
            if is_across(arrow):
                along = -arrow.direction[:2]  # the mirror turns x round, and the screen's y goes down
                canvas.arrow(points[arrow.joint] + 34 * along / np.hypot(*along), along, 110)
