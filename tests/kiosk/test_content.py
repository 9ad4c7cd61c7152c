import re
from collections import Counter

from kiosk.content import catalogue
from kiosk.starters import starter_template
from poses.families import Family

NEVER = (
    r"deep|further|push|touch the floor|match the|lock|straighten|heels down|press|square|tuck|drop your head|screen"
    r"|lift higher|breath|weight|safe|perfect|wrong|pivot|pain"
)


def test_forty_poses_cover_the_six_families():
    families = Counter(pose.family for pose in catalogue().values())
    assert (families.total(), set(families)) == (40, set(Family) - {Family.OTHER})


def test_every_cue_is_short_and_says_nothing_forbidden():
    sentences = {check.say for pose in catalogue().values() for check in pose.checks if check.say}
    assert len(sentences) > 50
    assert [each for each in sentences if len(each.split()) > 10 or re.search(NEVER, each.lower())] == []


def test_every_starter_has_each_target_inside_its_range():
    for slug, pose in catalogue().items():
        targets = starter_template(slug).targets_deg
        assert all(check.sign * (targets[check.key] - check.limit_deg) < 0 for check in pose.checks), slug
