import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.content.starters import starter_template
from poses.authoring.editing import apply_edit
from poses.authoring.side_words import with_slots
from poses.grading.arrows import correction_arrow
from poses.side_slots import fill_sides


@pytest.mark.parametrize(
    ("typed", "other_side"),
    [
        ("Bend your left knee to a right angle.", "Bend your right knee to a right angle."),
        ("Left hand down. Right hand up.", "Right hand down. Left hand up."),
        ("Keep your right hand right under your shoulder.", "Keep your left hand right under your shoulder."),
        ("Turn to the right over your hips.", "Turn to the left over your hips."),
        ("Lean right over your leg.", "Lean left over your leg."),
        ("That's right, one breath left.", "That's right, one breath left."),
        ("Step your feet the right distance apart, upright.", "Step your feet the right distance apart, upright."),
        ("Use {side} and {other_side}, but keep {this}.", "Use right and left, but keep {this}."),
    ],
)
def test_only_sides_swap(typed, other_side):
    assert fill_sides(with_slots(typed), "right") == other_side


@given(
    st.lists(st.sampled_from(["your", "left", "right", "knee", "angle", "the", "to", "under", "a", "all", ",", "."])),
    st.sampled_from(["left", "right"]),
)
def test_a_sentence_reads_back_as_it_was_typed_and_a_second_save_changes_nothing(words, side):
    typed = " ".join(["Move", *words])
    saved = with_slots(typed, side)
    assert fill_sides(saved, side).lower() == typed.lower()
    assert with_slots(fill_sides(saved, side), side) == saved


def test_a_reworded_cue_keeps_its_arrow():
    before = starter_template("warrior-2")
    check = next(each for each in before.pose.checks if each.name == "trunk-lean")
    [reworded] = apply_edit(
        before, {"checks": [check.model_copy(update={"say": "Bring your torso upright."})]}
    ).pose.checks
    old, new = (correction_arrow(each, before.joints) for each in (check, reworded))
    assert old.joint == new.joint and (old.direction == new.direction).all()
