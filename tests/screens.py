"""Visits every page of the kiosk. As a program it saves a picture of each: python -m tests.screens FOLDER 1920x1080"""

import os
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pygame

from kiosk.store.history import Session
from kiosk.store.roles import Role
from kiosk.store.store import open_store
from poses.classes.flows import Flow
from poses.families import Family
from poses.results import Hold
from tests.studio import Recordings, open_studio

START_CODE = "135790"
LONG_NAME = "Éléonore-Małgorzata Nguyễn-Þórsdóttir de la Peña y Fernández-Østergård"


def furnish(database):
    with open_store(database) as store:
        store.templates.update_starters()
        members = store.members
        with mock.patch("kiosk.store.passwords.new_start_code", lambda: START_CODE):
            members.give_start_code(members.add("00001", "Test Newcomer"))
        member = members.add("00417", LONG_NAME)
        members.set_pin(member, "2468")
        members.set_consent(member, True)
        members.set_cautions(member, [])
        for day, score in enumerate((71, 78, 76, 84), start=1):
            hold = Hold(0, 20, Family.STANDING, "warrior-2", "left", score, 1, ())
            store.history.save_hold(Session(member_id=member.id, started=f"2026-01-0{day}T10:00:00.000+00:00"), hold)
        store.accounts.add("Test Instructor", Role.INSTRUCTOR, "a long password", "1357")
        store.flows.save(
            Flow(slug="short", name="Short", about="Two poses.", steps=(("warrior-2", 20), ("bridge", 10)))
        )


def tour(studio):
    """Yields a name whenever there is something new to look at."""
    yield "asleep"
    studio.wait(1, "standing")
    yield "awake"
    studio.touch("I'm a member", "1")
    yield "number"
    studio.touch("OK", *START_CODE, "OK", *"1234")
    yield "pin"
    studio.touch("OK", *"1234", "OK")
    yield "consent"
    studio.touch("No, don't keep it", "Knees")
    yield "cautions"
    studio.touch("Continue", "Sign out")
    studio.scan("00417")
    studio.scan("2468")
    studio.press(pygame.K_TAB)
    yield "menu"
    studio.touch("Single pose")
    yield "poses"
    studio.touch("Back", "Guided flow")
    yield "flows"
    studio.touch("Short")
    studio.wait_to_hear("Step your feet wide")
    yield "entering"
    studio.wait_to_hear("shoulders", "warrior leaning")
    yield "leaning"
    studio.wait_to_hear("Warrior II, right", "warrior left")
    studio.wait_to_hear("Hold here", "warrior right")
    studio.wait(4)
    studio.touch("Pause")
    yield "paused"
    studio.touch("Skip")
    studio.wait_to_hear("Hold here", "bridge")
    studio.wait(4)
    yield "floor"
    studio.wait_to_hear("the end")
    studio.touch("4")
    yield "summary"
    studio.touch("Practise more", "Free practice")
    studio.wait_to_hear("front knee", "warrior caving")
    yield "caving"
    studio.wait(25, None)
    yield "away"
    studio.touch("Stop")
    yield "pin-again"
    studio.touch(*"2468", "OK", "Finish", "Instructor")
    yield "instructors"
    studio.touch("Test Instructor", *"1357", "OK")
    yield "catalogue"
    studio.touch("Warrior II")
    yield "replay"
    studio.touch("Checks and cues")
    yield "checks"
    studio.touch("Done", "Words")
    yield "words"
    studio.touch("Way in")
    yield "keyboard"
    studio.touch("Back", "Back", "Cautions")
    yield "who-leaves-it-out"
    studio.touch("Back", "Record")
    studio.wait_to_hear("Hold still", "warrior leaning")
    studio.wait(4)
    yield "taking"
    studio.wait_to_hear("can't use")
    yield "refused"
    studio.touch("Back", "Back", "New pose")
    studio.scan("High Plank")
    yield "family"
    studio.touch("Other")
    yield "sides"
    studio.touch("Back", "Back", "Back", "Sign out", "Set-up", "Test Instructor", *"1357", "OK")
    studio.settle()
    studio.wait(2, "standing")
    yield "set-up"
    studio.touch("Sound output")
    yield "outputs"


if __name__ == "__main__":
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as scratch:
        furnish(Path(scratch, "kiosk.db"))
        with open_studio(Path(scratch, "kiosk.db"), Recordings()) as studio:
            for number, name in enumerate(tour(studio)):
                for size in sys.argv[2:]:
                    surface = pygame.Surface(tuple(map(int, size.split("x"))))
                    studio.app.context.display.stale = True
                    studio.app.frame([], surface)
                    pygame.image.save(surface, Path(sys.argv[1], f"{size}-{number:02}-{name}.png"))
                studio.app.context.display.stale = True
                studio.app.frame([], pygame.display.get_surface())
