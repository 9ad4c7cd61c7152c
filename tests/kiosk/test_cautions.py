"""What a member with each caution is led into, judged by the body that they are shown."""

import functools
from itertools import combinations

import pytest

from kiosk.content.assets import catalogue, stances
from poses.body.geometry import UP, across, length, toward_deg
from poses.body.measures import MEASURES
from poses.body.posing import pose_body
from poses.body.props import PropKind
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import Joint
from poses.cautions import Caution
from poses.classes.planning import needs_easier_form, suitable_pose

SIDES = ("left", "right")


@functools.cache
def joints_in(shape):
    return pose_body(shape, AVERAGE_BODY).joints(AVERAGE_BODY)


def led_into(slug, *cautions):
    """The slug and the shape that a member at the top level gets."""
    pose = suitable_pose(slug, catalogue(), cautions, 3)
    stance = stances()[pose.slug]
    return pose.slug, stance.pictured if needs_easier_form(pose, cautions) else stance.full


def is_on_the_floor(shape):
    return not all(part.endswith(("sole", "toe")) for part in shape.floor)


def has_head_below_heart(shape):
    joints = joints_in(shape)
    heart, ears = joints[[Joint.MID_SPINE, Joint.NECK], 1].mean(), joints[[Joint.LEFT_EAR, Joint.RIGHT_EAR], 1].mean()
    return ears < heart - 0.05


def bends_a_knee_fully(shape):
    """Past the bend of lying with the feet flat, or bent sideways as in a cross-legged seat, with no prop under it."""
    propped = any("left_knee" in prop.under for prop in shape.props)
    return not propped and max(MEASURES["knee-bend"](joints_in(shape), side) for side in SIDES) > 125


def lies_on_back_or_front(shape):
    joints = joints_in(shape)
    trunk = joints[Joint.NECK] - joints[Joint.PELVIS]
    return ("pelvis" in shape.floor and toward_deg(trunk, UP) < 20) or {"left_shoulder", "head"} <= set(shape.floor)


def leans_on_a_wrist(shape):
    return any(f"{side}_palm" in shape.floor and f"{side}_elbow" not in shape.floor for side in SIDES)


def is_unsteady(shape):
    """Upright in a wide or split stance, or on one leg, with no chair."""
    joints, soles = joints_in(shape), sum(part.endswith("sole") for part in shape.floor)
    is_wide = length(across(joints[Joint.LEFT_ANKLE] - joints[Joint.RIGHT_ANKLE], UP)) > 0.35
    is_upright = soles and joints[Joint.PELVIS, 1] > 0.3 and joints[Joint.NECK, 1] > 0.3
    has_chair = any(prop.kind in (PropKind.CHAIR, PropKind.CHAIR_BACK) for prop in shape.props)
    return is_upright and (is_wide or soles == 1) and not has_chair


def folds_a_hip_fully(shape):
    return max(MEASURES["hip-fold"](joints_in(shape), side) for side in SIDES) > 125


def works_the_abdomen(shape):
    """Holding a plank or a boat, or lying on the front."""
    joints = joints_in(shape)
    is_prone = "pelvis" in shape.floor and joints[Joint.NECK, 2] > 0 > joints[Joint.LEFT_KNEE, 2]
    is_plank = leans_on_a_wrist(shape) and MEASURES["hip-fold"](joints) < 30
    return is_prone or is_plank or shape.floor == ("pelvis",)


def sits_on_the_feet(shape):
    return "left_ankle" in shape.floor and "left_knee" in shape.floor and bends_a_knee_fully(shape)


@pytest.mark.parametrize(
    ("caution", "harms"),
    [
        (Caution.NECK, has_head_below_heart),
        (Caution.GLAUCOMA, has_head_below_heart),
        (Caution.BLOOD_PRESSURE, has_head_below_heart),
        (Caution.PREGNANCY, has_head_below_heart),
        (Caution.PREGNANCY, lies_on_back_or_front),
        (Caution.PREGNANCY, works_the_abdomen),
        (Caution.SURGERY_OR_BIRTH, works_the_abdomen),
        (Caution.KNEE, bends_a_knee_fully),
        (Caution.HIP, folds_a_hip_fully),
        (Caution.ANKLE, sits_on_the_feet),
        (Caution.WRIST, leans_on_a_wrist),
        (Caution.BALANCE, is_unsteady),
        (Caution.NO_FLOOR, is_on_the_floor),
    ],
)
def test_no_pose_or_substitute_does_what_a_caution_guards_against(caution, harms):
    assert any(harms(stances()[slug].full) for slug in catalogue())
    for others in ((), *combinations(Caution, 1)):
        offered = dict(led_into(slug, caution, *others) for slug in catalogue())
        assert [slug for slug, shape in offered.items() if harms(shape)] == [], others


def test_every_chain_of_substitutes_gets_no_harder_and_ends_in_mountain():
    for pose in catalogue().values():
        chain = [pose]
        while chain[-1].instead and len(chain) <= len(catalogue()):
            chain.append(catalogue()[chain[-1].instead])
        levels = [each.level for each in chain]
        assert chain[-1].slug == "mountain" and levels == sorted(levels, reverse=True), pose.slug
        assert set(pose.skip).isdisjoint(pose.care), pose.slug


@pytest.mark.parametrize("caution", sorted(set(Caution) - {Caution.NO_FLOOR}))
def test_a_substitute_keeps_a_member_standing_or_on_the_floor(caution):
    for slug in catalogue():
        instead, _ = led_into(slug, caution)
        assert is_on_the_floor(stances()[instead].full) == is_on_the_floor(stances()[slug].full), slug


def test_a_sore_knee_swaps_childs_pose_for_another_rest():
    assert led_into("childs", Caution.KNEE)[0] == "constructive-rest"
    assert all(led_into(slug, Caution.KNEE)[0] != "easy" for slug in catalogue())
