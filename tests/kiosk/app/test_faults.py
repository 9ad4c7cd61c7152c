from types import SimpleNamespace

import pygame
import pytest

from kiosk.capture.frame import Frame
from kiosk.coach.observation import Observation
from kiosk.coach.sentence_names import Line
from kiosk.locations import default_database
from kiosk.screen.pages.summary import SummaryPage
from kiosk.screen.pages.welcome import Welcome
from kiosk.screen.pose_card import PoseCard
from kiosk.store.restoring import restore
from kiosk.store.store import open_store


def stored_poses(studio):
    studio.settle()
    with open_store(default_database()) as store:
        return [hold.pose for _, holds in list(store.history.sessions())[4:] for hold in holds]


def practise(studio):
    studio.touch("Start as a guest", "None of these", "Free practice")
    studio.wait(4, "warrior left")


def test_a_pose_that_hurt_can_be_held_again_and_is_not_praised(studio):
    practise(studio)
    studio.touch("That hurts", "Stop", "Free practice")
    studio.wait(4)
    assert Line.NOT_TODAY.text.startswith(studio.ear.heard[-1])
    studio.wait(4, "bridge")
    studio.touch("Stop")
    assert isinstance(studio.page, SummaryPage) and [each.pose for each in studio.page._summary.poses] == ["bridge"]


def test_a_failing_page_is_logged_and_gives_way_to_the_welcome_screen_with_the_hold_saved(studio, monkeypatch, caplog):
    practise(studio)
    monkeypatch.setattr(PoseCard, "draw", lambda *_: 1 / 0)
    studio.expected_faults = 1
    studio.wait(0.4)
    assert isinstance(studio.page, Welcome) and "went wrong" in studio.page.message
    assert "PracticePage failed: ZeroDivisionError" in caplog.text and stored_poses(studio) == ["warrior-2"]


def test_a_welcome_screen_that_fails_ends_the_program_so_that_it_is_restarted(studio, monkeypatch):
    monkeypatch.setattr(Welcome, "draw", lambda *_: 1 / 0)
    studio.expected_faults = 1
    with pytest.raises(ZeroDivisionError):
        studio.wait(1, "standing")


def test_while_the_database_is_lost_guests_are_coached_and_the_restore_saves_their_holds(studio):
    with open_store(default_database()) as store:
        store.backups.make()
    studio.settle()
    default_database().unlink()
    practise(studio)
    studio.touch("Stop")
    assert any("run yoga-kiosk restore" in line for line, _ in studio.app.context.display._strips)
    list(restore(default_database(), None, "a test"))
    studio.wait(6)
    assert stored_poses(studio) == ["warrior-2"] and not studio.app.troubles


def test_that_hurts_cuts_off_what_is_being_said_and_the_way_out_is_heard_whole(studio):
    studio.touch("Start as a guest", "None of these", "Single pose", "Bridge")
    studio.wait_to_hear("Hold here", "bridge")
    studio.touch("That hurts")
    studio.wait_to_hear("Touch Carry on")
    assert studio.ear.cut_off == [Line.HOLD.text] and "Lower your hips slowly." in studio.ear.heard


def test_a_restart_is_due_after_a_day_or_a_hung_camera_but_never_during_a_visit(studio):
    def needs_restart(hours):
        studio.app.frame([Observation(Frame(hours * 3600))], pygame.display.get_surface())
        return studio.app.needs_restart

    camera = studio.app.context.camera = SimpleNamespace(is_hung=True)
    assert needs_restart(0)
    studio.touch("Start as a guest")
    assert not studio.app.needs_restart
    camera.is_hung = False
    assert [needs_restart(hours) for hours in (1, 2, 23, 25)] == [False, False, False, True]
