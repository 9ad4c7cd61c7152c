"""Records a template from any source."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile

from gcn.recogniser import opinion_of_photo
from kiosk.capture.frame import Frame, Source
from kiosk.capture.sources import open_source
from kiosk.content import error_scales
from kiosk.errors import KioskError
from kiosk.networks import resgcn
from kiosk.pipeline import held_skeletons, make_namer
from kiosk.starters import starter_template
from poses.likeness import unlikeness_deg
from poses.reference import RefusedTake, make_template, steadiest_part
from poses.skeleton import Skeleton
from poses.template import Pose, Template

_LIVE_TAKE_S, _LIVE_WAIT_S = 4.0, 60.0
# Someone this like a plain stand is waiting to begin, or has finished.
_STANDING_BY_DEG = 12.0
_SAME_POSE_CHANCE = 0.5


class _ForAWhile:
    live, still = True, False

    def __init__(self, source: Source) -> None:
        self.name, self.close, self._source = source.name, source.close, source

    def __iter__(self) -> Iterator[Frame]:
        return takewhile(lambda frame: frame.time_s < _LIVE_WAIT_S, self._source)


def template_from(
    source_names: Sequence[str], pose: Pose, known: Mapping[str, Template], prompt: Callable[[str], None]
) -> Template:
    """`known` is the newest template of each pose, this one's too unless it is new."""
    previous, scales = known.get(pose.slug), error_scales(pose.slug)
    namer = make_namer(list(known.values()), pose.slug) if previous else None

    def check(take: Sequence[Skeleton]) -> None:
        body = Skeleton.mean(take)
        if namer and namer.match(body, opinion_of_photo(resgcn(), body)).chance < _SAME_POSE_CHANCE:
            raise RefusedTake.as_another_pose(pose)
        make_template(pose, [take], previous, scales)

    takes = []
    for name in source_names:
        with contextlib.closing(open_source(name)) as source:
            if source.live:
                prompt(f"Take {pose.name} on the mat, and hold it still.")
            takes.append(_take_from(source, check, may_stand=pose.slug == "mountain"))
    try:
        return make_template(pose, takes, previous, scales)
    except RefusedTake as refusal:
        raise KioskError(f"A later take was refused, because {refusal}.") from refusal


def _take_from(source: Source, check: Callable[[Sequence[Skeleton]], None], may_stand: bool) -> Sequence[Skeleton]:
    """A file's longest hold that passes `check`, or a camera's first."""
    if source.live:
        takes = held_skeletons(_ForAWhile(source), _LIVE_TAKE_S)
    else:
        takes = iter(sorted(held_skeletons(source), key=len, reverse=True))
    standing, reasons = starter_template("mountain").joints, []
    for take in map(steadiest_part, takes):
        if may_stand or unlikeness_deg(Skeleton.mean(take).joints, standing) >= _STANDING_BY_DEG:
            try:
                check(take)
                return take
            except RefusedTake as refusal:
                reasons.append(str(refusal))
    reason = (
        reasons[0] if reasons else "nobody held a pose still. Hold it for three seconds, with the whole body in view"
    )
    raise KioskError(f"{source.name}: the take was refused, because {reason}.")
