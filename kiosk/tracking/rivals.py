"""Decides when someone else in a colour picture has a better claim to the mat than whoever is followed."""

from kiosk.tracking.continuity import EXPECTED_S
from kiosk.tracking.person import Person
from kiosk.tracking.placement import is_aside, is_far, is_lying, is_standing
from kiosk.tracking.scene_change import SceneChange
from poses.body.skeleton import Array

# A rival must be nearer to the middle by this share of the picture's width.
_NEARER_MIDDLE = 0.12


def may_give_way(member: Person) -> bool:
    """Whether they are far off, or stand by, or have never moved though something else has. Nobody lying does."""
    last = member.last
    if member.has_moved:
        return is_far(last) or (is_aside(last) and is_standing(last))
    return not is_lying(last) and SceneChange(member.first, last.picture, last.pixels).has_company


def has_better_place(rival: Person, member: Person) -> bool:
    if is_far(rival.last) or is_far(member.last):
        return not is_far(rival.last)
    is_nearer_middle = rival.last.off_centre < member.last.off_centre - _NEARER_MIDDLE
    return is_nearer_middle or (not member.has_moved and rival.last.off_centre < _NEARER_MIDDLE)


def was_poster(member: Person, picture: Array, now_s: float) -> bool:
    """Whether a member whose place is taken never moved, though they stood for a while in this same scene."""
    if member.has_moved or not member.is_established or is_lying(member.last):
        return False
    return now_s - member.last.time_s < 3 * EXPECTED_S and not SceneChange(member.last, picture).is_cut
