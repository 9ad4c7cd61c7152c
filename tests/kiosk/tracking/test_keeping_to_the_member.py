"""Passers-by, posters, distance and a turned camera, without depth. Simulated people are cut out and moved about."""

import functools
import weakref
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from kiosk.capture.frame import Frame
from kiosk.coach.events import Named, Notice
from kiosk.coach.practice_session import Practice
from kiosk.coach.sentence_names import Line
from kiosk.content.starters import starter_template
from kiosk.models.loading import tracking_networks
from kiosk.pipeline import coach_setup, events, observe
from kiosk.simulation.attempts import Attempt
from kiosk.simulation.camera import Mount
from kiosk.simulation.demo_clip import write_clip
from kiosk.simulation.scene import Scene
from kiosk.tracking.tracker import Tracker
from poses.body.skeleton import Joint
from poses.results import Hold

WIDTH, HEIGHT = 640, 360
FPS = 8
GRAIN = np.random.default_rng(0).normal(0, 2, (2 * HEIGHT, WIDTH, 3)).astype(np.int8)


class Clip:
    """A video whose picture at each time is `draw(time_s)`, with a sensor's noise."""

    name, live, still = "clip", False, False

    def __init__(self, draw, length_s, fps=FPS):
        self._draw, self.length_s, self._fps = draw, length_s, fps

    def __iter__(self):
        for number in range(round(self.length_s * self._fps)):
            picture, row = self._draw(number / self._fps), number * 37 % HEIGHT
            noise = GRAIN[row : row + HEIGHT].reshape(picture.shape)
            yield Frame(number / self._fps, cv2.add(picture, noise, dtype=cv2.CV_8U))


@pytest.fixture(scope="module")
def setup():
    return coach_setup([starter_template(slug) for slug in ("mountain", "warrior-2", "corpse")])


@pytest.fixture(scope="module")
def stage():
    """An empty room, and people to put in it. Each is a picture with a fourth channel for where they are."""
    attempts = [Attempt(slug) for slug in ("warrior-2", "mountain", "corpse")]
    scene = Scene.staged(attempts, 3, hold_s=0.2, fps=5, mount=Mount(2.6, 1.0, 0))
    room, held = scene.camera.colour([]), [n for n, phase in enumerate(scene.phases) if phase is scene.phases[0]]

    def cut_out(number):
        picture = scene.camera.colour([scene.member.mesh(scene.postures[number])])
        there = 255 * (picture != room).any(axis=-1).astype(np.uint8)
        return cv2.resize(np.dstack([picture, there]), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)

    warrior, standing, lying = map(cut_out, (held[0], held[len(held) // 2], held[-1]))
    room = cv2.resize(room, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    return SimpleNamespace(room=room, warrior=warrior, standing=standing, lying=lying)


def put(picture, person, right_px=0.0, down_px=0.0, scale=1.0, lean=0.0):
    """`picture` with `person` in it, moved and scaled about its middle, and leaning from the floor."""
    matrix = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), 0, scale)
    matrix += [[0, -lean, right_px + lean * HEIGHT], [0, 0, down_px]]
    moved = cv2.warpAffine(person, matrix, (WIDTH, HEIGHT))
    return np.where(moved[..., 3:] > 127, moved[..., :3], picture)


def sway(time_s):
    return 0.012 * np.sin(2 * time_s)


def in_other_clothes(person):
    return cv2.multiply(person, (1.5, 0.6, 0.5, 1))


def with_poster(room, person, right_px):
    picture = room.copy()
    cv2.rectangle(picture, (right_px + 245, 25), (right_px + 395, 200), (245, 245, 240), -1)
    return put(picture, person, right_px, -80, 0.55)


def watch(setup, clip):
    seen = list(observe(clip))
    happened = list(events(seen, setup.namer))
    return seen, [event for event in happened if isinstance(event, Hold)], happened


def seen_across(seen):
    """Where the pelvis is, across the picture, whenever someone is seen."""
    return np.array([each.pixels[Joint.PELVIS, 0] for each in seen if each.skeleton and each.skeleton.seen.any()])


@pytest.mark.parametrize("dress", [in_other_clothes, np.copy], ids=["in other clothes", "dressed alike"])
def test_a_passer_by_who_crosses_and_stays_does_not_take_over(setup, stage, dress):
    passer_by = dress(stage.standing)

    def draw(time_s):
        picture = put(stage.room, stage.warrior, lean=sway(time_s))
        return put(picture, passer_by, np.interp(time_s, [1.5, 5], [-330, 220]), scale=1.3)

    seen, holds, _ = watch(setup, Clip(draw, 6.5))
    assert [hold.pose for hold in holds] == ["warrior-2"] and holds[0].end_s - holds[0].start_s > 5.5
    assert np.ptp(seen_across(seen)) < 30 and seen[-1].skeleton.seen.any()
    assert any(not each.skeleton.confidence.any() for each in seen)


@pytest.mark.parametrize("right_px", [-210, 0], ids=["to one side", "in the middle"])
def test_a_poster_in_an_empty_room_is_nobody(setup, stage, right_px):
    picture = with_poster(stage.room, stage.warrior, right_px)
    seen, _, _ = watch(setup, Clip(lambda time_s: cv2.convertScaleAbs(picture, alpha=1 - time_s / 40), 4))
    assert not any(each.skeleton for each in seen)


def test_a_member_is_followed_beside_a_poster_which_is_not_once_they_leave(setup, stage):
    room = with_poster(stage.room, stage.standing, -210)
    clip = Clip(lambda time_s: put(room, stage.warrior, lean=sway(time_s)) if 1 <= time_s < 5 else room, 10)
    seen, holds, _ = watch(setup, clip)
    assert [hold.pose for hold in holds] == ["warrior-2"]
    assert not any(each.skeleton for each in seen if not 1 <= each.time_s < 6)


def test_a_life_size_figure_gives_way_to_a_member_and_leaves_no_hold(setup, stage):
    room = put(stage.room, in_other_clothes(stage.standing), -125)
    clip = Clip(lambda time_s: put(room, stage.warrior, 20, lean=sway(time_s)) if time_s >= 2.5 else room, 8)
    assert [hold.pose for hold in watch(setup, clip)[1]] == ["warrior-2"]


def test_someone_holding_still_to_one_side_is_known_by_their_sway(setup, stage):
    seen, _, _ = watch(setup, Clip(lambda time_s: put(stage.room, stage.warrior, 170, lean=sway(time_s)), 5))
    assert seen[0].skeleton is None and seen[-1].skeleton


def test_a_video_of_a_pose_that_never_moves_is_graded(setup, stage):
    picture = put(stage.room, stage.warrior)
    [hold] = watch(setup, Clip(lambda _: picture, 3))[1]
    assert hold.pose == "warrior-2" and hold.score is not None


def test_a_member_who_lies_still_for_five_minutes_is_kept(setup, stage):
    picture, practice = put(stage.room, stage.lying), Practice(setup)
    for observation in observe(Clip(lambda _: picture, 310, fps=0.05)):
        practice.see(observation)
        assert observation.skeleton.seen.any() and practice.presence.problem is None


def test_no_picture_of_a_member_stays_in_memory_once_they_have_gone(stage):
    room, tracker = with_poster(stage.room, stage.standing, -210), Tracker(tracking_networks())
    pictures = []
    for time_s in (0, 0.3, 0.6, 0.9):
        picture = put(room, stage.warrior, lean=sway(time_s))
        assert tracker(Frame(time_s, picture))
        pictures.append(weakref.ref(picture))
    del picture
    assert not any(tracker(Frame(time_s, room)) for time_s in (6, 20, 40))
    assert not any(picture() is not None for picture in pictures)


def far_away(stage, time_s):
    return put(stage.room, stage.warrior, scale=0.24, lean=sway(time_s) / 4)


def on_its_side(stage, quarters, name, time_s):
    return np.ascontiguousarray(np.rot90(put(stage.room, getattr(stage, name), lean=sway(time_s)), quarters))


@pytest.mark.parametrize(
    ("draw", "line"),
    [
        (far_away, Line.FAR),
        (lambda stage, time_s: on_its_side(stage, 1, "warrior", time_s), Line.SIDEWAYS),
        (lambda stage, time_s: on_its_side(stage, 3, "standing", time_s), Line.SIDEWAYS),
    ],
    ids=["far", "sideways", "standing sideways"],
)
def test_a_view_that_cannot_be_judged_is_explained_and_no_pose_is_named(setup, stage, draw, line):
    seen, holds, happened = watch(setup, Clip(functools.partial(draw, stage), 4))
    assert not holds and [event.text for event in happened if isinstance(event, Notice | Named)] == [line.text]
    practice = Practice(setup)
    assert not any(isinstance(event, Named) for each in seen for event in practice.see(each))
    assert practice.framing is line


def test_analyze_says_why_it_found_no_hold(cli, stage, tmp_path):
    picture = cv2.resize(far_away(stage, 0), (1280, 720))
    write_clip(tmp_path / "far.mp4", [Frame(0, picture)] * 6)
    cv2.imwrite(str(tmp_path / "turned.png"), on_its_side(stage, 1, "warrior", 0)[..., ::-1])
    rows = cli("analyze", tmp_path / "far.mp4", tmp_path / "turned.png", "--json").rows
    assert [(row["holds"], row["notes"][0]["text"]) for row in rows] == [([], Line.FAR.text), ([], Line.SIDEWAYS.text)]
    assert Line.SIDEWAYS.text in cli("analyze", tmp_path / "turned.png").stdout
