"""Upgrades a template of format 1, as the first databases and pose packs hold it.

That format had "left" and "right" in place of slots, and left the arrow to be read out of a cue's words.
"""

import re
from typing import Any

from kiosk.content.assets import catalogue
from poses.authoring.side_words import pose_with_slots
from poses.body.skeleton import Side
from poses.template import Part, Template

# The first of these words in a cue said what moves.
_PARTS = {
    "head|chin": Part.HEAD,
    "shoulders|chest": Part.CHEST,
    "shoulder": Part.SHOULDER,
    "sit your hips|knees?|thigh|leg": Part.KNEE,
    "hips": Part.HIPS,
    "hip": Part.HIP,
    "arms?": Part.HAND,
    "elbows?": Part.ELBOW,
    "foot|feet": Part.FOOT,
}


def upgrade_template(template: dict[str, Any]) -> dict[str, Any]:
    pose = template["pose"]
    checks = [check | _arrow_of(check) for check in pose.get("checks", ())]
    return template | {"pose": pose_with_slots(pose | {"checks": checks})}


def probe_of_cue(template: dict[str, Any], side: Side | None, name: str, text: str, joints: str) -> str | None:
    """The key of the check that a stored cue came from, or None if it gave the easier form."""
    for written in Template.model_validate(upgrade_template(template)).pose.checks:
        check = written.mirrored() if side == "right" else written
        lit = " ".join(joint.name.lower() for joint in check.joints)
        # That format also swapped a "right" that was no side, so only the first one of a cue is relied on.
        if (check.name, lit) == (name, joints) and _up_to_a_side(check.as_typed) == _up_to_a_side(text):
            return check.key
    return None


def _up_to_a_side(text: str) -> str:
    return "".join(re.split(r"\b(left|right)\b", text.lower())[:2])


def _arrow_of(check: dict[str, Any]) -> dict[str, Any]:
    """Work out a check's arrow from its cue's words.

    Where a rewording has lost the arrow, it is taken from the same check in the catalogue.
    """
    words = (check.get("say") or "").lower()
    if mentions := [
        (found.start(), part) for name, part in _PARTS.items() if (found := re.search(rf"\b({name})\b", words))
    ]:
        return {"moves": min(mentions)[1], "downward": bool(re.search(r"\b(lower your|down to)\b", words))}
    shipped = (each for pose in catalogue().values() for each in pose.checks if words and each.moves)
    same = next((each for each in shipped if (each.measure, each.fault) == (check["measure"], check["fault"])), None)
    return {"moves": same.moves, "downward": same.downward} if same else {}
