import pytest

from kiosk.content.assets import catalogue
from poses.authoring.wording_rules import wording_violations


@pytest.mark.parametrize(
    ("slug", "sentence"),
    [
        ("chair", "Sink DEEPER."),
        ("chair", "Bounce a little."),
        ("chair", "Sink as low as you can."),
        ("pyramid", "Touch the floor."),
        ("tree", "Match the teacher."),
        ("tree", "Lock your knee."),
        ("pyramid", "Straighten your legs."),
        ("downward-dog", "Heels down."),
        ("bound-angle", "Press your knees down."),
        ("easy-twist", "Pull yourself round."),
        ("warrior-2", "Square your hips."),
        ("mountain", "Tuck your tailbone."),
        ("camel", "Drop your head back."),
        ("bridge", "Look at the screen."),
        ("cobra", "Straighten your arms."),
        ("bow", "Lift higher."),
        ("boat", "Hold  your breath."),
        ("boat", "A little pain is normal."),
        ("staff", "Your weight is too far back."),
        ("tree", "Perfect!"),
        ("childs", "This cures headaches."),
        ("mountain", "Draw in your belly."),
        ("warrior-1", "Pivot on your back foot."),
        ("tree", "Rest your foot on your knee."),
        ("tree", "One two three four five six seven eight nine ten eleven."),
    ],
)
def test_each_rule_catches_its_wording(slug, sentence):
    assert wording_violations(catalogue()[slug].model_copy(update={"easier": sentence}))


def test_a_rule_for_back_bends_leaves_other_poses_alone():
    assert wording_violations(catalogue()["warrior-2"].model_copy(update={"easier": "Straighten your arms."})) == []


@pytest.mark.parametrize(
    "sentence",
    ["Stop if you feel any pain.", "Lower your right knee to the floor.", "Breathe deeply.", "Round your back."],
)
def test_ordinary_teaching_passes(sentence):
    assert wording_violations(catalogue()["warrior-1"].model_copy(update={"enter": sentence})) == []
