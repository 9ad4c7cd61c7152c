"""Simulated frames that no network was trained on, as both trackers give them, with the truth."""

import os

import numpy as np
import torch

from kiosk.content.assets import catalogue
from kiosk.models.torch_modules import body_fit
from kiosk.tracking.colour_follower import confidence_in_colour
from kiosk.tracking.depth_follower import skeleton_from_fit
from kiosk.training.body_fit_batches import BodyFitBatches
from kiosk.training.sample_cache import load_shards, make_shards, shards_folder
from poses.body.skeleton import Skeleton, add_midline

# One half measures the checks' errors, and the other is for sweeping the grader.
MEASURING, SWEEPING = range(10_000, 10_024), range(10_024, 10_036)


def tracked_samples(shards):
    """Yields (slug, true joints, skeleton without depth, skeleton with depth), turned so that the camera is on +z."""
    samples = load_shards(sorted(make_shards(shards_folder(), shards, os.cpu_count())))
    wanted = np.isin(samples["slug"], list(catalogue())) & samples["present"] & (samples["damage"] == "")
    samples = {name: values[wanted] for name, values in samples.items()}
    fit = BodyFitBatches(samples, torch.device("cpu")).fit_all(body_fit())
    for row, (slug, clues, turn) in enumerate(
        zip(samples["slug"], samples["clues"], samples["room_from_view"], strict=True)
    ):
        # These are the colour network's landmarks with the camera's roll taken out, which the grader allows for itself.
        flat = np.column_stack(
            [
                clues[:, :2],
                clues[:, 4]
                * np.linalg.norm(clues[:, :2] - clues[9:11, :2].mean(axis=0))
                / np.linalg.norm(clues[:, 2:4]),
            ]
        )
        confidence = confidence_in_colour(clues[:, 5], clues[:, 6])
        colour = Skeleton.from_landmarks(0, flat * [1, -1, -1], confidence, np.zeros(len(flat)))
        depth = skeleton_from_fit(
            0, fit.stages[0, row].numpy() @ turn.T, fit.error_m[row].numpy(), fit.seen_logit[row].numpy()
        )
        yield str(slug), add_midline(samples["truth"][row] @ turn.T), colour, depth
