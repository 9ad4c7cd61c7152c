import pygame
import pytest

from kiosk.coach.sentence_names import Line
from kiosk.coach.what_to_say import sentences
from kiosk.content.assets import catalogue
from kiosk.locations import default_database
from kiosk.screen.pages.summary import SummaryPage
from kiosk.screen.pages.welcome import Welcome
from kiosk.store.store import open_store
from poses.cautions import Caution
from poses.side_slots import fill_sides
from tests.records import sql
from tests.screens import START_CODE


def newest(studio):
    studio.settle()
    with open_store(default_database()) as store:
        return list(store.history.sessions())[-1]


def start_flow(studio):
    studio.wait(1, "standing")
    studio.touch("Start as a guest", "None of these", "Guided flow", "Short")


def test_a_guest_follows_a_flow_with_no_touch_by_ear_or_by_eye(studio):
    start_flow(studio)
    studio.wait_to_hear("Open your arms")
    studio.wait_to_hear("shoulders back", "warrior leaning")
    studio.wait_to_hear("Rise out", "warrior left")
    studio.wait_to_hear("Open your arms", "standing")
    studio.wait_to_hear("Rise out", "warrior right")
    studio.wait_to_hear("Lift your hips", "standing")
    studio.wait_to_hear("the end", "bridge")
    warrior = [
        "Warrior II, {} side.",
        "Do this facing the camera.",
        "Step your feet wide and turn your {} foot out.",
        "Then bend your {} knee over the ankle.",
        "Open your arms at shoulder height.",
        Line.HOLD.text,
    ]
    way_out = "Rise out of the bend, lower your arms, and step in."
    assert studio.ear.heard == [
        Line.WELCOME.text,
        *("Come out of anything sharp, numb or dizzying.", "Call staff for chest pain."),
        *(line.format("left") for line in warrior),
        *("Bring your shoulders back over your hips.", "(chime)", way_out),
        *(line.format("right") for line in warrior),
        *(way_out, "Bridge.", "Do this side-on to the camera."),
        *("Lie on your back, knees bent, feet hip-width apart.", "Lift your hips, and keep your head still."),
        *(Line.HOLD.text, "Lower your hips slowly.", Line.FINISHED.text),
    ]
    spoken = set(studio.ear.heard[1:-1]) - {"(chime)"}
    assert spoken <= set(studio.captions) and spoken <= studio.ear.prepared

    assert isinstance(studio.page, SummaryPage)
    studio.touch("5", "Finish")
    session, holds = newest(studio)
    assert (session.member_id, session.flow, session.left_at, session.effort) == (None, "short", None, 5)
    assert session.load == pytest.approx(5 * session.seconds / 60) and 90 < session.seconds < 150
    assert [(hold.pose, hold.side, len(hold.cues), round(hold.end_s - hold.start_s)) for hold in holds] == [
        ("warrior-2", "left", 1, 20),
        ("warrior-2", "right", 0, 20),
        ("bridge", None, 0, 10),
    ]
    assert all(hold.score > 85 for hold in holds) and isinstance(studio.page, Welcome)


def test_a_member_consents_once_and_comes_back_by_card(studio):
    studio.touch("I'm a member", "1", "OK", *START_CODE, "OK", *"9876", "OK", *"9876", "OK")
    assert studio.page.title == "May we keep your history?"
    studio.touch("Yes, keep my history", "Can't get to the floor", "Continue", "Hide scores", "Sign out")
    studio.scan("00001")
    studio.scan("1111")
    assert "do not match" in studio.page.message
    studio.scan("9876")
    assert studio.page.title == "Hello, Test Newcomer" and "Show scores" in studio.labels
    studio.touch("Single pose")
    assert "Warrior II" in studio.labels and not {"Bridge", "Sphinx"} & set(studio.labels)
    studio.touch("Warrior II")
    studio.wait_to_hear("Hold here", "warrior left")
    studio.wait(4)
    studio.touch("Stop")
    session, [hold] = newest(studio)
    assert (session.member_number, session.flow, hold.pose, hold.score > 90) == ("00001", None, "warrior-2", True)
    assert not any("floor" in text for text in studio.ear.heard + studio.captions)
    with open_store(default_database()) as store:
        assert store.members.require("00001").cautions == {Caution.NO_FLOOR}


def test_without_consent_nothing_goes_under_a_name(studio):
    for typed in ("00001", START_CODE, "9876", "9876"):
        studio.scan(typed)
    studio.touch("No, don't keep it", "Knees", "Continue", "Free practice")
    studio.wait(4, "warrior left")
    studio.touch("Stop")
    assert newest(studio)[0].member_id is None
    with open_store(default_database()) as store:
        assert store.members.require("00001").cautions is None


def test_five_wrong_pins_lock_out_the_right_one(studio):
    for typed in ("00417", *["0000"] * 5, "2468"):
        studio.scan(typed)
    assert studio.page.message.startswith("Too many tries")


def test_leaving_the_mat_pauses_and_then_signs_out(studio):
    for typed in ("00417", "2468"):
        studio.scan(typed)
    studio.touch("Guided flow", "Short")
    studio.wait_to_hear("Hold here", "warrior left")
    studio.wait_to_hear("Paused", None, longest_s=5)
    studio.wait(54)
    assert studio.captions[-1].startswith("Step onto the mat. Signing out in")
    studio.wait(4)
    session, holds = newest(studio)
    assert isinstance(studio.page, Welcome) and (session.left_at, len(holds)) == ("warrior-2", 1)


def test_a_clicker_reaches_every_command(studio):
    forward, back, blank = pygame.K_PAGEDOWN, pygame.K_PAGEUP, pygame.K_b
    studio.press(forward, blank, back, blank, forward, blank)  # guest, no cautions, guided flow
    studio.touch("Short")
    studio.wait_to_hear("Warrior II", "standing")
    studio.press(back)
    assert studio.ear.heard[-1] == sentences(fill_sides(catalogue()["warrior-2"].enter_easier))[0]
    studio.press(forward)
    studio.wait_to_hear("Bridge")
    studio.press(blank)
    assert studio.practice.is_paused
    studio.press(back, back, blank)
    assert studio.ear.voice.muted and not studio.app.wants_to_quit
    studio.press(pygame.K_m, forward, forward, blank)
    assert studio.ear.heard[-1] == Line.HURTS.text
    studio.press(back, blank)
    assert studio.page.title == "Hello"


def test_a_locked_database_is_shown_and_the_coaching_goes_on(studio, monkeypatch):
    monkeypatch.setattr("kiosk.store.worker._LOCK_WAIT_S", 0)
    with open_store(default_database()) as store:
        sql(store).execute("begin immediate")
        for typed in ("00417", "2468"):
            studio.scan(typed)
        assert "still practise as a guest" in studio.page.message
        studio.touch("Back", "Start as a guest", "None of these", "Free practice")
        studio.wait(3, "warrior right")
        studio.wait_to_hear("shoulders back", "warrior leaning")
        studio.settle()
        assert "locked" in studio.app.troubles[0]
        sql(store).execute("rollback")
    studio.wait(6)
    assert newest(studio)[1][0].side == "right" and not studio.app.troubles
