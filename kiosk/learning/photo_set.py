"""A folder of labelled photos, listed in its `index.csv`, and their tracked skeletons."""

import csv
import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kiosk.capture.photo import read_photo
from kiosk.errors import KioskError
from kiosk.locations import cache_folder
from kiosk.tracking.blazepose import BlazePose
from kiosk.tracking.colour_only import lift
from kiosk.tracking.search import consensus, study
from poses.families import Family
from poses.skeleton import JOINT_COUNT, Array

# Raise this when the tracker changes, so that cached skeletons are made again.
_CACHE_VERSION = 1

# Other names for a stance, and poses so like one that a skeleton cannot tell them apart.
NEAR_TWINS = {
    "cat": "table",
    "cow": "table",
    "fire-log": "easy",
    "forearm-stand": "headstand",
    "half-boat": "boat",
    "half-forward-bend": "standing-forward-bend",
    "handstand": "headstand",
    "high-lunge": "warrior-1",
    "lotus": "easy",
    "marichi-twist": "half-lord-of-the-fishes",
    "raised-legs": "legs-up-the-wall",
}


@dataclass(frozen=True)
class LabelledPhoto:
    path: Path
    pose: str
    family: Family | None  # None when the pose fits no family cleanly


def list_photos(folder: Path) -> list[LabelledPhoto]:
    """The photos under `folder`. The index lies in it or beside it, and has the columns file, pose and family."""
    folder = folder.resolve()
    index = next((path for path in (folder / "index.csv", folder.parent / "index.csv") if path.is_file()), None)
    if index is None:
        raise KioskError(f"{folder}: there is no index.csv in or beside it. It needs the columns file, pose and family.")
    with index.open(encoding="utf-8-sig", newline="") as file:
        try:
            photos = [
                LabelledPhoto(index.parent / row["file"], row["pose"], Family(row["family"]) if row["family"] else None)
                for row in csv.DictReader(file)
            ]
        except KeyError as error:
            raise KioskError(f"{index}: the column {error} is missing from its first line.") from error
        except ValueError as error:
            raise KioskError(f"{index}: {error}. The families are {', '.join(Family)}.") from error
    photos = [photo for photo in photos if photo.path.is_relative_to(folder)]
    if not photos:
        raise KioskError(f"{index}: it lists no photo under {folder}.")
    return photos


def readings(networks: BlazePose, path: Path) -> Array:
    """The tracker's skeleton, then each single sighting's, with its own errors. (n, joints, 3); empty for nobody."""
    picture = read_photo(path)
    cached = cache_folder() / f"photos-{_CACHE_VERSION}" / f"{hashlib.sha256(picture.tobytes()).hexdigest()}.npy"
    if cached.is_file():
        return np.load(cached)
    sightings = study(networks, picture)
    sightings = [consensus(sightings), *sightings] if sightings else []
    best = max((sighting.quality for sighting in sightings), default=0)
    kept = sightings[:1] + [sighting for sighting in sightings[1:] if sighting.quality > 0.85 * best]
    joints = np.array([lift(sighting, 0).joints for sighting in kept], dtype=np.float32).reshape(-1, JOINT_COUNT, 3)
    cached.parent.mkdir(parents=True, exist_ok=True)
    partial = cached.with_suffix(".partial.npy")
    np.save(partial, joints)
    partial.replace(cached)
    return joints
