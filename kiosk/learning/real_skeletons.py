"""Tracks labelled files for training, and caches their skeletons outside the project."""

import contextlib
import hashlib
from pathlib import Path

import numpy as np

from kiosk.capture.frame import Source
from kiosk.capture.sources import open_file
from kiosk.locations import cache_folder
from kiosk.networks import blazepose
from kiosk.takes import held_skeletons
from kiosk.tracking.colour_only import lift
from kiosk.tracking.search import consensus, study
from kiosk.whole_file import written_whole
from poses.skeleton import JOINT_COUNT, Array, Skeleton

# Raise this when the tracker changes, so that cached skeletons are made again.
_CACHE_VERSION = 3
_CLEAR_SHARE = 0.85


def skeletons_of(path: Path) -> Array:
    """The best skeleton first, then others with errors of their own. (n, joints, 3); empty when nobody holds a pose."""
    with contextlib.closing(open_file(path)) as source:
        with path.open("rb") as file:
            cached = (
                cache_folder()
                / f"skeletons-{_CACHE_VERSION}"
                / f"{hashlib.file_digest(file, 'sha256').hexdigest()}.npy"
            )
        if cached.is_file():
            return np.load(cached)
        skeletons = _of_photo(source) if source.still else _of_recording(source)
    joints = np.array([skeleton.joints for skeleton in skeletons], dtype=np.float32).reshape(-1, JOINT_COUNT, 3)
    with written_whole(cached) as cache:
        np.save(cache, joints)
    return joints


def _of_photo(source: Source) -> list[Skeleton]:
    picture = next(iter(source)).colour
    assert picture is not None
    sightings = study(blazepose(), picture)
    if not sightings:
        return []
    clear = _CLEAR_SHARE * max(sighting.quality for sighting in sightings)
    return [
        lift(sighting, 0) for sighting in [consensus(sightings), *(each for each in sightings if each.quality > clear)]
    ]


def _of_recording(source: Source) -> list[Skeleton]:
    take = max(held_skeletons(source), key=len, default=[])
    return [Skeleton.mean(take), *take] if take else []
