from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gcn.recogniser import classify_photo
from kiosk.coach.events import Fixed, Named
from kiosk.coach.hold_detector import HoldDetector
from kiosk.content.assets import catalogue, grading_rules
from kiosk.content.starters import starter_templates
from kiosk.models.loading import resgcn
from kiosk.pipeline import make_namer
from poses.families import Phase
from poses.recognition.network_outputs import Reading
from poses.results import Cue, Hold


@pytest.fixture(scope="module")
def play(posed):
    """Coaches a script of (what, seconds), where `what` is one of the bodies here, "moving" or "gone"."""
    namer = make_namer(starter_templates())
    bodies = {
        "aligned": posed("warrior-2"),
        "leaning": posed("warrior-2", "trunk-lean"),
        "caving": posed("warrior-2", "knee-caves"),
        "other side": posed("warrior-2", side="right"),
        "boat": posed("boat"),
        "headstand": posed("headstand"),
    }
    bodies |= {f"lean {past}": posed("warrior-2", "trunk-lean", past) for past in (1, 3, 7, 13, 19, 25)}
    bodies["both"] = replace(
        bodies["caving"], joints=np.vstack([bodies["leaning"].joints[:12], bodies["caving"].joints[12:]])
    )
    bodies["unseen"] = replace(bodies["leaning"], confidence=bodies["leaning"].confidence * 0)
    classifications = {name: classify_photo(resgcn(), body) for name, body in bodies.items()}

    def run(*script):
        coach, events, tick, since_s, was_holding = HoldDetector(namer, grading_rules), [], 0, 0.0, None
        for what, seconds in script:
            if (what in bodies) != was_holding:
                since_s, was_holding = tick / 10, what in bodies
            for _ in range(round(seconds * 10)):
                body = replace(bodies.get(what, bodies["leaning"]), time_s=tick / 10)
                reading = Reading(
                    body, Phase.HOLDING if what in bodies else Phase.LEAVING, since_s, classifications.get(what)
                )
                events += coach.tick(tick / 10) if what == "gone" else coach.read(reading)
                tick += 1
        return events + coach.finish()

    return run


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def test_an_aligned_hold_is_named_once_and_scored_in_silence(play):
    named, hold = play(("moving", 1), ("aligned", 10), ("moving", 1))
    assert (named.template.pose.slug, named.time_s) == ("warrior-2", pytest.approx(1.7, abs=0.2))
    assert (hold.start_s, hold.end_s, hold.side, hold.cues) == (1, pytest.approx(11, abs=0.11), "left", ())
    assert hold.score > 98


def test_a_fault_is_spoken_after_two_seconds_and_its_fix_acknowledged(play):
    events = play(("leaning", 4), ("aligned", 4))
    [cue], [fixed] = of(Cue, events), of(Fixed, events)
    assert (cue.check, fixed.cue) == ("trunk-lean", cue)
    assert 2 <= cue.time_s < 2.5 < 5 < fixed.time_s


def test_a_passing_fault_is_let_go(play):
    assert of(Cue, play(("aligned", 3), ("leaning", 1.2), ("aligned", 3))) == []


def test_a_fault_that_is_still_growing_is_someone_slowly_leaving(play):
    assert of(Cue, play(("aligned", 3), *[(f"lean {past}", 0.8) for past in (7, 13, 19, 25)], ("moving", 2))) == []


def test_the_knee_comes_before_the_trunk(play):
    assert of(Cue, play(("both", 4)))[0].check == "knee-caves"


def test_a_wobble_does_not_split_a_hold_but_a_change_of_side_does(play):
    assert len(of(Hold, play(("aligned", 3), ("moving", 1), ("aligned", 3)))) == 1
    holds = of(Hold, play(("aligned", 3), ("moving", 1), ("other side", 3)))
    assert [hold.side for hold in holds] == ["left", "right"]


def test_creeping_into_another_pose_starts_another_hold(play):
    assert [hold.pose for hold in of(Hold, play(("aligned", 4), ("boat", 5)))] == ["warrior-2", "boat"]


def test_an_unknown_pose_is_stored_but_not_named_or_graded(play):
    [hold] = play(("headstand", 4))
    assert (hold.family, hold.pose, hold.score) == ("other", None, None)


def test_a_member_who_cannot_be_seen_is_not_corrected(play):
    assert of(Cue, play(("aligned", 2), ("unseen", 5))) == []


def test_leaving_the_picture_closes_the_hold_where_they_left(play):
    [hold] = of(Hold, play(("aligned", 3), ("gone", 9)))
    assert hold.end_s == pytest.approx(3, abs=0.11)


steps = st.tuples(
    st.sampled_from(["aligned", "leaning", "caving", "boat", "headstand", "moving", "gone"]), st.integers(1, 9)
)


@given(st.lists(steps, max_size=6))
def test_the_rules_of_speaking_hold_for_any_practice(play, script):
    events = play(*script)
    cues, holds = of(Cue, events), of(Hold, events)
    doing = [what for what, seconds in script for _ in range(seconds)]
    assert all(later.time_s - earlier.time_s >= 8 for earlier, later in pairwise(cues))
    assert all(doing[int(event.time_s)] not in ("moving", "gone") for event in cues + of(Named, events))
    assert all(len(hold.cues) <= 2 and (hold.score is None or 0 < hold.score <= 100) for hold in holds)
    assert all(earlier.end_s <= later.start_s for earlier, later in pairwise(holds))
    assert [cue for hold in holds for cue in hold.cues] == cues


def test_a_cue_that_fails_twice_gives_way_to_the_easier_form_and_then_to_silence(play):
    cues = of(Cue, play(*[("leaning", 20), ("gone", 5)] * 3))
    assert [cue.text for cue in cues] == [cues[0].text] * 2 + [catalogue()["warrior-2"].easier]


def test_a_fault_that_comes_and_goes_at_its_limit_is_not_praised(play):
    [hold] = of(Hold, play(*[("lean 1", 1), ("lean 3", 1.5)] * 3))
    assert not hold.cues and hold.unchecked == ("trunk-lean",) and hold.verdict != "well aligned"


def test_swaying_costs_steadiness(play):
    [still], [swaying] = (
        of(Hold, play(*script)) for script in ([("aligned", 6)], [("aligned", 1), ("leaning", 1)] * 3)
    )
    assert still.steadiness == pytest.approx(100) and swaying.steadiness < 70
