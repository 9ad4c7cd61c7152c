"""An instructor's changes to a template, short of showing the pose again."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from poses.grading import measure
from poses.never_say import objections
from poses.skeleton import Skeleton
from poses.template import Pose, Template


class RefusedEdit(ValueError):
    """The message says why, in words for an instructor."""


def edited(template: Template, changes: Mapping[str, Any]) -> Template:
    """`changes` replace fields of its pose. A new check takes its target from the reference."""
    try:
        # Dumped once more, because a check that is given as it stands would not be looked at.
        pose = Pose.model_validate(Pose.model_validate(template.pose.model_dump() | dict(changes)).model_dump())
    except ValidationError as error:
        first = error.errors()[0]
        raise RefusedEdit(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    shown = {key: value for key, (value, _) in measure(pose.probes, Skeleton.exact(template.joints)).items()}
    targets = {
        probe.key: value
        for probe in pose.probes
        if (value := template.targets_deg.get(probe.key, shown.get(probe.key))) is not None
    }
    result = template.model_copy(update={"pose": pose, "targets_deg": targets})
    require_sound(result)
    return result


def require_sound(template: Template) -> None:
    """Every sentence may be said, and the reference passes its own checks."""
    if found := objections(template.pose):
        raise RefusedEdit(found[0])
    for check in template.pose.checks:
        target_deg = template.targets_deg.get(check.key)
        if target_deg is None:
            raise RefusedEdit(f"the check {check.name} cannot be measured on its reference")
        if check.sign * (target_deg - check.limit_deg) > 0:
            raise RefusedEdit(
                f"its own reference measures {target_deg:.0f}° in the check {check.name}, "
                f"past the limit of {check.limit_deg:.0f}°"
            )
