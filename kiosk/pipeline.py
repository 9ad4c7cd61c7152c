"""The pipeline from frames to observations and events. Every command that looks at a member uses it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from gcn.recogniser import Network, Recogniser, classify_photo, classify_still
from kiosk.capture.frame import Frame, Source
from kiosk.coach.events import Event, Notice
from kiosk.coach.hold_detector import HoldDetector
from kiosk.coach.observation import Observation
from kiosk.coach.practice_mode import CoachSetup
from kiosk.coach.sentence_names import Line
from kiosk.coach.view_check import ViewCheck
from kiosk.content.assets import grading_rules
from kiosk.content.pose_packs import MAX_POSES
from kiosk.errors import KioskError
from kiosk.models.loading import phase_labeller, resgcn, tracking_networks
from kiosk.tracking.tracker import TrackedBody, track
from poses.body.skeleton import JOINT_COUNT, Array
from poses.recognition.naming import Namer
from poses.results import Hold
from poses.template import Template

# A problem with the view that passes sooner than this costs no hold, and is not worth a notice.
_LASTING_S = 1.0


@lru_cache(maxsize=MAX_POSES)
def _classify_forms(network: Network, forms: bytes) -> tuple[Array, Array]:
    """Remember each template's embeddings, since a namer is made for every practice."""
    return classify_still(network, np.frombuffer(forms).reshape(-1, JOINT_COUNT, 3))


def make_namer(templates: Sequence[Template], attempted: str | None = None) -> Namer:
    namer = Namer(templates, lambda forms: _classify_forms(resgcn(), forms.tobytes()))
    return namer.attempting(attempted) if attempted else namer


def coach_setup(templates: Sequence[Template]) -> CoachSetup:
    return CoachSetup({each.pose.slug: each for each in templates}, make_namer(templates), grading_rules)


def skeletons(source: Source) -> Iterator[tuple[Frame, TrackedBody | None]]:
    """Each frame with the member's body in it, or None when nobody is seen."""
    return track(source, tracking_networks())


def observe(source: Source) -> Iterator[Observation]:
    """Track and recognise the member, yielding an observation for each frame."""
    recogniser, was_lost = Recogniser(resgcn(), phase_labeller()), True
    for frame, tracked in skeletons(source):
        if tracked is None:
            yield Observation(frame)
        elif source.still:
            yield Observation(
                frame, tracked.skeleton, tracked.pixels, of_photo=classify_photo(resgcn(), tracked.skeleton)
            )
        else:
            if tracked.replaces_poster:
                recogniser = Recogniser(resgcn(), phase_labeller())
            readings = tuple(recogniser(tracked.skeleton, was_lost))
            yield Observation(frame, tracked.skeleton, tracked.pixels, readings, None, tracked.replaces_poster)
        was_lost = tracked is None


def events(seen: Iterable[Observation], namer: Namer) -> Iterator[Event]:
    """Yield the coach's events for these observations, with one notice for each reason why some were not judged.

    The open hold is closed even when the source breaks off.
    """
    coach, check = HoldDetector(namer, grading_rules), ViewCheck(namer)
    told: set[Line] = set()
    clear_s = float("-inf")  # when the view last had no problem
    try:
        for observation in map(check, seen):
            if observation.problem is None:
                clear_s = observation.time_s
            elif observation.problem not in told and observation.time_s - clear_s >= _LASTING_S:
                told.add(observation.problem)
                yield Notice(observation.time_s, observation.problem.text)
            yield from coach.see(observation)
    except KioskError:
        yield from coach.finish()
        raise
    yield from coach.finish()


def holds(source: Source, namer: Namer) -> Iterator[Hold]:
    return (event for event in events(observe(source), namer) if isinstance(event, Hold))
