"""Records a template from any source."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from kiosk.capture.frame import Frame, Source
from kiosk.capture.sources import open_source
from kiosk.content import error_scales
from kiosk.errors import KioskError
from kiosk.pipeline import held_skeletons
from kiosk.starters import starter_template
from poses.likeness import unlikeness_deg
from poses.reference import RefusedTake, make_template
from poses.skeleton import Skeleton
from poses.template import Pose, Template

_LIVE_TAKE_S, _LIVE_WAIT_S = 4.0, 60.0
# Someone this like a plain stand is waiting to begin, or has finished.
_STANDING_BY_DEG = 12.0


class _ForAWhile:
    live, still = True, False

    def __init__(self, source: Source) -> None:
        self.name, self.close, self._source = source.name, source.close, source

    def __iter__(self) -> Iterator[Frame]:
        return takewhile(lambda frame: frame.time_s < _LIVE_WAIT_S, self._source)


def _take_from(source: Source, pose: Pose, previous: Template | None) -> list[Skeleton]:
    """A file's longest acceptable hold, or a camera's first."""
    if source.live:
        takes = held_skeletons(_ForAWhile(source), _LIVE_TAKE_S)
    else:
        takes = iter(sorted(held_skeletons(source), key=len, reverse=True))
    standing, reasons = starter_template("mountain").joints, []
    for take in takes:
        if pose.slug != "mountain" and unlikeness_deg(Skeleton.mean(take).joints, standing) < _STANDING_BY_DEG:
            continue
        try:
            make_template(pose, [take], previous, error_scales(pose.slug))
            return take
        except RefusedTake as refusal:
            reasons.append(str(refusal))
    reason = (
        reasons[0] if reasons else "nobody held a pose still. Hold it for three seconds, with the whole body in view"
    )
    raise KioskError(f"{source.name}: the take was refused, because {reason}.")


def template_from(
    source_names: Sequence[str], pose: Pose, previous: Template | None, prompt: Callable[[str], None]
) -> Template:
    takes = []
    for name in source_names:
        with contextlib.closing(open_source(name)) as source:
            if source.live:
                prompt(f"Take {pose.name} on the mat, and hold it still.")
            takes.append(_take_from(source, pose, previous))
    try:
        return make_template(pose, takes, previous, error_scales(pose.slug))
    except RefusedTake as refusal:
        raise KioskError(f"A later take was refused, because {refusal}.") from refusal
