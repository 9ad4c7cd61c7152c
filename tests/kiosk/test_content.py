from collections import Counter
from itertools import combinations

import pytest

from kiosk.coach.what_to_say import instructions
from kiosk.content.assets import catalogue, flows, grading_rules, stances
from kiosk.content.starters import starter_template
from poses.authoring.editing import require_sound
from poses.authoring.wording_rules import wording_violations
from poses.body.skeleton import Skeleton
from poses.cautions import Caution
from poses.classes.flows import minutes
from poses.classes.planning import plan, suitable_pose
from poses.families import Family

SIX = set(Family) - {Family.OTHER}
CAUTION_SETS = [set(each) for size in (0, 1, 2, 3, len(Caution)) for each in combinations(Caution, size)]


def test_sixty_seven_complete_poses_cover_every_family():
    families = Counter(pose.family for pose in catalogue().values())
    assert (families.total(), set(families)) == (67, set(Family))
    for slug, pose in catalogue().items():
        assert pose.enter and pose.leave and pose.easier and bool(pose.checks) != pose.rest and pose.care + pose.skip, (
            slug
        )
        assert pose.instead in catalogue() or slug == "mountain"
        assert {probe.measure for probe in pose.probes} <= grading_rules(slug).scales.keys()
        assert starter_template(slug).targets_deg.keys() == {probe.key for probe in pose.probes}
        require_sound(starter_template(slug))


@pytest.mark.parametrize("slug", [slug for slug, pose in catalogue().items() if not pose.rest])
def test_every_fault_on_either_side_draws_its_own_cue_and_no_forbidden_word(slug, posed, graded):
    pose = catalogue()[slug]
    for check in (check for check in pose.checks if check.limb == "left" or check.mirrored() not in pose.checks):
        body = posed(slug, check, 10)
        for side, skeleton, own in (("left", body, check), ("right", body.mirrored(), check.mirrored())):
            said = [each.check for each in graded(slug, skeleton, side).findings if each.is_fault]
            assert (own.kind, own.say) in [(each.kind, each.say) for each in said], (check.name, side)
            assert wording_violations(pose.model_copy(update={"checks": said})) == []


def test_no_flow_offers_a_pose_that_the_cautions_or_the_level_rule_out():
    sentences = set()
    for flow in flows().values():
        for cautions in CAUTION_SETS:
            for level in (1, 2, 3):
                steps = plan(flow, catalogue(), cautions, level)
                assert steps, (flow.slug, cautions)
                for step in steps:
                    assert not cautions & set(step.pose.skip) and step.pose.level <= level
                    assert step.easier == bool(cautions & set(step.pose.care))
                    sentences |= {(step.pose.slug, sentence) for sentence in step.way_in}
    assert [
        each
        for slug, text in sentences
        for each in wording_violations(catalogue()[slug].model_copy(update={"enter": text}))
    ] == []


def test_a_substitute_is_checked_too():
    assert suitable_pose("camel", catalogue(), [], 3).slug == "camel"
    assert suitable_pose("camel", catalogue(), [Caution.KNEE], 3).slug == "bridge"
    assert suitable_pose("camel", catalogue(), [Caution.NECK], 3).slug == "constructive-rest"
    assert suitable_pose("camel", catalogue(), [Caution.NO_FLOOR], 3).slug == "mountain"


def test_the_words_agree_with_the_stance():
    for slug, pose in catalogue().items():
        stance = stances()[slug]
        assert pose.faces == {0: "front", 45: "diagonal", 90: "side"}[abs(stance.camera_deg)], slug
        assert ("{side}" in pose.enter or "{other_side}" in pose.enter) == pose.two_sided, slug
        assert wording_violations(pose) == []
        kinds = {prop.kind.removesuffix("-back").removeprefix("raised-") for prop in stance.pictured.props}
        named = {kind for kind in ("chair", "block", "bolster", "blanket", "wall") if kind in pose.enter_easier}
        assert kinds <= named and bool(kinds) == bool(named), slug


def test_the_flows_last_six_to_fifteen_minutes_and_do_both_sides():
    plans = {slug: plan(flow, catalogue(), level=3) for slug, flow in flows().items()}
    assert len(plans) >= 6 and all(6 <= minutes(steps) <= 15 for steps in plans.values())
    assert {step.pose.family for step in plan(flows()["all-families"], catalogue(), level=1)} == SIX
    assert plan(flows()["standing"], catalogue(), [Caution.NO_FLOOR]) == plans["standing"]
    left, right = (step for step in plans["standing"] if step.pose.slug == "warrior-2")
    assert "left knee" in instructions(left)[0].text and "right knee" in instructions(right)[0].text


def test_every_easier_form_has_its_own_way_in_and_a_figure_that_passes_its_checks(graded):
    for slug, pose in catalogue().items():
        template = starter_template(slug)
        assert pose.enter_easier, slug
        for joints in template.figures("left", easier=True):
            assert graded(slug, Skeleton.exact(joints), easier=True).faults == [], slug


def test_a_substitute_does_not_cost_a_flow_its_closing_rest():
    assert plan(flows()["gentle"], catalogue(), [Caution.PREGNANCY])[-1].hold_s == 90
