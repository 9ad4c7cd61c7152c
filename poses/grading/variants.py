"""Lets a check give way to a right form that lies past its limit, as hands on hips lie past level arms."""

from poses.body.skeleton import Array
from poses.grading.matching import PARTS, TRUNK
from poses.template import Check, Priority

# A part within this of a form is in that form.
_IN_FORM_DEG = 24.0
# Forms that match within this of each other cannot be told apart.
_TIED_DEG = 4.0
# A form that lies past a check's limit is allowed this much more.
_ROOM_DEG = 10.0
# An arm's angles say little once its hand rests somewhere else.
_ARM_ROOM_DEG = 360.0


def with_room(check: Check, excesses_deg: Array, off_deg: Array, is_figure: Array) -> Check:
    """`check` with its limit moved past the forms that the member is in.

    By form: `excesses_deg` is how far it lies past the limit, `off_deg` (forms, parts) how far each of the member's
    parts is from it, and `is_figure` whether it is the easier figure. A check that protects a joint gives way only to
    that, and only when the whole body is in it.
    """
    if not (excesses_deg > 0).any():
        return check
    is_joint = check.priority is Priority.JOINT
    is_own = [not is_joint and part is not TRUNK and part.bones[0][1] in check.joints for part in PARTS]
    own_deg = off_deg[:, is_own].max(axis=1) if any(is_own) else off_deg.mean(axis=1)
    # One arm that sinks may pass through the place of a hand on a chair, but the other does not join it there.
    of_region = (off_deg - off_deg.min(axis=0))[:, [part.region == check.region for part in PARTS]]
    is_in = (own_deg < min(_IN_FORM_DEG, own_deg.min() + _TIED_DEG)) & (of_region < _IN_FORM_DEG).all(axis=1)
    past_deg = excesses_deg[is_in & (is_figure | (not is_joint))].max(initial=0)
    if not past_deg > 0:
        return check
    room_deg = _ARM_ROOM_DEG if check.region == "arms" and not is_joint else _ROOM_DEG
    return check.model_copy(update={"limit_deg": check.limit_deg + check.sign * (float(past_deg) + room_deg)})
