import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.content.assets import catalogue, stances
from poses.body.geometry import length
from poses.body.posing import pose_body
from poses.body.rig import AVERAGE_BODY, SEGMENT_COUNT, Posture, clearances_m
from poses.body.skeleton import PARENTS, Joint, mirror_joints

LIMB_ENDS = [*range(Joint.LEFT_ELBOW, Joint.LEFT_HIP), *range(Joint.LEFT_KNEE, len(Joint))]


def random_posture(seed):
    rng = np.random.default_rng(seed)
    return Posture(rng.normal(0, 0.7, (SEGMENT_COUNT, 3)), rng.normal(size=3))


@given(st.integers(0, 999))
def test_bones_keep_their_length_in_any_posture(seed):
    bent, other = (random_posture(each).joints(AVERAGE_BODY) for each in (seed, 1000))
    assert length(bent - bent[PARENTS])[LIMB_ENDS] == pytest.approx(length(other - other[PARENTS])[LIMB_ENDS])


@given(st.integers(0, 999))
def test_a_mirrored_posture_gives_the_mirrored_joints(seed):
    posture = random_posture(seed)
    assert posture.mirrored().joints(AVERAGE_BODY) == pytest.approx(mirror_joints(posture.joints(AVERAGE_BODY)))


@pytest.mark.parametrize("ease", [0, 1])
def test_every_stance_rests_on_the_floor(ease):
    for slug, stance in stances().items():
        joints = pose_body(stance.shape(ease), AVERAGE_BODY).joints(AVERAGE_BODY)
        assert abs(clearances_m(joints, AVERAGE_BODY).min()) < 0.015, slug


@pytest.mark.parametrize("slug", [slug for slug, pose in catalogue().items() if pose.checks])
def test_a_fault_has_the_size_asked_for(slug, posed):
    check = catalogue()[slug].checks[0]
    body = posed(slug, check.name, 12)
    assert check.excess_deg(body.joints, body.details.values) == pytest.approx(12, abs=2)


def test_a_misspelt_key_is_refused():
    with pytest.raises(ValueError, match="left_lge"):
        stances()["tree"].full.changed({"left_lge": [0, 0, 0, 0]})
