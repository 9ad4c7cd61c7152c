"""Scores the kiosk on labelled photos, through the same pipeline as `analyze`."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gcn.metrics import Confusion, calibration_error
from gcn.recogniser import classify_photo
from kiosk.capture.sources import open_file
from kiosk.content.assets import catalogue
from kiosk.errors import KioskError
from kiosk.models.loading import resgcn
from kiosk.pipeline import events, observe
from kiosk.training.labelled_files import NEAR_TWINS, LabelledFile
from poses.body.skeleton import Skeleton
from poses.families import FAMILIES, Family
from poses.recognition.naming import Namer
from poses.results import Hold


@dataclass(frozen=True, eq=False)
class Answer:
    """What the kiosk made of one photo. Family and pose are None when nobody was found."""

    truth: LabelledFile
    family: Family | None = None
    pose: str | None = None
    skeleton: Skeleton | None = None
    hold: Hold | None = None


def answer(file: LabelledFile, namer: Namer) -> Answer:
    with contextlib.closing(open_file(file.path)) as source:
        if not source.still:
            raise KioskError(f"{file.path}: `evaluate` takes photos. Use `analyze` for videos and recordings.")
        observation = next(observe(source))
    hold = next((event for event in events([observation], namer) if isinstance(event, Hold)), None)
    return Answer(file, hold.family, hold.pose, observation.skeleton, hold) if hold else Answer(file)


def confusion(answers: Sequence[Answer]) -> Confusion:
    pairs = [
        (FAMILIES.index(each.truth.family), FAMILIES.index(each.family) if each.family else -1)
        for each in answers
        if each.truth.family
    ]
    truth, given = np.array(pairs, dtype=int).reshape(-1, 2).T
    return Confusion.of(truth, given, len(FAMILIES))


def metrics(answers: Sequence[Answer]) -> dict[str, float | None]:
    """The evaluation's metrics, as shares from 0 to 1. A photo in which nobody was found counts as wrong."""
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


def kiosk_metrics(answers: Sequence[Answer]) -> dict[str, float | None]:
    """The metrics that a baseline has no match for: calibration, scores and cues."""
    listed = [each for each in answers if each.truth.pose in catalogue()]
    chances = [
        (classify_photo(resgcn(), each.skeleton).families.max(), each.family is each.truth.family)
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


def _mean(values: Sequence[float]) -> float | None:
    return float(np.mean(values)) if values else None
