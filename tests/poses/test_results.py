from dataclasses import replace

import pytest

from kiosk.app.describing import describe_hold
from poses.families import Family
from poses.results import CHECKS_ONLY_GRADING, Cue, Hold

WHOLE = Hold(0, 10, Family.STANDING, "tree", "left", 97, 1, (), {"legs": 100, "trunk": 97, "arms": 100})
CUE = Cue(3.0, "trunk-lean", "Stand tall.", 22.0, 1.0, 10.0, ())
LEGS = {"unchecked": ("knee-caves",), "partly_seen": ("legs",)}


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"score": 89.6}, "well aligned"),
        ({"score": 89.4}, "nearly there"),
        ({"score": 60}, "keep practising"),
        ({"cues": (CUE,)}, "nearly there"),
        ({"cues": (CUE,), "grading": CHECKS_ONLY_GRADING}, "well aligned"),
        (LEGS, "no fault seen in trunk and arms; legs not fully seen"),
        (LEGS | {"cues": (CUE,)}, "nearly there; legs not fully seen"),
        (LEGS | {"score": 60}, "keep practising; legs not fully seen"),
        (LEGS | {"score": None}, "not graded"),
        (LEGS | {"partly_seen": ("legs", "trunk", "arms")}, "no fault seen; legs, trunk and arms not fully seen"),
        (LEGS | {"partly_seen": ()}, "no fault seen; body not fully seen"),
    ],
)
def test_a_verdict_claims_only_what_was_seen(changes, verdict):
    assert replace(WHOLE, **changes).verdict == verdict


def test_a_printed_score_says_what_it_leaves_out_and_if_it_is_of_an_earlier_grading():
    assert describe_hold(WHOLE).endswith("alignment 97, well aligned")
    assert describe_hold(replace(WHOLE, **LEGS)).endswith("legs not fully seen (not checked: knee caves)")
    assert describe_hold(replace(WHOLE, grading=CHECKS_ONLY_GRADING)).endswith("well aligned (earlier grading)")
