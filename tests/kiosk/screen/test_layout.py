from itertools import combinations

import numpy as np
import pygame
import pytest

from kiosk.coach.practice_mode import CoachView
from kiosk.coach.summary import Summary
from kiosk.coach.what_to_say import cues_of, sentences, standard_phrases
from kiosk.content.assets import catalogue
from kiosk.screen import theme
from kiosk.screen.canvas import Canvas
from kiosk.screen.pages.summary import SummaryPage
from kiosk.screen.pose_card import PoseCard
from kiosk.screen.practice_layout import MatLayout
from kiosk.screen.window import open_window
from poses.families import Family
from poses.results import Hold
from poses.side_slots import fill_sides
from tests.screens import LONG_NAME, tour

SIZES = [(1280, 720), (1920, 1080), (3840, 2160), (1080, 1920), (1280, 1024)]


def contrast(first, second):
    """As WCAG defines it."""
    colours = np.array([first[:3], second[:3]]) / 255
    light = np.where(colours <= 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]
    return (light.max() + 0.05) / (light.min() + 0.05)


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with open_window(full_screen=False):
        yield


def checking_text(written):
    """A `Canvas.draw_lines` that checks that each text fits and is legible, and adds it to `written`."""
    draw_lines = Canvas.draw_lines

    def note(canvas, lines, box, size_px, colour, align, plain):
        area = canvas.px(box)
        if lines:
            assert contrast(colour, canvas.surface.get_at(area.center)) >= 7, lines
            assert max(theme.font(size_px, plain).size(line)[0] for line in lines) <= area.width, lines
            assert canvas.surface.get_rect().contains(area) and size_px >= 26 * canvas.unit, lines
            written.append(" ".join(lines))
        draw_lines(canvas, lines, box, size_px, colour, align, plain)

    return note


def test_every_page_fits_every_screen_with_whole_legible_text(studio, monkeypatch):
    display, note = studio.app.context.display, checking_text(written := [])
    for name in tour(studio):
        for size in (*SIZES, pygame.display.get_window_size()):
            with monkeypatch.context() as patch:
                patch.setattr(Canvas, "draw_lines", note)
                display.stale, surface = True, pygame.Surface(size)
                studio.app.frame([], surface)
            places, unit = [place for place, _ in display.buttons], Canvas(surface).unit
            assert all(surface.get_rect().contains(place) and min(place.size) > 72 * unit for place in places)
            assert not any(first.colliderect(second) for first, second in combinations(places, 2)), (name, size)
    assert f"Hello, {LONG_NAME}" in written and not any(text.endswith("…") for text in written)


@pytest.mark.parametrize("count", [1, 8, 20])
@pytest.mark.parametrize("hidden", [False, True])
def test_a_score_that_leaves_something_out_is_marked_wherever_it_shows(window, monkeypatch, count, hidden):
    parts = ("legs", "trunk", "arms", "head")
    poses = {f"pose-{number}": catalogue()["downward-dog"] for number in range(count)}
    holds = [Hold(0, 20, Family.OTHER, slug, None, 100, 1, (), unchecked=parts, partly_seen=parts) for slug in poses]
    page = SummaryPage("Well done", Summary.of(holds, [], [holds]), poses, 5, print, lambda: hidden, list)
    monkeypatch.setattr(Canvas, "draw_lines", checking_text(written := []))
    for size in SIZES:
        canvas = Canvas(pygame.Surface(size))
        page.draw(canvas)
        canvas.card(card := MatLayout.on(canvas).card)
        view = CoachView().with_grade(holds[0], None)
        PoseCard(hidden).draw(canvas, card, view)
    assert "100" not in written and not any(text.endswith("…") for text in written)
    assert {"100?" in written, "partly seen" in written, "legs, trunk, arms and head" in " ".join(written)} == {
        not hidden
    }


def test_what_is_read_from_the_mat_has_capitals_of_80_px(window):
    assert theme.render_line("H", theme.MAT_TEXT_SIZE, theme.TEXT, False).get_bounding_rect(128).height >= 80


@pytest.mark.parametrize("size", SIZES[:4])
def test_every_cue_fits_the_caption_at_once_and_every_other_sentence_in_two_turns(window, size):
    canvas = Canvas(pygame.Surface(size))
    caption = MatLayout.on(canvas).caption
    room = caption.height // (theme.MAT_TEXT_SIZE * theme.LEADING)

    def turns(text):
        return (
            len(theme.wrapped(text, int(np.ceil(theme.MAT_TEXT_SIZE * canvas.unit)), canvas.px(caption).width)) / room
        )

    poses = catalogue().values()
    assert [cue for pose in poses for cue in cues_of(pose) if turns(cue) > 1] == []
    about_poses = (fill_sides(text, "right") for pose in poses for text in (pose.enter, pose.leave, pose.enter_easier))
    assert max(map(turns, [*standard_phrases(), *sentences(*about_poses)])) <= 2


def test_the_left_leg_is_lit_on_the_left_as_in_a_mirror(studio):
    studio.touch("Start as a guest", "None of these", "Free practice")
    studio.wait_to_hear("front knee", "warrior caving")
    surface = pygame.display.get_surface()
    canvas = Canvas(surface)
    mirror = pygame.surfarray.array3d(surface.subsurface(canvas.px(MatLayout.on(canvas).mirror)))
    lit, outline = (np.nonzero((mirror == colour).all(axis=-1))[0] for colour in (theme.WARNING, theme.ACCENT))
    assert len(lit) > 200 and lit.mean() < outline.mean() and len(outline) > 200


def test_a_name_that_the_typeface_lacks_is_left_out(window):
    assert theme.can_write(LONG_NAME) and theme.can_write("Ольга Νίκη") and not theme.can_write("山田")
