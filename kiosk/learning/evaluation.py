"""Scores the kiosk on labelled photos, through the same pipeline as `analyze`, and a k-NN beside it."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.spatial import KDTree

from gcn.blocks import PartAtt
from gcn.compiling import eager
from gcn.graph import PARTS
from gcn.metrics import Confusion, calibration_error
from gcn.recogniser import classify_still, opinion_of_photo
from gcn.streams import Streams
from kiosk import weights
from kiosk.capture.sources import open_file
from kiosk.coach.events import Hold
from kiosk.content import catalogue
from kiosk.errors import KioskError
from kiosk.learning.labelled_files import NEAR_TWINS, LabelledFile
from kiosk.networks import resgcn
from kiosk.pipeline import events, sights
from poses.families import FAMILIES, Family
from poses.naming import Namer
from poses.skeleton import Array, Skeleton, mirror_joints

_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Answer:
    """Family and pose are None when nobody was found."""

    truth: LabelledFile
    family: Family | None = None
    pose: str | None = None
    skeleton: Skeleton | None = None
    hold: Hold | None = None


def answer(file: LabelledFile, namer: Namer) -> Answer:
    with contextlib.closing(open_file(file.path)) as source:
        if not source.still:
            raise KioskError(f"{file.path}: `evaluate` takes photos. Use `analyze` for videos and recordings.")
        sight = next(sights(source))
    hold = next((event for event in events([sight], namer) if isinstance(event, Hold)), None)
    return Answer(file, hold.family, hold.pose, sight.skeleton, hold) if hold else Answer(file)


def nearest_neighbour_answers(
    answers: Sequence[Answer], joints: Array, poses: Sequence[str], families: Sequence[Family | None]
) -> list[Answer]:
    """The open recipe, on the same skeletons: a vote of the five nearest, with place, size and heading removed."""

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


def confusion(answers: Sequence[Answer]) -> Confusion:
    pairs = [
        (FAMILIES.index(each.truth.family), FAMILIES.index(each.family) if each.family else -1)
        for each in answers
        if each.truth.family
    ]
    truth, given = np.array(pairs, dtype=int).reshape(-1, 2).T
    return Confusion.of(truth, given, len(FAMILIES))


def figures(answers: Sequence[Answer]) -> dict[str, float | None]:
    """Shares from 0 to 1. A photo in which nobody was found counts as wrong."""
    six = [each for each in answers if each.truth.family not in (None, Family.OTHER)]
    other = [each for each in answers if each.truth.family is Family.OTHER]
    listed = [each for each in answers if each.truth.pose in catalogue()]
    unlisted = [
        each
        for each in answers
        if each not in other and NEAR_TWINS.get(each.truth.pose, each.truth.pose) not in catalogue()
    ]
    recalls = confusion(six).rates()["sensitivity"]
    return {
        "family accuracy": _mean([each.family is each.truth.family for each in six]),
        "mean recall of the six": _mean(recalls[~np.isnan(recalls)].tolist()),
        "other recognised": _mean([each.family is Family.OTHER for each in other]),
        "pose accuracy": _mean([each.pose == each.truth.pose for each in listed]),
        "other given a pose name": _mean([each.pose is not None for each in other]),
        "unlisted poses given a name": _mean([each.pose is not None for each in unlisted]),
        "no person found": _mean([each.family is None for each in answers]),
    }


def kiosk_figures(answers: Sequence[Answer]) -> dict[str, float | None]:
    """What only the kiosk has: calibrated chances, scores and cues."""
    listed = [each for each in answers if each.truth.pose in catalogue()]
    chances = [
        (opinion_of_photo(resgcn(), each.skeleton).families.max(), each.family is each.truth.family)
        for each in answers
        if each.skeleton and each.truth.family
    ]
    return {
        "calibration error": calibration_error(*np.array(chances).T) if chances else None,
        "catalogue photos corrected": _mean([bool(each.hold and each.hold.cues) for each in listed]),
        "graded poses given a score": _mean(
            [
                bool(each.hold and each.hold.score is not None)
                for each in listed
                if not catalogue()[each.truth.pose].rest
            ]
        ),
    }


def attention_by_family(answers: Sequence[Answer]) -> Array:
    """PartAtt's mean weight on each body part, over its layers and channels. (families, parts); NaN with no photo."""
    found = [each for each in answers if each.skeleton and each.truth.family]
    shares: list[Array] = []
    module = weights.resgcn()
    with contextlib.ExitStack() as hooks:
        for layer in module.modules():
            if isinstance(layer, PartAtt):
                hooks.enter_context(
                    layer.share.register_forward_hook(
                        lambda _layer, _inputs, share: shares.append(share[0].mean(dim=-1).numpy())
                    )
                )
        classify_still(eager(module), np.array([each.skeleton.joints for each in found if each.skeleton]))
    membership = np.array([[each.truth.family is family for each in found] for family in FAMILIES])
    with np.errstate(invalid="ignore"):
        by_photo = np.reshape(shares, (len(found), -1, len(PARTS))).mean(axis=1)
        return membership @ by_photo / membership.sum(axis=1, keepdims=True)


def _mean(values: Sequence[float]) -> float | None:
    return float(np.mean(values)) if values else None
