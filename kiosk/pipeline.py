"""The one way through, from frames to events. Every command that looks at a member uses it."""

from collections.abc import Iterator, Sequence
from functools import partial

from gcn.recogniser import Recogniser, classify_still, opinion_of_photo
from kiosk.capture.frame import Frame, Source
from kiosk.coach.coach import SHORTEST_HOLD_S, Coach
from kiosk.coach.events import Event, Hold
from kiosk.coach.moment import Moment
from kiosk.content import error_scales
from kiosk.errors import KioskError
from kiosk.networks import phase_labeller, resgcn
from kiosk.tracking.tracker import track
from poses.families import Phase
from poses.naming import Namer
from poses.skeleton import Skeleton
from poses.template import Template


def make_namer(templates: Sequence[Template], attempted: str | None = None) -> Namer:
    return Namer(templates, partial(classify_still, resgcn()), attempted)


def moments(source: Source, namer: Namer) -> Iterator[Moment]:
    """One for each frame, and a last one that closes the open hold, even when the source breaks off."""
    coach, recogniser = Coach(namer, error_scales), Recogniser(resgcn(), phase_labeller())
    frame, failure = Frame(0.0), None
    try:
        for frame, tracked in track(source):
            events: list[Event] = []
            if tracked and source.still:
                events.append(coach.photo(tracked.skeleton, opinion_of_photo(resgcn(), tracked.skeleton)))
            elif tracked:
                events += [event for reading in recogniser(tracked.skeleton) for event in coach.read(reading)]
            else:
                events += coach.tick(frame.time_s)
            skeleton, pixels = (tracked.skeleton, tracked.pixels) if tracked else (None, None)
            yield Moment(frame, skeleton, pixels, coach.hold, coach.template, coach.cue, tuple(events))
    except KioskError as error:
        failure = error
    yield Moment(frame, None, None, None, None, None, tuple(coach.finish()))
    if failure:
        raise failure


def holds(source: Source, namer: Namer) -> Iterator[Hold]:
    return (event for moment in moments(source, namer) for event in moment.events if isinstance(event, Hold))


def held_skeletons(source: Source, enough_s: float = float("inf")) -> Iterator[list[Skeleton]]:
    """The skeletons of each steady stretch, named or not. A photo is one. A stretch ends at `enough_s`."""
    recogniser = Recogniser(resgcn(), phase_labeller())
    take: list[Skeleton] = []
    for _, tracked in track(source):
        if tracked and source.still:
            yield [tracked.skeleton]
        for reading in recogniser(tracked.skeleton) if tracked else []:
            holding = reading.phase is Phase.HOLDING
            if take and (
                not holding or reading.since_s > take[-1].time_s or take[-1].time_s - take[0].time_s >= enough_s
            ):
                yield from _if_long_enough(take)
                take = []
            take += [reading.skeleton] if holding else []
    yield from _if_long_enough(take)


def _if_long_enough(take: list[Skeleton]) -> list[list[Skeleton]]:
    return [take] if take and take[-1].time_s - take[0].time_s >= SHORTEST_HOLD_S else []
