"""Finds a body that is not being followed yet, whichever way up it is."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from kiosk.tracking.crop import Crop
from kiosk.tracking.landmarker import Landmarker, Landmarks
from poses.body.geometry import length
from poses.body.skeleton import Array

# Empty rooms stay under a quality of 0.2, and 99 in 100 training photos are above 0.38.
PERSON_QUALITY = 0.3
# Above this, searching further seldom does better.
SURE_QUALITY = 0.74
# Below this, the network may have the body upside down or back to front.
UNCERTAIN_QUALITY = 0.58
QUARTER_TURNS = (0, 1, 3, 2)
_DETECTION_SCORE = 0.3
_SECOND_PASS_PRESENCE = 0.1
# The detector needs a face. Without one, the landmark network is shown the whole region with this margin.
_NO_FACE_MARGIN = 1.25
# Two sets of landmarks agree when they are, on average, this share of the crop apart.
_AGREEMENT = 0.04
_SAME_BODY = 0.15
# A candidate of much lower quality than the best is a tree or a shadow, however large.
_RIVAL_SHARE = 0.7


def whole(picture: Array) -> Crop:
    height, width = picture.shape[:2]
    return Crop(width / 2, height / 2, max(width, height))


def search(
    landmarker: Landmarker,
    picture: Array,
    region: Crop,
    turns: Iterable[int] = QUARTER_TURNS,
    enough: float = SURE_QUALITY,
) -> list[Landmarks]:
    """Find the landmarks of everyone in `region`. It stops after the first turn that gives quality `enough`."""
    found: list[Landmarks] = []
    for turn in turns:
        turned = region.turned(turn * np.pi / 2)
        crops = landmarker.detect(picture, turned, _DETECTION_SCORE)
        found += _locate_each(landmarker, picture, crops if turn == 0 else crops[:1])
        if all(landmarks.quality < enough for landmarks in found):
            found += _locate_each(landmarker, picture, [replace(turned, side=turned.side * _NO_FACE_MARGIN)])
        if any(landmarks.quality >= enough for landmarks in found):
            break
    return found


def parts(picture: Array) -> list[Crop]:
    """Overlapping parts of the picture, each half its size, with the middle one first."""
    region = whole(picture)
    return [Crop(x * region.x, y * region.y, region.side / 2) for x, y in itertools.product((1, 0.5, 1.5), repeat=2)]


def search_far(landmarker: Landmarker, picture: Array, regions: Iterable[Crop]) -> list[Landmarks]:
    """Find someone who is too small for the detector, by showing it the picture a part at a time."""
    crops = [crop for region in regions for crop in landmarker.detect(picture, region, _DETECTION_SCORE)[:1]]
    return [each for each in _locate_each(landmarker, picture, crops) if each.quality >= UNCERTAIN_QUALITY]


def most_prominent(candidates: Sequence[Landmarks], picture: Array) -> list[Landmarks]:
    """The candidates that belong to the largest, most central and clearest person."""
    width = picture.shape[1]

    def prominence(landmarks: Landmarks) -> float:
        size = np.hypot(*np.ptp(landmarks.pixels.clip(0, picture.shape[1::-1]), axis=0))
        return size * landmarks.quality**3 * (1 - min(abs(landmarks.next_crop.x / width - 0.5), 0.9))

    clearest = max(landmarks.quality for landmarks in candidates)
    chosen = max((landmarks for landmarks in candidates if landmarks.quality > _RIVAL_SHARE * clearest), key=prominence)
    centre, reach = chosen.pixels.mean(axis=0), _SAME_BODY * chosen.next_crop.side
    return [landmarks for landmarks in candidates if length(landmarks.pixels.mean(axis=0) - centre) <= reach]


def search_photo(landmarker: Landmarker, picture: Array) -> list[Landmarks]:
    """Find every candidate for the landmarks of a photo's subject: at each turn, and in its mirror image."""
    region = whole(picture)
    found = search(landmarker, picture, region, enough=np.inf)
    if all(landmarks.quality < UNCERTAIN_QUALITY for landmarks in found):
        found += search_far(landmarker, picture, parts(picture))
    if not found:
        return []
    found = most_prominent(found, picture)
    clearest = sorted(found, key=lambda landmarks: -landmarks.quality)[:4]
    return found + [landmarker.locate(picture, replace(each.next_crop, flipped=True)) for each in clearest]


def _locate_each(landmarker: Landmarker, picture: Array, crops: Iterable[Crop]) -> list[Landmarks]:
    first_passes = [landmarker.locate(picture, crop) for crop in crops]
    second_passes = [
        landmarker.locate(picture, rough.next_crop) for rough in first_passes if rough.presence >= _SECOND_PASS_PRESENCE
    ]
    return [second for second in second_passes if second.quality >= PERSON_QUALITY]


def consensus(candidates: Sequence[Landmarks]) -> Landmarks:
    """The clearest, best supported candidate, averaged with those that agree with it."""
    pixels = np.array([landmarks.pixels for landmarks in candidates])
    quality = np.array([landmarks.quality for landmarks in candidates])
    side = candidates[int(quality.argmax())].next_crop.side
    support = np.exp(-((length(pixels[:, None] - pixels).mean(axis=-1) / side / _AGREEMENT) ** 2)) * quality**6
    best = int((support.sum(axis=1) ** 0.3 * quality).argmax())
    fields = ("pixels", "shape_m", "visibility", "sharpness")
    merged = {name: np.average([getattr(each, name) for each in candidates], 0, support[best]) for name in fields}
    return replace(candidates[best], **merged)
