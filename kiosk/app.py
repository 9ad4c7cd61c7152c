"""The kiosk with its window and voice. Pygame has the main thread, and one worker tracks."""

import queue
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import pygame

from kiosk.coach.events import Cue, Event, Fixed, Named, Notice
from kiosk.coach.moment import Moment
from kiosk.locations import cache_folder
from kiosk.screen.practice import PracticeScreen
from kiosk.screen.window import open_window, wants_to_quit
from kiosk.store.recorder import Recorder
from kiosk.voice.voice import Voice

_FPS = 30
_UNSAVED = "History is not being saved just now. Please tell the staff."


class _Mailbox:
    """From the worker to the screen: only the newest moment, but every event."""

    def __init__(self) -> None:
        self.newest: Moment | None = None
        self.events: queue.SimpleQueue[Event] = queue.SimpleQueue()

    def fill(self, practice: Iterator[Moment]) -> None:
        for moment in practice:
            self.newest = moment
            for event in moment.events:
                self.events.put(event)


def show(
    practice: Iterator[Moment], stop: threading.Event, recorder: Recorder, *, full_screen: bool, badge: str = ""
) -> None:
    """Until the practice ends. Closing the window sets `stop`, which ends it."""
    screen, mailbox, clock = PracticeScreen(badge), _Mailbox(), pygame.time.Clock()
    told: set[str | None] = {None}
    standing: Cue | None = None
    voice = Voice(cache_folder() / "speech")
    with open_window(full_screen), ThreadPoolExecutor(1, "tracker") as worker:
        tracking = worker.submit(mailbox.fill, practice)
        try:
            while not (tracking.done() and mailbox.events.empty()):
                if wants_to_quit():
                    stop.set()
                while not mailbox.events.empty():
                    event = mailbox.events.get()
                    screen.hear(event)
                    _sound(voice, event)
                if moment := mailbox.newest:
                    screen.show(moment)
                    if standing and not moment.cue:
                        voice.unsay(standing.text)
                    standing = moment.cue
                voice.update()
                for trouble in {voice.trouble, recorder.trouble} - told:
                    print(trouble, file=sys.stderr)
                    told.add(trouble)
                surface = pygame.display.get_surface()
                assert surface is not None
                screen.draw(surface, [voice.trouble or "", _UNSAVED if recorder.trouble else ""])
                pygame.display.flip()
                clock.tick(_FPS)
        finally:
            stop.set()
            voice.close()
        tracking.result()


def _sound(voice: Voice, event: Event) -> None:
    match event:
        case Notice():
            voice.say(event.text)
        case Named():
            if not voice.is_waiting:
                voice.say(event.template.pose.name)
            says = [check.say for each in event.template.pose.checks for check in (each, each.mirrored()) if check.say]
            voice.prepare(dict.fromkeys(filter(None, [*says, event.template.pose.easier])))
        case Cue():
            voice.say(event.text)
        case Fixed():
            voice.chime()
