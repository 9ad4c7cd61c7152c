"""Says whether the kiosk caught a fault, from a case and the holds that `analyze --json` printed for it."""

import re

from kiosk.content.assets import stances
from poses.body.skeleton import OTHER_SIDE

CAUGHT = "caught"
# A fault that is caught also scores under this.
PASS_SCORE = 90
_ARM = {"elbow", "wrist"}
_LEG = {"knee", "ankle", "heel", "toe"}
# A cue that lights more joints than this points at nothing.
_MOST_LIT = 12
_ARM_WORDS = "shoulder|arm|forearm|elbow|wrist|hand|palm"
_LEG_WORDS = "leg|thigh|knee|kneecap|shin|ankle|foot|heel|toe"


def main_hold(holds):
    """The longest hold, or None."""
    return max(holds, key=lambda hold: hold["held"], default=None)


def parts_lit(joints):
    """The parts that a cue points at. The screen lights the bones between its joints too."""
    lit = {joint.removeprefix("left_").removeprefix("right_") for joint in joints}
    if len(joints) > _MOST_LIT or (lit & _ARM and lit & _LEG and lit & {"head", "ear", "mid_spine"}):
        return set()
    hips, top = lit & {"pelvis", "hip"}, lit & {"neck", "shoulder"}
    tests = {
        "head": lit & {"head", "ear"} or lit == {"neck"},
        "back": "mid_spine" in lit or (hips and top),
        "shoulder": "shoulder" in lit and not lit & {"wrist", *_LEG},
        "arm": lit & _ARM,
        "hips": hips and (top or not lit & {"ankle", "heel", "toe"}),
        "leg": "knee" in lit or (hips and "ankle" in lit),
        "foot": lit & {"heel", "toe"} or ("ankle" in lit and not hips and "knee" not in lit),
    }
    return {part for part, is_lit in tests.items() if is_lit}


def is_on_side(cue, region, side):
    """Whether a cue lights the limb on `side` and not its twin, and says nothing of the twin."""
    root, limb, words = ("shoulder", _ARM, _ARM_WORDS) if region in ("arms", "shoulders") else ("hip", _LEG, _LEG_WORDS)
    lit, other = set(cue["joints"]), OTHER_SIDE[side]
    return bool(
        lit & {f"{side}_{joint}" for joint in (root, *limb)}
        and not lit & {f"{other}_{joint}" for joint in limb}
        and not re.search(rf"\b{other} (\w+ )?({words})s?\b", cue["text"], re.IGNORECASE)
    )


def outcome(case, hold):
    """`CAUGHT`, or the first thing that went amiss, for a faulty case and its hold or None."""
    if hold is None or hold["pose"] is None:
        return "unnamed"
    if hold["pose"] != case.slug:
        return "other pose"
    if not hold["cues"]:
        return "no cue"
    cue = hold["cues"][0]
    if not parts_lit(cue["joints"]) & case.row.accepted_parts:
        return "other cue"
    if case.faulty_side and not is_on_side(cue, case.row.region, case.faulty_side):
        return "other side"
    if hold["score"] is None:
        return "not graded"
    return CAUGHT if round(hold["score"]) < PASS_SCORE else "high score"


def is_praised(hold):
    return hold is not None and hold["verdict"] == "well aligned"


def lies_across_picture(row):
    """Whether the pose's advised view shows the fault without depth."""
    return row.view in ("either", {0: "front", 90: "side"}.get(abs(stances()[row.pose].camera_deg)))
