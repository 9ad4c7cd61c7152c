import pytest

from kiosk.content.assets import stances
from poses.authoring.from_takes import make_template
from poses.authoring.posing_within_limits import pose_within_limits
from poses.authoring.suggestions import guessed_cautions
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import Skeleton
from poses.families import Family
from poses.template import Pose

INVERTED = "neck glaucoma blood-pressure pregnancy"


@pytest.mark.parametrize(
    ("slug", "cautions"),
    [
        ("headstand", f"{INVERTED} balance no-floor"),
        ("shoulderstand", f"{INVERTED} balance no-floor"),
        ("plough", f"{INVERTED} no-floor"),
        ("crow", f"{INVERTED} balance wrist no-floor"),
        ("wheel", f"{INVERTED} wrist no-floor"),
        ("downward-dog", f"{INVERTED} wrist no-floor"),
        ("standing-forward-bend", f"{INVERTED} wrist no-floor"),
        ("tree", "balance ankle"),
        ("warrior-3", "balance ankle"),
        ("plank", "wrist no-floor"),
        ("kneeling", "knee no-floor"),
        ("hero", "knee no-floor"),
        ("staff", "no-floor"),
        ("corpse", "no-floor"),
        ("warrior-2", ""),
    ],
)
def test_a_pose_that_is_like_no_other_gets_the_cautions_of_its_shape(slug, cautions):
    joints = pose_within_limits(stances()[slug].shape(), AVERAGE_BODY, ()).joints(AVERAGE_BODY)
    template = make_template(Pose(slug="new", name="New", family=Family.OTHER), [[Skeleton.exact(joints)]])
    assert set(guessed_cautions(template, [])) == set(cautions.split())
