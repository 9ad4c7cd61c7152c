"""The card beside the mirror: the figure, the hold's ring and the score."""

import math

from pygame import FRect

from kiosk.coach.activity import Showing
from kiosk.coach.events import Cue
from kiosk.screen.canvas import Canvas, cut, grid
from kiosk.screen.mannequin import draw_figure
from kiosk.screen.theme import CALM, LINE, PAPER, QUIET, SMALL
from poses.correction import Move, mending_move
from poses.geometry import yaw_matrix
from poses.likeness import heading_rad
from poses.skeleton import Array, Skeleton

# With no timer, the ring goes round once in this long.
_LAP_S = 30.0
_TURN_STEP_RAD = math.pi / 4


def side_label(showing: Showing) -> str:
    return f"{showing.side.title()} side" if showing.side else ""


class PoseCard:
    def __init__(self, hide_scores: bool) -> None:
        self.members_move: Move | None = None  # for the mirror's arrow
        self._hide_scores = hide_scores
        self._subject: object = None
        self._figure: Array | None = None
        self._turned = False
        self._cue: Cue | None = None
        self._move: Move | None = None

    def see(self, showing: Showing, member: Skeleton | None) -> None:
        """Once the member is in the pose, the figure faces the way that they do."""
        subject = showing.template, showing.side, showing.easier
        if subject != self._subject:
            figures = showing.template.figures(showing.side, showing.easier) if showing.template else ()
            self._subject, self._turned, self._figure = subject, False, next(iter(figures), None)
        if showing.in_pose and not self._turned and self._figure is not None and member:
            steps = round(float(heading_rad(self._figure, member.joints)) / _TURN_STEP_RAD)
            self._figure, self._turned = self._figure @ yaw_matrix(steps * _TURN_STEP_RAD).T, True
        if showing.cue is not self._cue:
            self._cue, self._move, self.members_move = showing.cue, None, None
            if showing.cue and showing.cue.broken and member and self._figure is not None:
                self._move = mending_move(showing.cue.broken, self._figure)
                # The figure's direction is the surer, since the member's own rests on the very joints that are astray.
                if self._move and (own := mending_move(showing.cue.broken, member.joints)):
                    self.members_move = own._replace(direction=self._move.direction)

    def draw(self, canvas: Canvas, card: FRect, showing: Showing) -> None:
        box = card.inflate(-44, -36)
        numbers = cut(box, "right", 540) if canvas.portrait else cut(box, "bottom", 224, 6)
        if canvas.portrait:
            canvas.announce(side_label(showing), cut(numbers, "top", LINE, 4), QUIET)
        if self._figure is None:
            canvas.announce("Easier form", box, QUIET)
        else:
            draw_figure(canvas, box, self._figure, showing.cue.joints if showing.cue else (), self._move)
        if showing.score is not None and not self._hide_scores:
            numbers, score = grid(numbers, 2, 1, 0)
            canvas.write("alignment", cut(score, "bottom", 60, -20), SMALL, QUIET, plain=True)
            canvas.announce(f"{showing.score:.0f}", score, CALM)
        held_s = showing.held_s or 0
        seconds = math.ceil(max(showing.hold_s - held_s, 0)) if showing.hold_s else int(held_s)
        canvas.ring(numbers, held_s / showing.hold_s if showing.hold_s else held_s % _LAP_S / _LAP_S)
        count = f"{seconds}" if seconds < 100 else f"{round(seconds / 60)}m"
        canvas.announce(count, numbers, QUIET if showing.held_s is None else PAPER)
