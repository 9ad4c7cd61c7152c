"""Simulated frames that no network was trained on, as both trackers give them, with the truth."""

import os

import numpy as np

from kiosk.content.assets import catalogue
from kiosk.models.torch_modules import detail_net
from kiosk.training.detail_batches import DetailExamples
from kiosk.training.recipes import fitted
from kiosk.training.resgcn_examples import is_usable_in_colour
from kiosk.training.sample_cache import load_shards, make_shards, shards_folder
from poses.body.details import Details
from poses.body.skeleton import JOINT_COUNT, Skeleton, add_midline

SHARDS = range(10_000, 10_024)


def tracked_samples():
    """Yields (slug, true skeleton, skeleton without depth, skeleton with depth), with the camera on +z."""
    samples = load_shards(sorted(make_shards(shards_folder(), SHARDS, os.cpu_count())))
    wanted = np.isin(samples["slug"], list(catalogue())) & is_usable_in_colour(samples)
    samples = {name: values[wanted] for name, values in samples.items()}
    joints, confidence = fitted(samples)
    examples = DetailExamples.from_outlines(samples), DetailExamples.from_depth(samples, joints, confidence)
    in_colour, in_depth = (list(map(Details, *each.read(detail_net()))) for each in examples)
    truth = add_midline(samples["truth"] @ samples["room_from_view"].transpose(0, 2, 1))
    for row, slug in enumerate(samples["slug"].tolist()):
        colour = _levelled(samples["clues"][row]), samples["colour_confidence"][row], np.zeros(JOINT_COUNT, bool)
        yield (
            slug,
            Skeleton.exact(truth[row], details=samples["details"][row]),
            Skeleton(0, *colour, in_colour[row]),
            Skeleton(0, joints[row], confidence[row], np.ones(JOINT_COUNT, bool), in_depth[row]),
        )


def _levelled(clues):
    """The colour network's joints with the camera's roll taken out, which the grader allows for itself."""
    scale = np.linalg.norm(clues[:, :2] - clues[9:11, :2].mean(axis=0)) / np.linalg.norm(clues[:, 2:4])
    return add_midline(np.column_stack([clues[:, :2], clues[:, 4] * scale]) * [1, -1, -1])
