"""People come and go at a kiosk and press anything, while its camera and its disk fail now and then.

python -m tests.random_journeys STEPS [SEED...]    (STEPS for each seed)

The bodies are exact skeletons, each in a picture of one colour, so tracking is left out and a step is quick.
"""

import bisect
import contextlib
import logging
import os
import random
import sqlite3
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from unittest import mock

import numpy as np
import pygame
from werkzeug.security import generate_password_hash

from gcn.recogniser import classify_photo
from kiosk.app.journeys.practising import Practising
from kiosk.app.kiosk_app import KioskApp
from kiosk.capture.frame import Frame
from kiosk.capture.live_camera import TROUBLE
from kiosk.coach import practice_session
from kiosk.coach.observation import Observation
from kiosk.models.loading import resgcn
from kiosk.screen.pages.text_entry import Keypad, PinPad
from kiosk.screen.window import open_window
from kiosk.simulation.attempts import Attempt, named_fault
from kiosk.store.roles import Role
from kiosk.store.store import open_store
from kiosk.store.worker import DatabaseWorker
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import Skeleton
from poses.classes.flows import Flow
from poses.families import Phase
from poses.recognition.network_outputs import Reading
from tests.ear import Ear

KEYS = [
    getattr(pygame, f"K_{name}")
    for name in ["SPACE", "TAB", "RETURN", "ESCAPE", "BACKSPACE", "PAGEUP", "PAGEDOWN", "b", "e", "h", "m", "s", "x"]
]
POSES = {
    "standing": Attempt("mountain"),
    "left": Attempt("warrior-2"),
    "right": Attempt("warrior-2", side="right"),
    "leaning": Attempt("warrior-2", fault=named_fault("warrior-2", "trunk-lean")),
    "bridge": Attempt("bridge"),
    "flat": Attempt("corpse"),
    "plank": Attempt("plank"),
}
# Left to chance, most touches would only end what the one before began, and few members would reach the mat.
TOUCH_WEIGHTS = dict.fromkeys(["Back", "Stop", "Sign out", "Finish", "Cancel"], 0.2)
TOUCH_WEIGHTS |= dict.fromkeys(
    ["I'm a member", "Yes, keep my history", "None of these", "Free practice", "Carry on"], 5
)
# The camera takes about a second to tell two people apart.
TELLING_APART_S = 1.5


@dataclass(frozen=True)
class Person:
    name: str
    number: str
    pin: str
    looks: tuple  # their size against the average, and their clothes' colour


PEOPLE = [
    Person("Ann", "101", "1111", (1.0, (200, 40, 40))),
    Person("Twin", "102", "2222", (1.0, (200, 40, 40))),
    Person("Taller", "103", "3333", (1.12, (200, 40, 40))),
    Person("Guest", "999", "4444", (1.0, (40, 60, 200))),
    Person("Instructor", "998", "5555", (0.9, (40, 180, 60))),
]


@cache
def body_of(pose, size):
    joints = POSES[pose].posture(AVERAGE_BODY, np.random.default_rng(0)).joints(AVERAGE_BODY)
    body = Skeleton.exact(joints * size - [0, 0, 2.8])
    return body, classify_photo(resgcn(), body), joints[:, :2] * [30, -30] * size + [80, 85]


class Journeys:
    def __init__(self, database, seed):
        self.counts, self._rng, self._database = Counter(), random.Random(seed), database
        with open_store(database) as store:
            for person in PEOPLE[:3]:
                store.members.set_pin(store.members.add(person.number, person.name), person.pin)
            store.accounts.add("Instructor", Role.INSTRUCTOR, "a long password", PEOPLE[-1].pin)
            store.flows.save(Flow(slug="short", name="Short", about="", steps=(("warrior-2", 12), ("bridge", 10))))
            store.flows.reorder(["short", *(slug for slug in store.flows.all() if slug != "short")])
            library = store.library()
            store.backups.make()
        self.worker, self._ear = DatabaseWorker(database), Ear()
        self.app = KioskApp(self._ear.voice, self.worker, library)
        self._person, self._pose, self._now_s, self._since_s = PEOPLE[0], None, 0.0, 0.0
        self._camera_works, self._disk_fault = True, contextlib.ExitStack()
        self._times_s, self._on_mat = [], []  # who was seen at each tick
        self._held_by = {}  # by a hold's times as they are stored: the seconds of each person in it
        self._frame([])

    def step(self):
        actions = {self._touch: 40, self._press: 8, self._sign: 10, self._move: 36, self._swap: 2, self._fail: 4}
        if isinstance(self._page, Keypad):
            actions[self._sign] = 200  # or half of all steps would go on single digits
        elif isinstance(self.app.context.driver, Practising):
            actions[self._move] = 150
        [action] = self._rng.choices(list(actions), list(actions.values()))
        action()
        self._require_no_other_name()
        self.counts[type(self._page).__name__] += 1

    def note_hold(self, counted_from, hold, start_s):
        stored, ticks = (
            counted_from(hold, start_s),
            (bisect.bisect(self._times_s, at) for at in (hold.start_s, hold.end_s)),
        )
        self._held_by[stored.start_s, stored.end_s] = Counter(filter(None, self._on_mat[slice(*ticks)]))
        return stored

    def finish(self):
        """Every hold was saved, and those under a name are that member's."""
        self._disk_fault.close()
        self.app.close()
        self.worker.close()
        with open_store(self._database) as store:
            holds = [(session, hold) for session, own in store.history.sessions() for hold in own]
        for session, hold in holds:
            others = sum(
                n for name, n in self._held_by[hold.start_s, hold.end_s].items() if name != session.member_name
            )
            assert session.member_id is None or others / 10 <= TELLING_APART_S, (session, hold)
        self.counts.update({"holds": len(holds), "holds under a name": sum(bool(each.member_id) for each, _ in holds)})

    @property
    def _page(self):
        return self.app.context.display.page

    def _touch(self):
        if buttons := self.app.context.display.buttons:
            [(place, _)] = self._rng.choices(buttons, [TOUCH_WEIGHTS.get(each.label, 1) for _, each in buttons])
            self._send(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=place.center)

    def _press(self):
        self._send(pygame.KEYDOWN, key=self._rng.choice(KEYS), mod=0)

    def _sign(self):
        """Type what the page asks for, as far as this person knows it. The number may be anyone's."""
        number = self._person.number if self._rng.random() < 0.85 else self._rng.choice(PEOPLE).number
        if isinstance(self._page, Keypad):
            self._page.text = ""
        self._send(pygame.TEXTINPUT, text=self._person.pin if isinstance(self._page, PinPad) else number)
        self._send(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0)
        if isinstance(self._page, PinPad) and self._page.message and self._rng.random() < 0.5:
            self._send(pygame.KEYDOWN, key=pygame.K_ESCAPE, mod=0)

    def _move(self):
        pose = self._pose if self._rng.random() < 0.5 else self._rng.choice([*POSES, "moving", None])
        return self._stay(
            pose, self._rng.choice([0.2, 0.5, 1, 3, 8] if self._page.needs_every_frame else [0.2, 0.2, 1])
        )

    def _swap(self):
        """Someone who looks different may take over the mat at once. Otherwise the room is empty for a while first."""
        newcomer, was_known = self._rng.choice(PEOPLE), self._is_practising and self._camera_works
        self._stay("standing", 3)
        is_quick = (
            was_known and self._is_practising and newcomer.looks != self._person.looks and self._rng.random() < 0.5
        )
        self._stay(None, self._rng.uniform(1, 9) if is_quick else self._rng.choice([21, 30, 70]))
        self._person = newcomer
        self._stay("standing", 2)
        self.counts["quick swaps" if is_quick else "swaps"] += 1

    @property
    def _is_practising(self):
        driver = self.app.context.driver
        return isinstance(driver, Practising) and driver.run.log and driver.run.practice.is_on_mat

    def _fail(self):
        self.worker.after(lambda: None).result()
        self._disk_fault.close()
        fault, self._camera_works = self._rng.choice(["camera", "locked", "gone", *[None] * 9]), True
        self.counts[f"faults: {fault}"] += 1
        if fault == "camera":
            self._camera_works = False
        elif fault == "locked":
            connection = self._disk_fault.enter_context(contextlib.closing(sqlite3.connect(self._database)))
            connection.execute("begin immediate")
        elif fault == "gone":
            self._disk_fault.callback(self._database.rename(f"{self._database}.away").rename, self._database)

    def _require_no_other_name(self):
        title = getattr(self._page, "title", None) or getattr(self._page, "_title", "")
        assert not any(title.endswith(f", {each.name}") for each in PEOPLE if each is not self._person), title

    def _stay(self, pose, seconds):
        self._since_s, self._pose = self._since_s if pose == self._pose else self._now_s, pose
        self._frame([self._observe() for _ in range(round(seconds * 10))])

    def _observe(self):
        now_s = self._now_s = self._now_s + self._rng.uniform(0.099, 0.101)
        is_seen = self._pose and self._camera_works
        self._times_s.append(now_s)
        self._on_mat.append(self._person.name if is_seen else None)
        if not is_seen:
            return Observation(Frame(now_s, trouble=None if self._camera_works else TROUBLE))
        size, colour = self._person.looks
        body, classification, pixels = body_of(self._pose if self._pose in POSES else "standing", size)
        body, phase = replace(body, time_s=now_s), Phase.HOLDING if self._pose in POSES else Phase.ENTERING
        reading = Reading(body, phase, max(self._since_s, now_s - 2.4), classification)
        return Observation(Frame(now_s, np.full((90, 160, 3), colour, np.uint8)), body, pixels, (reading,))

    def _send(self, kind, **fields):
        pygame.event.post(pygame.event.Event(kind, **fields))
        self._frame([])

    def _frame(self, observations):
        self._ear.now_s, surface = self._now_s, pygame.Surface((480, 270))
        self.app.frame(observations, surface)
        while self.app.context.is_busy:
            self.worker.after(lambda: None).result()
            self.app.frame([], surface)


class _Faults(logging.Handler):
    """The kiosk logs a failing page and carries on, which here must not pass."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.messages = []

    def emit(self, record):
        self.messages.append(record.getMessage())


def run(steps, seed):
    """Returns how often each page was up, and what else happened."""
    with contextlib.ExitStack() as stack:
        folder, faults = stack.enter_context(tempfile.TemporaryDirectory()), _Faults()
        logging.getLogger("kiosk").addHandler(faults)
        stack.callback(logging.getLogger("kiosk").removeHandler, faults)
        for patch in (
            mock.patch.dict(os.environ, SDL_VIDEODRIVER="dummy", YOGA_KIOSK_DATA=folder),
            mock.patch("kiosk.store.passwords.hashed", partial(generate_password_hash, method="pbkdf2:sha256:1")),
            mock.patch("kiosk.store.passwords.TRIES", 10**6),
            mock.patch("kiosk.store.worker._LOCK_WAIT_S", 0),
            mock.patch("kiosk.app.journeys.set_up.check_software", lambda _: []),
            open_window(full_screen=False),
        ):
            stack.enter_context(patch)
        journeys = Journeys(Path(folder, "kiosk.db"), seed)
        stack.enter_context(
            mock.patch.object(
                practice_session, "_counted_from", partial(journeys.note_hold, practice_session._counted_from)
            )
        )
        for number in range(steps):
            journeys.step()
            assert not faults.messages, f"seed {seed}, step {number}: {faults.messages[0]}"
        journeys.finish()
        return journeys.counts


if __name__ == "__main__":
    total = Counter()
    for seed in sys.argv[2:] or [0]:
        total += run(int(sys.argv[1]), int(seed))
        print(f"Seed {seed} passed.", flush=True)
    print(*(f"{count:8} {name}" for name, count in sorted(total.items())), sep="\n")
