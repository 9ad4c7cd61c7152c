"""What a view leaves out: the parts that it does not show, and the checks that it cannot settle."""

from collections.abc import Sequence

import numpy as np

from poses.body.geometry import unit
from poses.body.skeleton import Array, Joint, Skeleton
from poses.body.support import standing_legs
from poses.grading.scoring import Finding
from poses.template import Check, Region

# When more than this share of the line across hips or shoulders points at the camera, one side hides the other.
_PROFILE_SHARE = 0.6
# A bone is seen end on when this share of it points at the camera.
_END_ON_SHARE = 0.7


def is_in_profile(joints: Array) -> bool:
    leftward = joints[[Joint.LEFT_HIP, Joint.LEFT_SHOULDER]] - joints[[Joint.RIGHT_HIP, Joint.RIGHT_SHOULDER]]
    return bool(abs(unit(leftward)[:, 2]).max() > _PROFILE_SHARE)


def unseen_regions(body: Skeleton, form: Array) -> set[Region]:
    """Which of trunk, legs and arms are not seen well enough to match to `form`.

    With depth or in profile, one limb of a pair will do. Otherwise a leg that is stood on is needed down to its ankle.
    """
    seen = body.seen
    arms, thighs = seen[Joint.LEFT_ELBOW : Joint.LEFT_WRIST], seen[Joint.LEFT_KNEE : Joint.LEFT_ANKLE]
    legs = thighs & (seen[Joint.LEFT_ANKLE : Joint.LEFT_HEEL] | ~standing_legs(form))
    hips, knees = body.joints[Joint.LEFT_HIP : Joint.LEFT_ANKLE].reshape(2, 2, 3)
    # Without depth, a squat that points at the camera looks the same as a seat on a chair.
    legs &= ~(standing_legs(form) & (abs(unit(knees - hips)[:, 2]) > _END_ON_SHARE))
    one_will_do = body.has_depth or is_in_profile(body.joints)
    is_seen: dict[Region, np.bool_] = {
        "trunk": seen[[Joint.PELVIS, Joint.NECK]].all(),
        "legs": thighs.any() if one_will_do else legs.all(),
        "arms": arms.any() if one_will_do else arms.all(),
    }
    return {region for region, is_enough in is_seen.items() if not is_enough}


def unchecked(
    essential: Sequence[Check], findings: Sequence[Finding], withheld: Sequence[Finding], in_profile: bool
) -> dict[str, Region]:
    """The checks that were neither passed nor failed. In profile, the near side will do for one that is hidden."""
    judged = [each.check for each in findings if not each.is_of_placing and (each.is_fault or each.is_passed)]
    kinds, measured = {check.kind for check in judged}, {each.check.kind for each in findings}
    near = {(check.name, check.fault) for check in judged if in_profile}
    unjudged = [
        check
        for check in essential
        if check.kind not in kinds and (check.kind in measured or (check.name, check.fault) not in near)
    ]
    doubted = [each.check for each in (*withheld, *findings) if each.excess_deg > 0]
    failed = {each.check.name for each in findings if each.is_fault}
    return {check.name: check.region for check in (*unjudged, *doubted) if check.name not in failed}
