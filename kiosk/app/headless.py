"""Runs the kiosk with no window or sound, and prints the coaching."""

import sys
from collections.abc import Iterable, Sequence

from kiosk.app.describing import describe_event
from kiosk.app.practice_run import PracticeRun, setup_for_member
from kiosk.app.session_log import SessionLog
from kiosk.coach.appearance import Appearance
from kiosk.coach.events import Event
from kiosk.coach.observation import Observation
from kiosk.coach.practice_mode import CoachSetup
from kiosk.coach.practice_session import Ending, Practice
from kiosk.coach.presence import is_on_mat
from kiosk.store.members import Member
from kiosk.store.worker import DatabaseWorker
from poses.classes.flows import Flow


def coach(
    observations: Iterable[Observation],
    setup: CoachSetup,
    worker: DatabaseWorker,
    member: Member | None,
    flow: Flow | None,
) -> None:
    """Coach from a stream of observations, and print each event.

    A flow ends the run. In free practice, whoever comes after the first person has left is a guest.
    """
    run, appearance, printed = _start(setup, worker, member, flow), Appearance(), set[str]()
    try:
        for observation in observations:
            for warning in set(worker.warnings) - printed:
                print(warning, file=sys.stderr)
            printed = set(worker.warnings)
            if member:
                appearance.see(observation)
            if member and appearance.is_someone_else:
                print("Someone else has taken the mat, so the member is signed out.", file=sys.stderr)
                run.finish(Ending.LEFT)
            if run.practice.ending and flow:
                return
            if run.practice.ending and is_on_mat(observation):
                run, member = _start(setup, worker, None, None), None
            run.see(observation)
    finally:
        run.finish()


def _start(setup: CoachSetup, worker: DatabaseWorker, member: Member | None, flow: Flow | None) -> PracticeRun:
    def tell(events: Sequence[Event]) -> None:
        for event in events:
            print(f"{practice.now_s:6.1f} s  {describe_event(event)}", flush=True)

    setup = setup_for_member(setup, member)
    practice = Practice(setup, setup.steps_of(flow) if flow else None)
    return PracticeRun(practice, SessionLog(practice, worker, member, flow.slug if flow else None), tell)
