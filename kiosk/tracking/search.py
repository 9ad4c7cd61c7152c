"""Finds a body that is not being followed yet, whichever way up it is."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from kiosk.tracking.blazepose import BlazePose, Sighting
from kiosk.tracking.crop import Crop
from poses.geometry import length
from poses.skeleton import Array

# Empty rooms stay under a quality of 0.2, and 99 in 100 training photos are above 0.38.
PERSON_QUALITY = 0.3
# Above this, another look seldom does better.
SURE_QUALITY = 0.74
# Below this, the network may have the body upside down or back to front.
DOUBTFUL_QUALITY = 0.58
QUARTER_TURNS = (0, 1, 3, 2)
_DETECTION_SCORE = 0.3
_WORTH_A_SECOND_LOOK = 0.1
# The detector needs a face. Without one, the landmark network is shown the whole region with this margin.
_BLIND_MARGIN = 1.25
# Two sightings agree when their landmarks are, on average, this share of the crop apart.
_AGREEMENT = 0.04
_SAME_BODY = 0.15
# A sighting much less clear than the best is a tree or a shadow, however large.
_RIVAL_SHARE = 0.7


def whole(picture: Array) -> Crop:
    height, width = picture.shape[:2]
    return Crop(width / 2, height / 2, max(width, height))


def search(
    networks: BlazePose,
    picture: Array,
    region: Crop,
    turns: Iterable[int] = QUARTER_TURNS,
    enough: float = SURE_QUALITY,
) -> list[Sighting]:
    """Every sighting of a person in `region`. It stops after the first turn that gives one of quality `enough`."""
    found: list[Sighting] = []
    for turn in turns:
        turned = region.turned(turn * np.pi / 2)
        crops = networks.detect(picture, turned, _DETECTION_SCORE)
        found += _sightings(networks, picture, crops if turn == 0 else crops[:1])
        if all(sighting.quality < enough for sighting in found):
            found += _sightings(networks, picture, [replace(turned, side=turned.side * _BLIND_MARGIN)])
        if any(sighting.quality >= enough for sighting in found):
            break
    return found


def most_prominent(sightings: Sequence[Sighting], picture: Array) -> list[Sighting]:
    """The sightings of whoever is large, central and clear."""
    width = picture.shape[1]

    def prominence(sighting: Sighting) -> float:
        size = np.hypot(*np.ptp(sighting.pixels.clip(0, picture.shape[1::-1]), axis=0))
        return size * sighting.quality**3 * (1 - min(abs(sighting.next_crop.x / width - 0.5), 0.9))

    clearest = max(sighting.quality for sighting in sightings)
    chosen = max((sighting for sighting in sightings if sighting.quality > _RIVAL_SHARE * clearest), key=prominence)
    centre, reach = chosen.pixels.mean(axis=0), _SAME_BODY * chosen.next_crop.side
    return [sighting for sighting in sightings if length(sighting.pixels.mean(axis=0) - centre) <= reach]


def study(networks: BlazePose, picture: Array) -> list[Sighting]:
    """Every reading of a photo's subject: at each turn, and in its mirror image."""
    region = whole(picture)
    found = search(networks, picture, region, enough=np.inf)
    if all(sighting.quality < DOUBTFUL_QUALITY for sighting in found):
        # Someone far away is too small for the detector, so it is shown the picture a part at a time.
        for x, y in itertools.product((0.5, 1, 1.5), repeat=2):
            part = Crop(x * region.x, y * region.y, region.side / 2)
            crops = networks.detect(picture, part, _DETECTION_SCORE)[:1]
            found += [each for each in _sightings(networks, picture, crops) if each.quality >= DOUBTFUL_QUALITY]
    if not found:
        return []
    found = most_prominent(found, picture)
    clearest = sorted(found, key=lambda sighting: -sighting.quality)[:4]
    return found + [networks.locate(picture, replace(each.next_crop, flipped=True)) for each in clearest]


def _sightings(networks: BlazePose, picture: Array, crops: Iterable[Crop]) -> list[Sighting]:
    glances = [networks.locate(picture, crop) for crop in crops]
    looks = [
        networks.locate(picture, glance.next_crop) for glance in glances if glance.presence >= _WORTH_A_SECOND_LOOK
    ]
    return [look for look in looks if look.quality >= PERSON_QUALITY]


def consensus(sightings: Sequence[Sighting]) -> Sighting:
    """The clearest, best supported sighting, averaged with those that agree with it."""
    pixels = np.array([sighting.pixels for sighting in sightings])
    quality = np.array([sighting.quality for sighting in sightings])
    side = sightings[int(quality.argmax())].next_crop.side
    support = np.exp(-((length(pixels[:, None] - pixels).mean(axis=-1) / side / _AGREEMENT) ** 2)) * quality**6
    best = int((support.sum(axis=1) ** 0.3 * quality).argmax())
    fields = ("pixels", "shape_m", "visibility", "sharpness")
    merged = {name: np.average([getattr(each, name) for each in sightings], 0, support[best]) for name in fields}
    return replace(sightings[best], **merged)
