"""Tracks labelled files for training, and caches their skeletons outside the project."""

import contextlib
import hashlib
from pathlib import Path

import numpy as np

from kiosk.capture.frame import Source
from kiosk.capture.sources import open_file
from kiosk.locations import BODY_FIT, PHASES, cache_folder, weights_file
from kiosk.models.loading import landmarker
from kiosk.system.atomic_write import atomic_write
from kiosk.system.digest import digest_of
from kiosk.takes.from_source import held_skeletons
from kiosk.tracking.colour_follower import skeleton_from_colour
from kiosk.tracking.search import consensus, search_photo
from poses.body.skeleton import JOINT_COUNT, Array, Skeleton

_MADE_BY = "kiosk/capture", "kiosk/tracking", "kiosk/models", "kiosk/takes", "gcn", "poses/body", __file__
_CLEAR_SHARE = 0.85


def skeletons_of(path: Path) -> Array:
    """A file's skeletons: the best first, then others with errors of their own.

    (n, joints, 3); empty when nobody holds a pose.
    """
    with contextlib.closing(open_file(path)) as source:
        with path.open("rb") as file:
            cached = (
                cache_folder()
                / f"skeletons-{digest_of(*_MADE_BY, weights_file(BODY_FIT), weights_file(PHASES))}"
                / f"{hashlib.file_digest(file, 'sha256').hexdigest()}.npy"
            )
        if cached.is_file():
            return np.load(cached)
        skeletons = _of_photo(source) if source.still else _of_recording(source)
    joints = np.array([skeleton.joints for skeleton in skeletons], dtype=np.float32).reshape(-1, JOINT_COUNT, 3)
    with atomic_write(cached) as cache:
        np.save(cache, joints)
    return joints


def _of_photo(source: Source) -> list[Skeleton]:
    picture = next(iter(source)).colour
    assert picture is not None
    candidates = search_photo(landmarker(), picture)
    if not candidates:
        return []
    clear = _CLEAR_SHARE * max(landmarks.quality for landmarks in candidates)
    return [
        skeleton_from_colour(landmarks, 0)
        for landmarks in [consensus(candidates), *(each for each in candidates if each.quality > clear)]
    ]


def _of_recording(source: Source) -> list[Skeleton]:
    take = max(held_skeletons(source), key=len, default=[])
    return [Skeleton.mean(take), *take] if take else []
