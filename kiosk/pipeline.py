"""The one way through, from frames to sights and events. Every command that looks at a member uses it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from gcn.recogniser import Recogniser, classify_still, opinion_of_photo
from kiosk.capture.frame import Source
from kiosk.coach.activity import Brief
from kiosk.coach.coach import Coach
from kiosk.coach.events import Event, Hold
from kiosk.coach.sight import Sight
from kiosk.content import error_scales
from kiosk.errors import KioskError
from kiosk.networks import phase_labeller, resgcn
from kiosk.tracking.tracker import track
from poses.naming import Namer
from poses.template import Template


def make_namer(templates: Sequence[Template], attempted: str | None = None) -> Namer:
    namer = Namer(templates, partial(classify_still, resgcn()))
    return namer.attempting(attempted) if attempted else namer


def brief_for(templates: Sequence[Template]) -> Brief:
    return Brief({each.pose.slug: each for each in templates}, make_namer(templates), error_scales)


def sights(source: Source) -> Iterator[Sight]:
    """One for each frame."""
    recogniser, was_lost = Recogniser(resgcn(), phase_labeller()), True
    for frame, tracked in track(source):
        if tracked is None:
            yield Sight(frame)
        elif source.still:
            yield Sight(frame, tracked.skeleton, tracked.pixels, of_photo=opinion_of_photo(resgcn(), tracked.skeleton))
        else:
            yield Sight(frame, tracked.skeleton, tracked.pixels, tuple(recogniser(tracked.skeleton, was_lost)))
        was_lost = tracked is None


def events(seen: Iterable[Sight], namer: Namer) -> Iterator[Event]:
    """What the coach makes of them. The open hold is closed even when the source breaks off."""
    coach = Coach(namer, error_scales)
    try:
        for sight in seen:
            yield from coach.see(sight)
    except KioskError:
        yield from coach.finish()
        raise
    yield from coach.finish()


def holds(source: Source, namer: Namer) -> Iterator[Hold]:
    return (event for event in events(sights(source), namer) if isinstance(event, Hold))
