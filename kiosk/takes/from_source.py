"""Records a template from any source."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile

from gcn.recogniser import classify_photo
from kiosk.capture.frame import Source
from kiosk.capture.sources import open_source
from kiosk.content.assets import grading_rules
from kiosk.content.starters import starter_template
from kiosk.errors import KioskError
from kiosk.models.loading import resgcn
from kiosk.pipeline import make_namer, observe
from kiosk.takes.collector import TAKE_S, WAIT_S, TakeCollector, is_idle_take
from poses.authoring.from_takes import RefusedTake, make_template, steadiest_part
from poses.body.skeleton import Skeleton
from poses.template import IDLE_POSE, Pose, Template

NO_TAKE = "nobody held a pose still. Hold it for a few seconds, with the whole body in view"
_SAME_POSE_CHANCE = 0.5


class TakeJudge:
    """Makes one pose's template from takes, or raises `RefusedTake`."""

    def __init__(self, pose: Pose, known: Mapping[str, Template]) -> None:
        """Prepare to judge takes of `pose`.

        `known` holds each pose's newest template, this one's too unless it is new.
        """
        self.pose, self._previous = pose, known.get(pose.slug)
        self._namer = make_namer(list(known.values()), pose.slug) if self._previous else None

    def template(self, *takes: Sequence[Skeleton]) -> Template:
        for body in map(Skeleton.mean, takes):
            if self._namer and self._namer.match(body, classify_photo(resgcn(), body)).chance < _SAME_POSE_CHANCE:
                raise RefusedTake.as_another_pose(self.pose)
        return make_template(self.pose, takes, self._previous, grading_rules(self.pose.slug).scales)


def template_from(
    source_names: Sequence[str | None],
    pose: Pose,
    known: Mapping[str, Template],
    prompt: Callable[[str], None],
    mirrored: bool = False,
) -> Template:
    judge, takes = TakeJudge(pose, known), []
    for name in source_names:
        with contextlib.closing(open_source(name, mirrored=mirrored)) as source:
            if source.live:
                prompt(f"Take {pose.name} on the mat, and hold it still.")
            takes.append(_take_from(source, judge))
    try:
        return judge.template(*takes)
    except RefusedTake as refusal:
        raise KioskError(f"A later take was refused, because {refusal}.") from refusal


def held_skeletons(source: Source) -> Iterator[list[Skeleton]]:
    """Yield the skeletons of each still period. A photo counts as one, and a camera is watched for a minute."""
    collector = TakeCollector(TAKE_S) if source.live else TakeCollector()
    for observation in takewhile(lambda observation: not source.live or observation.time_s < WAIT_S, observe(source)):
        if observation.skeleton and source.still:
            yield [observation.skeleton]
        for reading in observation.readings:
            yield from collector.read(reading)
    yield from collector.finish()


def _take_from(source: Source, judge: TakeJudge) -> Sequence[Skeleton]:
    """A file's longest hold that the judge accepts, or a camera's first."""
    takes = held_skeletons(source) if source.live else sorted(held_skeletons(source), key=len, reverse=True)
    standing, reasons = starter_template(IDLE_POSE).joints, []
    for take in map(steadiest_part, takes):
        if not is_idle_take(take, judge.pose, standing):
            try:
                judge.template(take)
                return take
            except RefusedTake as refusal:
                reasons.append(str(refusal))
    raise KioskError(f"{source.name}: the take was refused, because {reasons[0] if reasons else NO_TAKE}.")
