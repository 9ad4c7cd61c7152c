"""A worse fault never scores higher, and never loses its cue. The faults are the benchmark's, which know no check."""

import os
from itertools import pairwise

import numpy as np
import pytest

from kiosk.content.assets import catalogue
from poses.body.rig import AVERAGE_BODY
from poses.body.skeleton import Skeleton
from tests.benchmarks.faults.postures import CannotPose, faulty_posture
from tests.benchmarks.faults.rows import rows

ROWS = {name: row for name, row in rows().items() if not catalogue()[row.pose].rest}
del ROWS["five-pointed-star/arms-droop"]  # it grows into the easier form, which has that hand on a chair
# A third keeps the tests quick.
TESTED = list(ROWS)[:: 1 if os.environ.get("YOGA_KIOSK_FUZZ") else 3]
# Of the size at which a teacher would see the fault.
SHARES = (0.5, 1.0, 1.5, 2.0, 3.0)
# The rest of the body is posed afresh at each size, which moves the score by about this much.
POSING_POINTS = 1.0
# No neck or knee bends further.
MOST_NECK_DEG, MOST_LOCK_DEG = 85, 25


@pytest.mark.parametrize("name", TESTED)
def test_a_growing_fault_never_scores_higher_or_loses_its_cue(name, graded):
    row, rng, grades = ROWS[name], np.random.default_rng(list(ROWS).index(name)), []
    ease, limb, way = rng.uniform(*row.ease), rng.choice(row.limbs), rng.choice(row.ways)
    for share in SHARES:
        most_deg = MOST_LOCK_DEG if "locked" in name else MOST_NECK_DEG if row.region == "neck" else np.inf
        if abs(row.value_at(share, way)) > most_deg:
            break
        try:
            posture = faulty_posture(row, AVERAGE_BODY, share, ease, limb=limb, way=way)
        except CannotPose:
            break
        grade = graded(row.pose, Skeleton.exact(posture.joints(AVERAGE_BODY), 0, posture.details(AVERAGE_BODY)))
        if grade.score is None:  # it is no longer the pose
            break
        grades.append(grade)
    assert len(grades) >= 2
    for milder, worse in pairwise(grades):
        assert worse.score <= milder.score + POSING_POINTS
        assert not milder.faults or milder.faults[0].check.region in [fault.check.region for fault in worse.faults]
