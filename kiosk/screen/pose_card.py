"""The card beside the mirror: the figure, the hold's ring and the score."""

import math

from pygame import FRect

from kiosk.coach.practice_mode import CoachView
from kiosk.content.assets import checks_of
from kiosk.screen.canvas import Canvas, cut, grid
from kiosk.screen.figure import draw_figure
from kiosk.screen.theme import ACCENT, LINE, MUTED_TEXT, SMALL, TEXT
from poses.body.geometry import yaw_matrix
from poses.body.skeleton import Array, Skeleton
from poses.grading.arrows import Arrow, correction_arrow
from poses.recognition.similarity import heading_rad
from poses.results import Cue

# With no timer, the ring goes round once in this long.
_LAP_S = 30.0
_TURN_STEP_RAD = math.pi / 4


def side_label(view: CoachView) -> str:
    return f"{view.side.title()} side" if view.side else ""


class PoseCard:
    def __init__(self, hide_scores: bool) -> None:
        self.members_arrow: Arrow | None = None  # for the mirror's arrow
        self._hide_scores = hide_scores
        self._subject: object = None
        self._figure: Array | None = None
        self._turned = False
        self._cue: Cue | None = None
        self._arrow: Arrow | None = None

    def see(self, view: CoachView, member: Skeleton | None) -> None:
        """Update the figure and the cue's arrows. Once the member is in the pose, the figure faces as they do."""
        subject = view.template, view.side, view.easier
        if subject != self._subject:
            figures = view.template.figures(view.side, view.easier) if view.template else ()
            self._subject, self._turned, self._figure = subject, False, next(iter(figures), None)
        if view.in_pose and not self._turned and self._figure is not None and member:
            steps = round(float(heading_rad(self._figure, member.joints)) / _TURN_STEP_RAD)
            self._figure, self._turned = self._figure @ yaw_matrix(steps * _TURN_STEP_RAD).T, True
        if view.cue is not self._cue:
            self._cue, self._arrow, self.members_arrow = view.cue, None, None
            broken = view.cue and view.template and view.cue.broken_check(checks_of(view.template.pose))
            if broken and member and self._figure is not None:
                self._arrow = correction_arrow(broken, self._figure)
                # The figure's direction is more reliable: the member's is computed from the misplaced joints.
                if self._arrow and (own := correction_arrow(broken, member.joints)):
                    self.members_arrow = own._replace(direction=self._arrow.direction)

    def draw(self, canvas: Canvas, card: FRect, view: CoachView) -> None:
        box = card.inflate(-44, -36)
        numbers = cut(box, "right", 540) if canvas.portrait else cut(box, "bottom", 224, 6)
        if canvas.portrait:
            canvas.write_large(side_label(view), cut(numbers, "top", LINE, 4), MUTED_TEXT)
        if self._figure is None:  # nothing says why, since that would tell the room of a caution
            numbers = FRect(0, 0, 340, 340).move_to(center=box.center) if not canvas.portrait else numbers
        else:
            props = view.template.props(view.side, view.easier) if view.template else ()
            draw_figure(canvas, box, self._figure, view.cue.joints if view.cue else (), self._arrow, props)
        if view.score is not None and not self._hide_scores:
            numbers, score = grid(numbers, 2, 1, 0)
            label = cut(score, "bottom", 70, -20)
            if view.is_partial:
                canvas.write("partly seen", label, 1.6 * SMALL)
                canvas.write_large(f"{view.score:.0f}?", score, MUTED_TEXT)
            else:
                canvas.write("alignment", label, SMALL, MUTED_TEXT, plain=True)
                canvas.write_large(f"{view.score:.0f}", score, ACCENT)
        held_s = view.held_s or 0
        seconds = math.ceil(max(view.hold_s - held_s, 0)) if view.hold_s else int(held_s)
        canvas.ring(numbers, held_s / view.hold_s if view.hold_s else held_s % _LAP_S / _LAP_S)
        count = f"{seconds}" if seconds < 100 else f"{round(seconds / 60)}m"
        canvas.write_large(count, numbers, MUTED_TEXT if view.held_s is None else TEXT)
