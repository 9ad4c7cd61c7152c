"""What the ResGCN learns from: real people's skeletons, and simulated ones as each tracker gives them."""

from collections.abc import Mapping, Sequence

import numpy as np

from gcn.batches import Examples
from kiosk.content.assets import catalogue, stances
from kiosk.content.starters import starter_template
from poses.body.skeleton import Array, add_midline, mirror_joints
from poses.families import Family
from poses.recognition.similarity import difference_deg

# Each source's share of every batch.
_REAL_SHARE = 0.3  # real people
_COLOUR_SHARE = 0.47  # simulated, and tracked in colour alone
_DEPTH_SHARE = 0.13  # simulated, and tracked with depth
_EXACT_SHARE = 0.1  # simulated, with the true joints
# Below this the colour network has mostly lost the body, and its skeleton teaches nothing.
_USABLE_QUALITY = 0.5
# Each real file gives this many examples.
_FROM_EACH_FILE = 8
# This many of a file's examples are its best skeleton. The rest are drawn at random from all of its skeletons.
_BEST_COPIES = 3
_COMPARED_A_POSE = 40
_MUCH_NEARER_DEG = 5.0

Labelled = tuple[Array, str, Family | None]  # a file's skeletons, its pose and its family


def is_usable_in_colour(samples: Mapping[str, Array]) -> Array:
    is_first = samples["damage"] == ""  # a frame's two samples have the same colour
    return _is_posed(samples) & (samples["quality"] > _USABLE_QUALITY) & is_first


def _is_posed(samples: Mapping[str, Array]) -> Array:
    """Which samples show their pose. An easier form that is another position, as on a chair, does not."""
    elsewhere = [slug for slug in catalogue() if starter_template(slug).is_easier_elsewhere]
    return (
        (samples["slug"] != "") & samples["present"] & ~(samples["is_pictured"] & np.isin(samples["slug"], elsewhere))
    )


def simulated_examples(samples: Mapping[str, Array], fitted: Array) -> list[Examples]:
    """The samples as examples from colour, from depth and exact. `fitted` are the body fit's joints for each."""
    posed = _is_posed(samples)

    def examples(joints: Array, rows: Array, share: float, level: bool) -> Examples:
        slugs = samples["slug"][rows].tolist()
        return Examples(joints[rows], slugs, [stances()[slug].family for slug in slugs], share, level)

    to_room = samples["room_from_view"].transpose(0, 2, 1)
    return [
        examples(samples["colour_joints"], is_usable_in_colour(samples), _COLOUR_SHARE, level=False),
        examples(fitted, posed, _DEPTH_SHARE, level=True),
        examples(add_midline(samples["truth"] @ to_room), posed, _EXACT_SHARE, level=True),
    ]


def real_examples(files: Sequence[Labelled], rng: np.random.Generator) -> Examples:
    rows = [
        (joints[index], pose, family)
        for joints, pose, family in files
        for index in [0] * _BEST_COPIES + rng.integers(len(joints), size=_FROM_EACH_FILE - _BEST_COPIES).tolist()
    ]
    joints, poses, families = zip(*rows, strict=True)
    return Examples(np.array(joints), poses, families, _REAL_SHARE, level=False)


def without_mislabelled(files: Sequence[Labelled], simulated: Examples) -> list[Labelled]:
    """Drop files whose label looks wrong, as web labels can be: a reclined bound angle filed as the seated one, say.

    A file is dropped when its pose is one that is simulated, yet it is much more like simulated bodies of another
    family than like any in that pose. Twists are spared, because a single view often hides the turn.
    """
    slugs = np.array(simulated.poses)
    rows = np.concatenate([np.flatnonzero(slugs == slug)[:_COMPARED_A_POSE] for slug in np.unique(slugs)])
    pool, slugs = np.stack([simulated.joints[rows], mirror_joints(simulated.joints[rows])]), slugs[rows]
    families = np.array([str(simulated.families[row]) for row in rows])

    def seems_mislabelled(joints: Array, pose: str, family: Family | None) -> bool:
        if family in (None, Family.TWISTING) or (slugs == pose).sum() < _COMPARED_A_POSE:
            return False
        apart_deg = difference_deg(joints[0], pool).min(axis=0)
        return apart_deg[slugs == pose].min() > apart_deg[families != family].min(initial=180) + _MUCH_NEARER_DEG

    return [file for file in files if not seems_mislabelled(*file)]
