"""Records a template from any source."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile

from gcn.recogniser import opinion_of_photo
from kiosk.capture.frame import Source
from kiosk.capture.sources import open_source
from kiosk.coach.recording import TAKE_S, WAIT_S, Stretches, is_standing_by
from kiosk.content import error_scales
from kiosk.errors import KioskError
from kiosk.networks import resgcn
from kiosk.pipeline import make_namer, sights
from kiosk.starters import starter_template
from poses.reference import RefusedTake, make_template, steadiest_part
from poses.skeleton import Skeleton
from poses.template import STANDING_BY, Pose, Template

NO_TAKE = "nobody held a pose still. Hold it for a few seconds, with the whole body in view"
_SAME_POSE_CHANCE = 0.5


class Judge:
    """Makes one pose's template from takes, or raises `RefusedTake`."""

    def __init__(self, pose: Pose, known: Mapping[str, Template]) -> None:
        """`known` is the newest template of each pose, this one's too unless it is new."""
        self.pose, self._previous = pose, known.get(pose.slug)
        self._namer = make_namer(list(known.values()), pose.slug) if self._previous else None

    def template(self, *takes: Sequence[Skeleton]) -> Template:
        for body in map(Skeleton.mean, takes):
            if self._namer and self._namer.match(body, opinion_of_photo(resgcn(), body)).chance < _SAME_POSE_CHANCE:
                raise RefusedTake.as_another_pose(self.pose)
        return make_template(self.pose, takes, self._previous, error_scales(self.pose.slug))


def template_from(
    source_names: Sequence[str | None], pose: Pose, known: Mapping[str, Template], prompt: Callable[[str], None]
) -> Template:
    judge, takes = Judge(pose, known), []
    for name in source_names:
        with contextlib.closing(open_source(name)) as source:
            if source.live:
                prompt(f"Take {pose.name} on the mat, and hold it still.")
            takes.append(_take_from(source, judge))
    try:
        return judge.template(*takes)
    except RefusedTake as refusal:
        raise KioskError(f"A later take was refused, because {refusal}.") from refusal


def held_skeletons(source: Source) -> Iterator[list[Skeleton]]:
    """The skeletons of each steady stretch. A photo is one. A camera is watched for a minute."""
    stretches = Stretches(TAKE_S) if source.live else Stretches()
    for sight in takewhile(lambda sight: not source.live or sight.time_s < WAIT_S, sights(source)):
        if sight.skeleton and source.still:
            yield [sight.skeleton]
        for reading in sight.readings:
            yield from stretches.read(reading)
    yield from stretches.finish()


def _take_from(source: Source, judge: Judge) -> Sequence[Skeleton]:
    """A file's longest hold that the judge accepts, or a camera's first."""
    takes = held_skeletons(source) if source.live else sorted(held_skeletons(source), key=len, reverse=True)
    standing, reasons = starter_template(STANDING_BY).joints, []
    for take in map(steadiest_part, takes):
        if not is_standing_by(take, judge.pose, standing):
            try:
                judge.template(take)
                return take
            except RefusedTake as refusal:
                reasons.append(str(refusal))
    raise KioskError(f"{source.name}: the take was refused, because {reasons[0] if reasons else NO_TAKE}.")
