"""Decides whether a body found in the member's place is theirs, or whether someone has stepped in front of them."""

from kiosk.tracking.person import Person, has_jumped
from kiosk.tracking.placement import is_aside
from kiosk.tracking.scene_change import SceneChange
from kiosk.tracking.snapshot import Snapshot
from poses.body.geometry import length
from poses.body.skeleton import CORE_JOINTS, Array

# A member who is out of sight keeps their place for this long, as with depth.
EXPECTED_S = 4.0
# One who is behind someone keeps it for longer, so that whoever lingers there is not graded in their stead.
_EXPECTED_BEHIND_S = 8.0
# In a hold, a joint that is this many trunk lengths from where it was has been moved or misread.
_STRAYED = 0.2
# A member who changes pose behind someone stays within this many trunk lengths.
_NEAR_TRUNKS = 0.4
# With this share of the member unchanged, they have not moved off, and the video has not cut.
_PARTLY_THERE_SHARE = 0.4
# With this share unchanged, nothing is in front of them.
_UNCOVERED_SHARE = 0.95
# A member who stays partly covered is followed again after this long, before the tracker gives them up.
_PARTLY_COVERED_S = 3.5


def is_covered(member: Person, picture: Array, body: Snapshot | None) -> bool:
    """Whether a passer-by is in front of the member, so that `body`, if any, is someone else or a mix of the two.

    A passer-by is seen coming, which a cut or a caption is not.
    """
    earlier, last = member.earlier, member.last
    if not member.is_established or (body and _is_plainly(member, body)):
        return False
    is_partly_there = last.unchanged_share(picture) >= _PARTLY_THERE_SHARE
    is_stranger = body is not None and not member.is_dressed_as(body)
    was_coming = member.was_covered or SceneChange(earlier, last.picture, last.pixels).has_passer_by
    if not (was_coming or (is_stranger and is_partly_there)):
        return False
    if body is None or is_stranger or (is_partly_there and member.is_placed_as(earlier)):
        return any(SceneChange(before, picture, last.pixels).is_overlapped for before in (earlier, last))
    # The member is on the move, so changes under the new landmarks may be their own.
    return has_jumped(last, body) and SceneChange(earlier, picture, last.pixels, body.pixels).is_overlapped


def continues(member: Person, body: Snapshot) -> bool:
    """Whether `body`, found where an uncovered member was, is theirs. Clothes change when they only turn round."""
    last = member.last
    if not has_jumped(last, body):
        return member.is_dressed_as(body) or (member.is_placed_as(body) and not member.was_covered)
    return member.is_dressed_as(body) and not body.was_beside(last)


def keeps_place_from(member: Person, other: Snapshot) -> bool:
    """Whether a member who is out of sight is waited for, though someone else is found."""
    last, unseen_s = member.last, other.time_s - member.last.time_s
    if not member.is_established or unseen_s > (_EXPECTED_BEHIND_S if member.was_covered else EXPECTED_S):
        return False
    is_bystander = member.was_covered or is_aside(other) or other.was_beside(last) or last.is_still_in(other.picture)
    return is_bystander and not SceneChange(last, other.picture).is_cut


def _is_plainly(member: Person, body: Snapshot) -> bool:
    """Whether `body` is the member, whatever else is about."""
    last = member.last
    if _has_kept_pose(last, body) and last.unchanged_share(body.picture) >= _UNCOVERED_SHARE:
        return True
    has_waited = body.time_s - last.time_s > _PARTLY_COVERED_S and member.is_placed_as(body)
    is_clear = (
        member.is_as_clear_as_usual(body) and body.trunks_from(last) < _NEAR_TRUNKS and not has_jumped(last, body)
    )
    return (has_waited or is_clear or _has_kept_pose(member.earlier, body)) and member.is_dressed_as(body)


def _has_kept_pose(before: Snapshot, after: Snapshot) -> bool:
    return bool(length(after.pixels - before.pixels)[CORE_JOINTS].max() < _STRAYED * before.trunk_px)
