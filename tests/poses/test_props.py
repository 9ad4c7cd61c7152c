import numpy as np
import pytest
from pydantic import TypeAdapter

from kiosk.content.assets import stances
from kiosk.simulation.room import prop_meshes
from poses.body.posing import pose_body
from poses.body.props import Prop, PropKind, prop_boxes, resting_heights_m, resting_joints
from poses.body.rig import AVERAGE_BODY, clearances_m
from poses.body.skeleton import Joint, mirror_joints
from poses.body.stance import Stance

PROPPED = [slug for slug, stance in stances().items() if stance.pictured.props]


def pictured(slug):
    shape = stances()[slug].pictured
    return shape.props, pose_body(shape, AVERAGE_BODY)


def corners(props, joints):
    return np.concatenate([box.corners for box in prop_boxes(props, joints)])


@pytest.mark.parametrize("slug", PROPPED)
def test_a_part_rests_on_its_prop_and_the_prop_on_the_floor(slug):
    props, posture = pictured(slug)
    joints = posture.joints(AVERAGE_BODY)
    for part, height_m in resting_heights_m(props).items():
        assert clearances_m(joints, AVERAGE_BODY)[resting_joints(part)] == pytest.approx(height_m, abs=0.015)
    assert corners(props, joints)[:, 1].min() == pytest.approx(0, abs=0.03)


@pytest.mark.parametrize("slug", PROPPED)
def test_props_follow_the_body_to_any_place_heading_and_side(slug):
    props, posture = pictured(slug)
    joints, offset = posture.joints(AVERAGE_BODY), np.array([1.0, -0.7, 2.0])
    here = corners(props, joints)
    turned = corners(props, posture.placed(np.pi / 2, offset).joints(AVERAGE_BODY))
    assert turned == pytest.approx(here[:, ::-1] * [1, 1, -1] + offset, abs=1e-6)
    other_side = corners([prop.mirrored() for prop in props], mirror_joints(joints))
    assert np.sort(other_side * [-1, 1, 1], axis=0) == pytest.approx(np.sort(here, axis=0), abs=1e-6)


def test_a_chair_has_its_back_behind_a_sitter_and_beyond_hands_on_its_seat():
    for slug, joint, way in (("easy-twist", Joint.PELVIS, -1), ("pyramid", Joint.LEFT_WRIST, 1)):
        props, posture = pictured(slug)
        joints = posture.joints(AVERAGE_BODY)
        back = max(prop_boxes(props, joints), key=lambda box: box.centre[1])
        assert way * (back.centre[2] - joints[joint, 2]) > 0.1


def test_the_simulator_builds_the_same_boxes():
    props, posture = pictured("reclined-bound-angle")
    joints = posture.joints(AVERAGE_BODY)
    for mesh, box in zip(prop_meshes(props, joints, np.random.default_rng(0)), prop_boxes(props, joints), strict=True):
        assert mesh.vertices.max(axis=0) == pytest.approx(box.corners.max(axis=0), abs=1e-5)


def test_a_prop_survives_json_and_refuses_an_unknown_part():
    adapter, prop = TypeAdapter(Prop), Prop(PropKind.BLOCK, ("left_palm",), 0.2)
    assert adapter.validate_json(adapter.dump_json(prop)) == prop
    with pytest.raises(ValueError, match="left_paw"):
        adapter.validate_python({"kind": "block", "under": ["left_paw"]})


def test_an_easier_form_may_be_another_pose():
    bow, sphinx = stances()["bow"], stances()["sphinx"]
    assert bow.pictured_as == "sphinx" and bow.pictured.floor == sphinx.pictured.floor
    with pytest.raises(ValueError, match="sphynx"):
        Stance.from_table("bow", {"pictured": "sphynx"}, {})
