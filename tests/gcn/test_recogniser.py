import numpy as np
import pytest

from gcn.recogniser import Recogniser, classify_photo
from kiosk.content.assets import catalogue, stances
from kiosk.content.starters import starter_templates
from kiosk.models.loading import phase_labeller, resgcn
from kiosk.pipeline import make_namer
from kiosk.simulation.attempts import Attempt
from kiosk.simulation.motion import Performance
from poses.authoring.from_takes import make_template
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import Skeleton
from poses.families import FAMILIES, Family, Phase
from poses.template import Pose


def readings(performance):
    recogniser = Recogniser(resgcn(), phase_labeller())
    frames = enumerate(performance.postures(0.5).joints(AVERAGE_BODY))
    return [
        each for number, joints in frames for each in recogniser(Skeleton.exact(joints, number / performance.rate_hz))
    ]


def standing(fps):
    rng = np.random.default_rng(0)
    return Performance(AVERAGE_BODY, fps, rng, Attempt("mountain").posture(AVERAGE_BODY, rng))


@pytest.mark.parametrize("fps", [5, 24, 60])
def test_a_hold_is_found_at_any_frame_rate(fps):
    performance = standing(fps)
    performance.move(Attempt("triangle").posture(AVERAGE_BODY, performance.rng), 2)
    performance.hold(2)
    found = readings(performance)
    assert np.diff([each.time_s for each in found]) == pytest.approx(0.1)
    assert all(each.phase is not Phase.HOLDING for each in found if 0.6 < each.time_s < 1.6)
    assert (found[-1].phase, found[-1].since_s) == (Phase.HOLDING, pytest.approx(2, abs=0.51))


def test_exercise_is_not_a_hold():
    performance = standing(30)
    performance.exercise(4)
    assert max(each.time_s - each.since_s for each in readings(performance) if each.phase is not Phase.HOLDING) > 2


@pytest.fixture(scope="module")
def namer():
    return make_namer(starter_templates())


def match(namer, skeleton):
    return namer.match(skeleton, classify_photo(resgcn(), skeleton))


@pytest.mark.parametrize("slug", catalogue())
def test_every_pose_is_named_on_its_right_side_from_another_heading(slug, posed, namer):
    body = posed(slug, side="right", ease=0.3, looseness_deg=2, turn_deg=130)
    found, pose = match(namer, body), catalogue()[slug]
    assert (found.template.pose.slug, found.side) == (slug, "right" if pose.two_sided else None)
    assert found.chance > 0.8
    assert stances()[slug].family in (None, FAMILIES[classify_photo(resgcn(), body).families.argmax()])


@pytest.mark.parametrize("slug", ["crow", "headstand", "wheel", "shoulderstand"])
def test_a_new_pose_is_unnamed_until_it_has_a_template(slug, posed, namer):
    member = posed(slug, looseness_deg=3, turn_deg=40)
    assert match(namer, member).chance < 0.2
    template = make_template(Pose(slug=slug, name=slug, family=Family.OTHER), [[posed(slug)]])
    found = match(make_namer([*starter_templates(), template]), member)
    assert (found.template, found.chance > 0.8) == (template, True)


@pytest.mark.parametrize("asked", ["tree", "chair", "triangle", "wide-legged-forward-bend"])
def test_standing_idle_is_not_the_pose_that_was_asked_for(posed, asked):
    namer = make_namer(starter_templates(), asked)
    for idle in (posed("mountain"), posed("wide-stance")):
        found = match(namer, idle)
        assert found.chance < 0.5 and not found.is_a_try


@pytest.mark.parametrize(("slug", "fault"), [("plank", "hips-sag"), ("cobra", "arms-jack"), ("table", "back-sags")])
def test_a_bad_try_at_the_pose_that_was_asked_for_is_that_pose(posed, namer, slug, fault):
    assert match(namer.attempting(slug), posed(slug, fault, 15)).is_a_try


@pytest.mark.parametrize("slug", ["on-a-chair", "waiting"])
def test_sitting_on_a_chair_or_waiting_is_no_pose(posed, namer, slug):
    assert match(namer, posed(slug)).chance < 0.5
    assert not match(namer.attempting("chair"), posed(slug)).is_a_try


def test_a_studios_own_pose_is_named_before_a_starter_just_like_it(posed):
    own = make_template(Pose(slug="high-plank", name="High Plank", family=Family.OTHER), [[posed("plank")]])
    found = match(make_namer([*starter_templates(), own]), posed("plank", looseness_deg=3))
    assert (found.template, found.chance > 0.8) == (own, True)
