"""What the grader knows apart from a pose's template."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from poses.body.skeleton import Joint
from poses.body.support import on_the_floor, standing_legs
from poses.grading.uncertainty import ErrorScales
from poses.template import Check, Template

# Flexible people bend this many times as far as a pose's forms do, and range is no fault.
_FLEXIBLE_SHARE = 1.5
_EARS = [Joint.LEFT_EAR, Joint.RIGHT_EAR]


@dataclass(frozen=True)
class Rules:
    scales: ErrorScales = field(default_factory=dict)
    # Checks for every pose, by when they apply, as `assets/checks.toml` explains.
    general: Mapping[str, tuple[Check, ...]] = field(default_factory=dict)
    # The words for a part that is off every right form, by the part. Their limits are not used.
    placing: Mapping[str, tuple[Check, ...]] = field(default_factory=dict)

    @property
    def checks(self) -> list[Check]:
        return [check for table in (self.general, self.placing) for checks in table.values() for check in checks]

    def general_checks(self, template: Template) -> list[Check]:
        """The general checks that suit a template and that its own do not cover, with their limits set for it."""
        joints, own = template.joints, template.pose.checks
        is_stood_on = dict(zip(("left", "right"), standing_legs(joints), strict=True))
        is_down, is_face_up = on_the_floor(joints), (joints[Joint.HEAD] - joints[_EARS].mean(axis=0))[1] > 0
        is_on_the_neck = is_down[Joint.NECK] and is_face_up and not is_down[Joint.PELVIS]
        checks = [
            *(check for check in self.general.get("straight-leg", ()) if is_stood_on[check.limb]),
            *(self.general.get("on-the-neck", ()) if is_on_the_neck else ()),
        ]
        counted_from_forms = [
            *self.general.get("always", ()),
            *(check for check in self.general.get("bent-leg", ()) if is_stood_on[check.limb]),
        ]
        forms, details = template.right_forms, template.form_details if template.details else None
        for check in counted_from_forms:
            furthest_deg = (check.sign * check.value_deg(forms, details)).max()
            if not np.isnan(furthest_deg):  # as it is for details that the takes did not show
                limit_deg = check.limit_deg + check.sign * _FLEXIBLE_SHARE * max(float(furthest_deg), 0)
                checks.append(check.model_copy(update={"limit_deg": limit_deg}))
        covered = {check.name for check in own} | {check.kind for check in own}
        return [check for check in checks if covered.isdisjoint({check.name, check.kind})]
