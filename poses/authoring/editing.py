"""An instructor's changes to a template, short of showing the pose again."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from poses.authoring.side_words import pose_with_slots
from poses.authoring.wording_rules import wording_violations
from poses.template import Pose, Template


class RefusedEdit(ValueError):
    """An edit that cannot be accepted. The message says why, in words for an instructor."""


def apply_edit(template: Template, changes: Mapping[str, Any]) -> Template:
    """Replace fields of a template's pose, whose sentences may be as an instructor types them.

    A new check takes its target from the reference.
    """
    try:
        typed = Pose.model_validate(template.pose.model_dump() | dict(changes))
        pose = Pose.model_validate(pose_with_slots(typed.model_dump()))
    except ValidationError as error:
        first = error.errors()[0]
        raise RefusedEdit(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    joints, details = template.joints, template.form_details[0]
    targets = {
        each.key: template.targets_deg.get(each.key, float(each.value_deg(joints, details))) for each in pose.probes
    }
    result = template.model_copy(update={"pose": pose, "targets_deg": targets})
    require_sound(result)
    return result


def require_sound(template: Template) -> None:
    """Raise `RefusedEdit` unless every sentence may be said and the reference passes its own checks."""
    if found := wording_violations(template.pose):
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
