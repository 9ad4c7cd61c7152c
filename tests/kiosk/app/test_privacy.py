from dataclasses import replace

import pytest

from kiosk.app import headless
from kiosk.capture.frame import Frame
from kiosk.locations import default_database
from kiosk.pipeline import coach_setup, observe
from kiosk.screen.canvas import Canvas
from kiosk.screen.pages.summary import SummaryPage
from kiosk.screen.pages.welcome import Welcome
from kiosk.store.store import open_store
from poses.cautions import Caution
from tests.records import sql
from tests.screens import START_CODE
from tests.studio import Recordings


@pytest.fixture
def written(monkeypatch):
    """All the text that has been drawn."""
    lines, draw_lines = set(), Canvas.draw_lines
    monkeypatch.setattr(
        Canvas, "draw_lines", lambda canvas, own, *rest: lines.add(" ".join(own)) or draw_lines(canvas, own, *rest)
    )
    return lines


def sign_in(studio):
    studio.scan("00417")
    studio.scan("2468")


def todays(studio):
    """Each new session's member number, and its holds' sides."""
    studio.settle()
    with open_store(default_database()) as store:
        found = [(session.member_number, [hold.side for hold in holds]) for session, holds in store.history.sessions()]
    return sorted(found[4:], key=str)


def test_a_number_alone_shows_nothing_and_sets_nothing(studio, written):
    with open_store(default_database()) as store:
        store.members.add("00002", "Test Imported")
    answers = set()
    for number in ("00002", "00001", "00417", "77777"):
        studio.scan(number)
        studio.scan("9876")
        answers.add((studio.page.title, studio.page.about, studio.page.message))
        studio.touch("Back")
    assert len(answers) == 1 and not any("Test" in line for line in written)


def test_a_start_code_works_once_and_for_two_weeks(studio):
    with open_store(default_database()) as store:
        members, newcomer = store.members, store.members.require("00001")
        assert members.sign_in("1", START_CODE).has_start_code
        members.set_pin(newcomer, "9876")
        assert members.sign_in("1", START_CODE) is None
        code = members.give_start_code(newcomer)
        assert members.sign_in("1", "9876") is None
        sql(store).execute("update members set start_code_given = date('now', '-15 days') where number = '00001'")
        assert members.sign_in("1", code) is None


@pytest.mark.parametrize("gap_s", [0, 2])
def test_another_body_is_not_coached_greeted_or_stored_as_the_member(studio, written, gap_s):
    sign_in(studio)
    studio.touch("Free practice")
    studio.wait(5, "warrior left")
    studio.wait(gap_s, None)
    written.clear()
    studio.mat.recordings = Recordings(seed=8)
    studio.wait(8, "warrior right")
    assert studio.page.title == "Is it still you?" and not any("Éléonore" in line for line in written)
    studio.touch("Back")
    assert isinstance(studio.page, Welcome)
    assert todays(studio) == [("00417" if gap_s else None, ["left"])]  # with no gap, the hold may be either's


@pytest.mark.parametrize("gives_pin", [True, False])
def test_after_an_absence_the_practice_goes_on_but_is_a_guests_until_the_pin_is_given(studio, gives_pin):
    sign_in(studio)
    studio.touch("Free practice")
    studio.wait(5, "warrior left")
    studio.wait(12, None)
    studio.wait(6, "warrior right")
    studio.touch("Stop")
    assert studio.page.title == "Is it still you?"
    assert todays(studio) == [("00417", ["left"]), (None, ["right"])]
    studio.scan("2468" if gives_pin else "1111")
    assert isinstance(studio.page, SummaryPage) == gives_pin
    assert (todays(studio) == [("00417", ["left", "right"])]) == gives_pin


def test_a_walk_to_the_screen_is_no_absence(studio):
    sign_in(studio)
    studio.touch("Free practice")
    studio.wait(5, "warrior left")
    studio.wait(6, None)
    studio.touch("Stop")
    assert isinstance(studio.page, SummaryPage)


def test_a_menu_that_is_left_alone_hides_the_name_and_cautions_always_take_the_pin(studio):
    with open_store(default_database()) as store:
        store.members.set_cautions(store.members.require("00417"), [Caution.KNEE])
    sign_in(studio)
    for private in ("Cautions", "My history"):
        studio.touch(private)
        assert studio.page.title == "Your PIN again"
        studio.touch("Back")
    studio.wait(21, None)
    assert studio.page.title == "Is it still you?"
    studio.scan("2468")
    studio.touch("Cautions", *"2468", "OK", "None of these")
    studio.settle()
    with open_store(default_database()) as store:
        assert store.members.require("00417").cautions == frozenset()


def test_an_instructors_pages_are_covered_after_a_minute(studio):
    studio.touch("Instructor", "Test Instructor", *"1357", "OK", "Bridge")
    studio.wait(61, None)
    assert studio.page.title == "Is it still you?"
    studio.scan("1357")
    assert studio.page.title == "Bridge"


def test_the_screen_does_not_say_that_a_caution_has_eased_a_pose(studio, written):
    studio.touch("Start as a guest", "Pregnancy", "Continue", "Single pose", "Final Rest")
    written.clear()
    studio.wait_to_hear("on your side", "standing")
    assert "Final Rest" in written and not any("easier" in line.lower() for line in written - {"Easier"})


def test_with_no_window_another_body_signs_the_member_out(studio, recordings, capsys):
    def frames():
        for number in range(140):
            take = recordings["warrior left"] if number < 50 else stranger["warrior right"]
            yield replace(take[number % len(take)], time_s=number / 10) if not 50 <= number < 70 else Frame(number / 10)

    stranger = Recordings(seed=8)
    with open_store(default_database()) as store:
        member, setup = store.members.require("00417"), coach_setup(list(store.library().templates.values()))
    source = type("Take", (list,), {"still": False})(frames())
    headless.coach(observe(source), setup, studio.worker, member, None)
    assert "signed out" in capsys.readouterr().err and todays(studio) == [("00417", ["left"]), (None, ["right"])]


def test_a_member_is_asked_once_about_new_cautions_and_their_old_ticks_are_kept_unseen(studio):
    with open_store(default_database()) as store:
        store.members.set_cautions(store.members.require("00417"), [Caution.KNEE])
        sql(store).execute("update members set checklist = 1")
    studio.touch("I'm a member", *"417", "OK", *"2468", "OK")
    assert studio.labels == ["Hips", "Ankles", "Recent surgery or birth", "Back", "None of these"]
    studio.touch("Hips", "Continue", "Sign out", "I'm a member", *"417", "OK", *"2468", "OK")
    assert "Guided flow" in studio.labels
    with open_store(default_database()) as store:
        assert store.members.require("00417").cautions == {Caution.KNEE, Caution.HIP}
