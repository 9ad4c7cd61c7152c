"""Makes a template with no take, by posing the rig's average body."""

from collections.abc import Sequence

import numpy as np

from poses.authoring.from_takes import as_body, as_detail_values, make_template
from poses.authoring.posing_within_limits import pose_within_limits, seen_from
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import Array, Skeleton
from poses.body.stance import Shape, Stance
from poses.recognition.similarity import difference_deg
from poses.template import Check, Pose, Template

_VARIANT_EASE = 0.3
# An easier form this far from all the others is another position.
_OTHER_POSITION_DEG = 20.0


def make_starter(pose: Pose, stance: Stance) -> Template:
    def posed(shape: Shape, checks: Sequence[Check] = ()) -> tuple[Array, Array]:
        posture = seen_from(pose_within_limits(shape, AVERAGE_BODY, checks), stance.camera_deg)
        return posture.joints(AVERAGE_BODY), posture.details(AVERAGE_BODY)

    joints, details = posed(stance.shape(), pose.checks)
    variants = (stance.shape(_VARIANT_EASE, number) for number in range(len(stance.variants)))
    others = [posed(each) for each in (stance.shape(0.5), stance.shape(1), *variants, stance.pictured)]
    *other_forms, easier_figure = (as_body(joints) for joints, _ in others)
    apart_deg = difference_deg(np.array(easier_figure), np.array([joints, *other_forms])).min()
    return make_template(pose, [[Skeleton.exact(joints, details=details)]]).model_copy(
        update={
            "other_forms": tuple(other_forms),
            "other_details": tuple(as_detail_values(details) for _, details in others),
            "easier_figure": easier_figure,
            "easier_is_apart": bool(stance.pictured_as or apart_deg > _OTHER_POSITION_DEG),
            "easier_props": stance.pictured.props,
            "starter": True,
        }
    )
