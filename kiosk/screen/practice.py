"""The free-practice screen: the mirror, the pose and its score, and the caption."""

import numpy as np
import pygame

from kiosk.coach.events import Cue, Event, Fixed, Notice
from kiosk.coach.moment import Moment
from kiosk.screen.mirror import draw_mirror
from kiosk.screen.theme import CALM, NIGHT, NOTICE, PANEL, PAPER, QUIET, TRACK, Colour, write
from poses.families import Family
from poses.skeleton import Array

_NOTICE_S, _FIXED_S, _UNSURE_S = 6.0, 3.0, 2.0
_CAPTION_SHARE, _PANEL_SHARE = 0.26, 0.27


class PracticeScreen:
    def __init__(self, badge: str = "") -> None:
        self._badge = badge
        self._moment: Moment | None = None
        self._picture: Array | None = None
        self._passing: tuple[str, Colour, float] = ("", PAPER, 0.0)

    def show(self, moment: Moment) -> None:
        self._moment = moment
        if moment.frame.colour is not None or moment.frame.trouble:
            self._picture = moment.frame.colour

    def hear(self, event: Event) -> None:
        match event:
            case Notice():
                self._passing = event.text, PAPER, event.time_s + _NOTICE_S
            case Fixed():
                self._passing = "That's it. Well done.", CALM, event.time_s + _FIXED_S
            case Cue():
                self._passing = event.text, NOTICE, event.time_s

    @property
    def caption(self) -> tuple[str, Colour]:
        moment, (text, colour, until_s) = self._moment, self._passing
        if moment is None:
            return text, colour
        if moment.frame.trouble:
            return moment.frame.trouble, NOTICE
        if moment.cue:
            return moment.cue.text, NOTICE
        if moment.frame.time_s < until_s:
            return text, colour
        if moment.skeleton is None:
            return "Step onto the mat.", PAPER
        hold = moment.hold
        if hold and hold.pose:
            return "", QUIET
        if hold and hold.family is not Family.OTHER and hold.end_s - hold.start_s >= _UNSURE_S:
            return "I'm not sure which pose this is.", QUIET
        return "Take a pose, and hold it.", QUIET

    def draw(self, surface: pygame.Surface, troubles: list[str]) -> None:
        width, height = surface.get_size()
        unit = min(width, height) / 1080
        caption = pygame.Rect(0, 0, width, _CAPTION_SHARE * 1080 * unit * (1 if width >= height else 1.7)).move_to(
            bottom=height
        )
        if width >= height:
            mirror = pygame.Rect(0, 0, width * (1 - _PANEL_SHARE), caption.top)
            panel = pygame.Rect(mirror.right, 0, width - mirror.right, caption.top)
        else:
            panel = pygame.Rect(0, 0, width, caption.top // 2)
            mirror = pygame.Rect(0, panel.bottom, width, caption.top - panel.bottom)
        surface.fill(NIGHT)
        surface.fill(PANEL, panel)
        if self._moment:
            draw_mirror(surface, mirror, self._moment, self._picture)
        self._draw_panel(surface, panel.inflate(-48 * unit, -48 * unit), unit)
        text, colour = self.caption
        write(surface, text, caption.inflate(-80 * unit, -16 * unit), 160 * unit, colour)
        for row, line in enumerate(filter(None, [self._badge, *troubles])):
            strip = pygame.Rect(mirror.left, mirror.top + row * 52 * unit, mirror.width, 52 * unit + 1)
            surface.fill(NIGHT, strip)
            write(surface, line, strip, 44 * unit, QUIET if line == self._badge else NOTICE)

    def _draw_panel(self, surface: pygame.Surface, panel: pygame.Rect, unit: float) -> None:
        def band(top: float, bottom: float) -> pygame.Rect:
            return pygame.Rect(panel.left, panel.top + top * panel.height, panel.width, (bottom - top) * panel.height)

        hold, template = (self._moment.hold, self._moment.template) if self._moment else (None, None)
        ring = band(0.36, 0.84)
        _draw_ring(surface, ring, (hold.score or 0) / 100 if hold else 0)
        if hold is None or template is None:
            write(surface, "Free practice", band(0, 0.26), 96 * unit, QUIET)
            return
        write(surface, template.pose.name, band(0, 0.26), 120 * unit)
        family = template.pose.family.replace("-", " ").capitalize()
        write(surface, f"{family} · {hold.side} side" if hold.side else family, band(0.26, 0.34), 52 * unit, QUIET)
        inside = ring.move_to(size=(ring.height * 0.66, ring.height * 0.5)).move_to(center=ring.center)
        if hold.score is None:
            write(surface, "Rest" if template.pose.rest else "Not graded", inside, 80 * unit, QUIET)
        else:
            write(surface, f"{hold.score:.0f}", inside.move(0, -14 * unit), 200 * unit)
            write(surface, "alignment", inside.move(0, 70 * unit), 44 * unit, QUIET)
        write(surface, f"{hold.end_s - hold.start_s:.0f} s", band(0.86, 1), 110 * unit)


def _draw_ring(surface: pygame.Surface, box: pygame.Rect, share: float) -> None:
    radius = min(box.size) / 2
    thickness = max(radius * 0.13, 1)
    pygame.draw.aacircle(surface, TRACK, box.center, radius, int(thickness))
    if share > 0:
        angles = np.linspace(0, 2 * np.pi * share, 90)
        rim = np.stack([np.sin(angles), -np.cos(angles)], axis=1)
        outline = (np.concatenate([rim * radius, rim[::-1] * (radius - thickness)]) + box.center).tolist()
        pygame.draw.polygon(surface, CALM, outline)
        pygame.draw.aalines(surface, CALM, True, outline)
