"""The summary at the end of a practice."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from pygame import FRect

from kiosk.coach.summary import PoseResult, Summary
from kiosk.screen.canvas import Button, ButtonStyle, Canvas, cut, grid
from kiosk.screen.pages.page import FOOTER, Page
from kiosk.screen.theme import ACCENT, HEADING, LABEL, MUTED_TEXT, PANEL, SMALL
from poses.results import in_a_list
from poses.template import Pose

_MOST_POSES = 16


def _join_names(names: Sequence[str]) -> str:
    return in_a_list(names) if len(names) <= 3 else f"{len(names)} poses"


def _score_text(score: float, is_partial: bool) -> str:
    return f"{score:.0f}?" if is_partial else f"{score:.0f}"


def _partial_note(results: Sequence[PoseResult]) -> str:
    """What the question mark after a score means, or nothing if no score has one."""
    parts = in_a_list([*dict.fromkeys(part for result in results for part in result.partly_seen)])
    note = f"? means partly seen. I could not fully see your {parts or 'body'}, and scored what I saw."
    return note if any(result.is_partial for result in results) else ""


class SummaryPage(Page):
    idle_s = 90.0  # time to get up from the floor

    def __init__(
        self,
        title: str,
        summary: Summary,
        poses: Mapping[str, Pose],
        minutes: float,
        rate: Callable[[int], object],
        hides_scores: Callable[[], bool],
        buttons: Callable[[], Sequence[Button]],
    ) -> None:
        self._title, self._summary, self._poses, self._minutes = title, summary, poses, minutes
        self._rate, self._hides_scores, self._buttons = rate, hides_scores, buttons
        self._effort: int | None = None

    def draw(self, canvas: Canvas) -> None:
        box = canvas.inner()
        canvas.write(self._title, cut(box, "top", 180 if canvas.portrait else 96), HEADING, align="left")
        footer, effort = cut(box, "bottom", FOOTER), cut(box, "bottom", 200 if canvas.portrait else 150)
        notes = cut(box, "bottom", 600) if canvas.portrait else cut(box, "right", 760)
        self._draw_poses(canvas, box)
        improved, next_time, trend = grid(notes, 1, 3)
        for title, text, place in (
            ("What improved", self._improved(), improved),
            ("For next time", self._next_time(), next_time),
        ):
            canvas.write(text, self._draw_note_card(canvas, title, place), LABEL - 4, align="left", plain=True)
        subject = f" in {self._poses[self._summary.trend.pose].name}" if self._summary.trend else ""
        self._draw_trend(canvas, self._draw_note_card(canvas, f"Your trend{subject}", trend))
        self._draw_effort(canvas, effort)
        canvas.row(self._buttons(), footer)

    def _draw_note_card(self, canvas: Canvas, title: str, place: FRect) -> FRect:
        canvas.card(place)
        inside = place.inflate(-56, -28)
        canvas.write(title, cut(inside, "top", 44, 4), SMALL, ACCENT, "left")
        return inside

    def _improved(self) -> str:
        better, mended = (
            [self._poses[slug].name for slug in slugs] for slugs in (self._summary.better, self._summary.mended)
        )
        if better:
            return f"Your alignment in {_join_names(better)}, since last time."
        if mended:
            return f"You followed the cue in {_join_names(mended)}."
        return "Nothing stands out today, and practising is what counts."

    def _next_time(self) -> str:
        if self._summary.next_time:
            slug, cue = self._summary.next_time
            return f"In {self._poses[slug].name}: {cue.text}"
        if unseen := [self._poses[each.pose].name for each in self._summary.poses if each.has_unseen]:
            return f"I kept time for {_join_names(unseen)}, but could not see all of it."
        if all(self._poses[each.pose].rest for each in self._summary.poses):
            return "Rests are timed, and never scored."
        return "Keep to a range that feels easy."

    def _draw_poses(self, canvas: Canvas, box: FRect) -> None:
        canvas.card(box)
        inside, results, scores = box.inflate(-56, -36), self._summary.poses[:_MOST_POSES], not self._hides_scores()
        if scores and (note := _partial_note(results)):
            canvas.write(note, cut(inside, "bottom", 72, 4), SMALL - 4, MUTED_TEXT, "left", plain=True)
        columns = 1 if len(results) <= 8 else 2
        rows = max(math.ceil(len(results) / columns), 6)
        size = LABEL - 4 if columns == 1 else SMALL - 4
        for column, side in enumerate(grid(inside, columns, 1, 44)):
            heading, *lines = grid(side, 1, rows + 1, 0)
            is_cut = len(results) < len(self._summary.poses)
            cells = [
                (f"First {_MOST_POSES} poses" if is_cut else "Pose", "Held", "Alignment" if columns == 1 else "Score")
            ]
            for result in results[column * rows :][:rows]:
                pose = self._poses[result.pose]
                unscored = "rest" if pose.rest else "timed"
                score = unscored if result.score is None else _score_text(result.score, result.is_partial)
                held = None if result.held_s is None else "{}:{:02}".format(*divmod(round(result.held_s), 60))
                name = f"{pose.name} (partly seen)" if result.has_unseen else pose.name
                cells.append((name, held, score) if held else (f"{pose.name} (not seen)", "–", "–"))
            for (name, held, score), line in zip(cells, [heading, *lines], strict=False):
                write = (
                    partial(canvas.write, size=size)
                    if line is not heading
                    else partial(canvas.write, size=min(size, SMALL), colour=ACCENT)
                )
                if scores:
                    write(score, cut(line, "right", 200 if columns == 1 else 84, 4), align="right")
                write(
                    held, cut(line, "right", 120 if columns == 1 else 76, 4), align="right", plain=line is not heading
                )
                write(name, line, align="left", plain=line is not heading)

    def _draw_trend(self, canvas: Canvas, box: FRect) -> None:
        if self._hides_scores() or self._summary.trend is None:
            canvas.write(self._why_no_trend(), box, LABEL - 4, MUTED_TEXT, "left", plain=True)
            return
        trend, are_partial = np.array(self._summary.trend.scores), [*map(bool, self._summary.trend.unchecked)]
        first, *_, last = map(_score_text, trend, are_partial)
        canvas.write(first, cut(box, "left", 90), LABEL - 4, MUTED_TEXT, "left", plain=True)
        canvas.write(f"{last} today", cut(box, "right", 210), LABEL - 4, align="right")
        chart, low = box.inflate(-20, -28), min(trend.min(), 80)
        points = np.column_stack(
            [
                np.linspace(chart.left, chart.right, len(trend)),
                chart.bottom - (trend - low) / (100 - low) * chart.height,
            ]
        )
        canvas.line(points, 5, ACCENT)
        for point, is_partial in zip(points, are_partial, strict=True):
            canvas.line(point[None], 18, ACCENT)
            if is_partial:
                canvas.line(point[None], 10, PANEL)

    def _why_no_trend(self) -> str:
        if self._hides_scores():
            return "Scores are hidden."
        if self._summary.is_regraded:
            return "Scoring has changed, so your trend starts again today."
        return "Members see a pose's scores here, once they repeat it."

    def _draw_effort(self, canvas: Canvas, box: FRect) -> None:
        if self._effort is None:
            prompt = "If you like, rate the effort: 1 is very easy, and 10 is your hardest."
        else:
            load = self._effort * self._minutes
            prompt = f"Effort {self._effort} × {self._minutes:.1f} minutes is a training load of {load:.0f}."
        canvas.write(prompt, cut(box, "top", box.height - 98, 6), SMALL + 2, MUTED_TEXT, "left", plain=True)
        for effort, place in enumerate(grid(box, 10, 1, 12), start=1):
            look: ButtonStyle = "main" if effort == self._effort else "plain"
            canvas.button(Button(str(effort), partial(self._choose, effort), look), place)

    def _choose(self, effort: int) -> None:
        self._effort = effort
        self._rate(effort)
