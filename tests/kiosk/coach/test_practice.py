from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gcn.recogniser import classify_photo
from kiosk.capture.frame import Frame
from kiosk.coach.events import Notice
from kiosk.coach.observation import Observation
from kiosk.coach.practice_session import Command, Ending, Practice
from kiosk.coach.presence import framing_problem
from kiosk.coach.sentence_names import Line
from kiosk.coach.summary import Summary
from kiosk.content.starters import starter_templates
from kiosk.models.loading import resgcn
from kiosk.pipeline import coach_setup
from poses.body.skeleton import Joint
from poses.cautions import Caution
from poses.classes.flows import Flow
from poses.families import Family, Phase
from poses.recognition.network_outputs import Reading
from poses.results import Cue, Hold


@pytest.fixture(scope="module")
def play(posed):
    """Runs a script of commands and of (what, seconds), where `what` is a body here, "moving" or "gone"."""
    everyone = coach_setup(starter_templates())
    bodies = {
        "standing": posed("mountain"),
        "left": posed("warrior-2"),
        "right": posed("warrior-2", side="right"),
        "leaning": posed("warrior-2", "trunk-lean"),
        "bridge": posed("bridge"),
        "low arm": posed("warrior-2", "arms-level"),
        "flat": posed("corpse"),
        "sitting": posed("easy"),
        "chair": posed("chair"),
        "camel": posed("camel"),
        "warrior 3 awry": posed("warrior-3", "body-line"),
        "folded": posed("standing-forward-bend"),
    }
    bodies = {name: replace(body, joints=body.joints - [0, 0, 2.8]) for name, body in bodies.items()}
    classifications = {name: classify_photo(resgcn(), body) for name, body in bodies.items()}

    def run(steps, *script, cautions=()):
        setup = replace(everyone, cautions=frozenset(cautions))
        practice = Practice(setup, steps and setup.steps_of(Flow(slug="test", name="Test", about="", steps=steps)))
        events, tick = [], 0
        for line in script:
            if isinstance(line, Command):
                events += practice.obey(line)
                continue
            (what, seconds), since_s = line, tick / 10
            for _ in range(round(seconds * 10)):
                body = replace(bodies.get(what, bodies["standing"]), time_s=tick / 10)
                reading = Reading(
                    body, Phase.HOLDING if what in bodies else Phase.ENTERING, since_s, classifications.get(what)
                )
                seen = (
                    Observation(Frame(tick / 10))
                    if what == "gone"
                    else Observation(Frame(tick / 10), body, None, (reading,))
                )
                events += practice.see(seen)
                tick += 1
        return practice, events

    return run


WARRIOR, FLOOR = [("warrior-2", 20)], [("bridge", 20), ("corpse", 20)]


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def said(events):
    return [notice.text for notice in of(Notice, events)]


def test_a_slow_mover_is_waited_for_and_gets_the_whole_hold(play):
    _, events = play(WARRIOR, ("moving", 70), ("left", 25))
    [hold] = of(Hold, events)
    assert hold.start_s > 70 and hold.end_s - hold.start_s == pytest.approx(20, abs=0.2) and hold.score > 95
    assert said(events).count("Warrior II, left side.") == 2


def test_a_stall_is_answered_within_five_seconds(play):
    notices = of(Notice, play(WARRIOR, ("standing", 45))[1])
    last, help = next(pair for pair in pairwise(notices) if pair[1].text == "Take your time.")
    assert help.time_s - last.time_s - last.seconds < 5


def test_someone_who_only_stands_through_a_flow_holds_nothing_and_is_not_praised_or_talked_out(play):
    practice, events = play([("childs", 20), ("reclined-pigeon", 20), *WARRIOR], ("standing", 480))
    assert practice.ending is Ending.FINISHED and of(Hold, events) == []
    assert "I'll just keep time." in said(events) and not {Line.HOLD.text, Line.FINISHED.text} & set(said(events))
    assert not any(text.startswith("Walk your hands") for text in said(events))


@pytest.mark.parametrize(
    ("slug", "doing", "cautions"),
    [
        ("goddess", "sitting", []),
        ("tree", "sitting", []),
        ("reclined-pigeon", "flat", []),
        ("childs", "chair", []),
        ("warrior-3", "flat", [Caution.PREGNANCY]),
    ],
)
def test_a_step_spent_in_another_pose_gives_no_hold(play, slug, doing, cautions):
    practice, events = play([(slug, 10)], ("moving", 2), (doing, 300), cautions=cautions)
    assert practice.ending and of(Hold, events) == []


def test_each_side_keeps_its_own_time_when_they_are_swapped_after_a_pause(play):
    script = ("left", 36), Command.PAUSE, Command.RESUME, ("right", 56), ("moving", 4), ("left", 60)
    totals = Counter()
    for hold in of(Hold, play([("warrior-2", 30)], *script)[1]):
        totals[hold.side] += hold.end_s - hold.start_s
    assert totals == pytest.approx({"left": 30, "right": 30}, abs=5)


def test_in_free_practice_someone_who_needs_another_position_is_not_cued_in_the_full_pose(play):
    practice, events = play(None, ("warrior 3 awry", 25), cautions=[Caution.PREGNANCY])
    assert of(Cue, events) == [] and [hold.score for hold in of(Hold, practice.finish())] == [None]
    assert of(Cue, play(None, ("warrior 3 awry", 25))[1])


def test_in_free_practice_someone_lost_on_the_floor_is_still_talked_out(play):
    events = play(None, ("camel", 10), ("gone", 6), Command.HURTS, ("gone", 8))[1]
    assert any(text.startswith("Lead with your chest") for text in said(events))


def test_staying_on_the_left_is_not_stored_as_the_right(play):
    practice, events = play(WARRIOR, ("left", 150))
    assert practice.ending and [(hold.side, hold.seen) for hold in of(Hold, events)] == [("left", True)]


def test_a_pose_that_cannot_be_made_out_is_timed_and_marked_unseen(play):
    [hold] = of(Hold, play([("corpse", 30)], ("moving", 20), ("flat", 60), cautions=[Caution.PREGNANCY])[1])
    assert (hold.pose, hold.seen, hold.score, round(hold.end_s - hold.start_s)) == ("corpse", False, None, 30)


def test_time_out_of_the_pose_is_not_counted_as_held(play):
    _, events = play([("warrior-2", 40)], ("left", 30), ("moving", 1), ("standing", 14), ("moving", 1), ("left", 20))
    assert [hold.seen for hold in of(Hold, events)] == [True, True]
    assert sum(hold.end_s - hold.start_s for hold in of(Hold, events)) == pytest.approx(40 - 16, abs=1)


def test_a_pose_that_is_written_three_times_is_held_three_times_and_skip_leaves_out_one(play):
    for script, count in (([], 3), ([Command.SKIP], 2)):
        practice, events = play([("bridge", 10)] * 3, ("bridge", 3), *script, ("bridge", 110))
        assert practice.ending and len(of(Hold, events)) == count


def test_starting_on_the_other_side_still_does_both(play):
    practice, events = play(WARRIOR, ("right", 100), ("moving", 2), ("left", 40))
    assert [hold.side for hold in of(Hold, events)] == ["right", "left"] and practice.ending is Ending.FINISHED
    assert Line.OTHER_SIDE.text in said(events)


def test_a_lying_body_that_is_lost_is_timed_on_as_unseen(play):
    practice, events = play(FLOOR, ("bridge", 25), ("gone", 75))
    holds = of(Hold, events)
    assert [(hold.pose, hold.seen, hold.score is None) for hold in holds] == [
        ("bridge", True, False),
        ("bridge", False, True),
        ("corpse", False, True),
    ]
    assert sum(hold.end_s - hold.start_s for hold in holds) == pytest.approx(40, abs=1)
    assert practice.ending is Ending.FINISHED and Line.PAUSED.text not in said(events)


def test_coming_back_to_the_mat_takes_up_the_time_that_was_left(play):
    _, events = play([("warrior-2", 40)], ("left", 35), ("gone", 30), ("left", 50))
    first, second = (hold.end_s - hold.start_s for hold in of(Hold, events))
    assert first + second == pytest.approx(40, abs=1)


def test_a_pose_that_hurts_is_left_out_and_nothing_goes_on_until_they_say(play):
    steps = [*WARRIOR, ("bridge", 20), *WARRIOR]
    practice, events = play(
        steps, ("left", 30), Command.HURTS, Command.HURTS, ("standing", 30), Command.RESUME, ("bridge", 45)
    )
    after = said(events)[said(events).index(Line.HURTS.text) :]
    assert "Rise out of the bend, lower your arms, and step in." in after
    assert not any("Warrior II," in text for text in after) and practice.ending is Ending.FINISHED
    assert [hold.pose for hold in of(Hold, events)] == ["warrior-2", "bridge"]


def test_easier_gives_the_easier_form_and_then_a_gentler_pose(play):
    practice, events = play(
        [("tree", 20)], ("standing", 9), Command.EASIER, ("standing", 1), Command.EASIER, ("standing", 6)
    )
    assert "Stand on your left leg, and hold a chair." in said(events)
    assert practice.mode.view.template.pose.slug == "mountain"


@pytest.mark.parametrize("steps", [FLOOR, None])
@pytest.mark.parametrize(
    "commands", [[Command.PAUSE], [Command.STOP], [Command.PAUSE, Command.HURTS], [Command.HURTS] * 2]
)
def test_whatever_interrupts_a_pose_talks_them_out_of_it(play, steps, commands):
    _, events = play(steps, ("bridge", 24), *commands, ("bridge", 8))
    last_cut = max(number for number, notice in enumerate(of(Notice, events)) if notice.urgent)
    assert "Lower your hips slowly." in said(events)[last_cut:]


@pytest.mark.parametrize("first", [Command.SKIP, Command.PAUSE])
@pytest.mark.parametrize("second", [Command.SKIP, Command.EASIER, Command.HURTS, Command.STOP])
def test_a_second_press_does_not_cut_off_the_way_out(play, first, second):
    _, events = play(
        [("bridge", 30), *WARRIOR, ("tree", 20)], ("bridge", 28), first, ("bridge", 0.3), second, ("bridge", 8)
    )
    last_cut = max(number for number, notice in enumerate(of(Notice, events)) if notice.urgent)
    assert "Lower your hips slowly." in said(events)[last_cut:][:2]


def test_that_hurts_just_after_a_skip_means_the_skipped_pose_and_only_carry_on_goes_on(play):
    script = ("bridge", 28), Command.SKIP, ("bridge", 1), Command.HURTS, Command.EASIER, ("standing", 20)
    practice, _ = play([("bridge", 30), *WARRIOR], *script)
    assert practice.left_out == {"bridge"} and practice.is_paused


def test_an_easier_form_in_another_position_is_reached_by_way_of_the_full_poses_exit(play):
    practice, _ = play([("corpse", 60)], ("flat", 22))
    events = practice.obey(Command.EASIER)
    assert said(events) == ["Roll to one side, and sit up slowly."] and practice.mode.view.easier


def test_someone_whose_easier_form_is_not_recognised_is_not_told_to_come_back(play):
    _, events = play([("warrior-2", 40)], ("left", 30), Command.EASIER, ("standing", 40))
    assert Line.COME_BACK.text not in said(events) and any(text.startswith("Rise out") for text in said(events))


def test_nobody_is_talked_out_of_a_pose_that_they_have_left(play):
    for steps in (FLOOR, None):
        assert "Lower your hips slowly." not in said(play(steps, ("bridge", 24), ("standing", 7), Command.STOP)[1])


def test_that_hurts_just_after_a_hold_means_that_pose_and_not_the_next(play):
    steps = [("bridge", 10), ("easy", 20), ("bridge", 10)]
    practice, events = play(steps, ("bridge", 34), Command.HURTS, ("standing", 15))
    assert "Easy Seat." in said(events) and "We'll leave out Bridge." in said(events)
    assert practice.left_out == {"bridge"} and practice.mode.view.step == (1, 2)


def test_falling_out_of_a_hold_is_answered_once(play):
    _, events = play([("warrior-2", 40)], ("left", 35), ("standing", 40))
    assert said(events).count(Line.COME_BACK.text) == 1 and of(Hold, events)[0].end_s == pytest.approx(35, abs=0.6)


def test_an_easier_form_has_its_own_way_in_and_is_not_corrected_toward_the_full_pose(play):
    full, eased = (play(WARRIOR, ("low arm", 50), cautions=cautions)[1] for cautions in ([], [Caution.SHOULDER]))
    assert of(Cue, full) and not of(Cue, eased) and of(Hold, eased)[0].score > 95
    assert not any("arms" in text for text in said(eased))


def test_lying_flat_is_neither_pictured_nor_approved_for_someone_told_to_lie_on_their_side(play):
    practice, events = play([("corpse", 60)], ("moving", 20), ("flat", 15), cautions=[Caution.PREGNANCY])
    view = practice.mode.view
    assert Line.REST.text not in said(events) and view.held_s and not view.in_pose
    [figure] = view.template.figures(None, view.easier)
    assert abs(figure[Joint.LEFT_SHOULDER, 1] - figure[Joint.RIGHT_SHOULDER, 1]) > 0.2


def test_easier_never_turns_a_rest_into_standing(play):
    practice, _ = play([("corpse", 150)], ("flat", 25), Command.EASIER, Command.EASIER, ("flat", 5))
    assert practice.mode.view.template.pose.slug == "corpse"


def test_the_opening_warning_is_said_whole_whatever_cuts_in(play):
    notices = of(Notice, play(WARRIOR, ("standing", 0.5), ("gone", 4), Command.SKIP, ("gone", 20))[1])
    whole = [a.text for a, b in pairwise(notices) if b.time_s >= a.time_s + a.seconds]
    assert " ".join(text for text in whole if text in Line.OPENING.text) == Line.OPENING.text


def test_someone_last_seen_bending_for_their_bag_is_signed_out_in_a_minute(play):
    assert play(None, ("folded", 3), ("gone", 65))[0].ending is Ending.LEFT


def test_free_practice_advises_against_a_pose_that_a_caution_rules_out_without_naming_the_caution(play):
    practice, events = play(None, ("bridge", 12), cautions=[Caution.NO_FLOOR])
    assert "I suggest leaving this pose out today." in said(events) and practice.mode.view.template is None


bodies = st.sampled_from(["left", "right", "leaning", "bridge", "standing", "moving", "gone"])
lines = st.tuples(bodies, st.integers(1, 25)) | st.sampled_from([each for each in Command if each is not Command.STOP])


@settings(max_examples=25)
@given(st.lists(lines, max_size=7))
def test_the_rules_of_speaking_hold_in_any_flow(play, script):
    practice, events = play([("warrior-2", 25), ("bridge", 12)], ("leaning", 24), *script)
    holds, cues = of(Hold, events + practice.finish()), of(Cue, events)
    doing = ["leaning"] * 24 + [line[0] for line in script if isinstance(line, tuple) for _ in range(line[1])]
    assert all(doing[int(cue.time_s)] in ("leaning", "left", "right", "bridge") for cue in cues)
    assert all(later.time_s - earlier.time_s >= 8 for earlier, later in pairwise(cues))
    for hold in holds:
        assert len(hold.cues) <= 2 and hold.end_s - hold.start_s <= 25.2
        assert all(hold.start_s + 3 <= cue.time_s + 1e-6 <= hold.start_s + 22 for cue in hold.cues)
    assert all(earlier.end_s <= later.start_s for earlier, later in pairwise(holds))
    notices = of(Notice, events)
    assert all(b.urgent or b.time_s >= a.time_s + a.seconds for a, b in pairwise(notices))


@settings(max_examples=8)
@given(st.lists(lines, max_size=5), st.sampled_from(["standing", "moving", "gone"]))
def test_a_flow_always_comes_to_an_end_with_no_further_touch(play, script, afterwards):
    practice, _ = play([("bridge", 12)], ("standing", 2), *script, Command.RESUME, (afterwards, 200))
    assert practice.ending


@pytest.mark.parametrize(
    ("scale", "middle", "problem"),
    [
        (300, (640, 650), None),
        (300, (640, 800), Line.FEET),
        (500, (640, 700), Line.HEAD),
        (300, (20, 650), Line.TO_THE_SIDE),
        (50, (640, 400), Line.FAR),
    ],
)
def test_framing_names_the_problem(posed, scale, middle, problem):
    body = replace(posed("mountain"), measured=np.zeros(22, bool))
    frame = Frame(0, np.full((720, 1280, 3), 90, np.uint8))
    assert framing_problem(Observation(frame, body, body.joints[:, :2] * [scale, -scale] + middle)) == problem


def test_a_dark_room_is_named():
    assert framing_problem(Observation(Frame(0, np.full((72, 128, 3), 5, np.uint8)))) == Line.DARK


def test_the_summary_compares_only_like_with_like_and_keeps_the_cue_that_was_not_followed():
    def hold(pose, score, version=1, *cues):
        return Hold(0, 10, Family.STANDING, pose, None, score, version, cues)

    mended, standing = Cue(3, "a", "First.", 20, 0, 10, ()), Cue(4, "b", "Second.", 21, 0, 10, ())
    today = [hold("tree", 90, 1, mended), hold("chair", 90, 2, standing), hold("corpse", None)]
    summary = Summary.of(today, [mended], [[hold("tree", 70), hold("chair", 70)]])
    assert (summary.better, summary.mended, summary.next_time) == (["tree"], ["tree"], ("chair", standing))
    assert summary.trend[:2] == ("tree", [70, 90]) and [each.pose for each in summary.poses] == [
        "tree",
        "chair",
        "corpse",
    ]
