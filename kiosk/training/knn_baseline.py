"""A k-nearest-neighbour classifier on the kiosk's own skeletons, to compare the ResGCN with."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from scipy.spatial import KDTree

from gcn.streams import Streams
from kiosk.content.assets import catalogue
from kiosk.training.evaluation import Answer
from poses.body.skeleton import Array, mirror_joints
from poses.families import Family

_NEIGHBOURS = 5


def nearest_neighbour_answers(
    answers: Sequence[Answer], joints: Array, poses: Sequence[str], families: Sequence[Family | None]
) -> list[Answer]:
    """Classify the same skeletons by a vote of the five nearest, with place, size and heading removed."""

    def features(bodies: Array) -> Array:
        return (
            Streams()(torch.tensor(bodies, dtype=torch.float32)[:, None].expand(-1, 3, -1, -1))[0, :, :3, 0]
            .flatten(1)
            .numpy()
        )

    tree = KDTree(features(np.concatenate([joints, mirror_joints(joints)])))

    def vote(each: Answer) -> Answer:
        if each.skeleton is None:
            return each
        nearest = tree.query(features(each.skeleton.joints[None])[0], min(10 * _NEIGHBOURS, tree.n))[1] % len(joints)
        votes = [families[row] for row in nearest if families[row]][:_NEIGHBOURS] or [Family.OTHER]
        pose = Counter(poses[row] for row in nearest[:_NEIGHBOURS]).most_common(1)[0][0]
        return Answer(each.truth, Counter(votes).most_common(1)[0][0], pose if pose in catalogue() else None)

    return [vote(each) for each in answers]
