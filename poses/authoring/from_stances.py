"""Makes a template with no take, by posing the rig's average body."""

from collections.abc import Sequence

from poses.authoring.from_takes import as_body, make_template
from poses.authoring.posing_within_limits import pose_within_limits, seen_from
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import Array, Skeleton
from poses.body.stance import Shape, Stance
from poses.template import Check, Pose, Template

_VARIANT_EASE = 0.3


def make_starter(pose: Pose, stance: Stance) -> Template:
    def joints(shape: Shape, checks: Sequence[Check] = ()) -> Array:
        return seen_from(pose_within_limits(shape, AVERAGE_BODY, checks), stance.camera_deg).joints(AVERAGE_BODY)

    variants = (stance.shape(_VARIANT_EASE, number) for number in range(len(stance.variants)))
    template = make_template(pose, [[Skeleton.exact(joints(stance.shape(), pose.checks))]])
    return template.model_copy(
        update={
            "other_forms": tuple(as_body(joints(each)) for each in (stance.shape(0.5), stance.shape(1), *variants)),
            "easier_figure": stance.pictured and as_body(joints(stance.pictured)),
            "starter": True,
        }
    )
