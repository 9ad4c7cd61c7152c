"""Trains each variant of the ResGCN on the default schedule, and scores it on held-out photos. It wants a GPU.

python tests/benchmarks/ablations.py TRAINING_PHOTOS HELD_OUT_PHOTOS
"""

import os
import sys
from collections import deque
from pathlib import Path

import numpy as np

from gcn.exporting import eager
from gcn.recogniser import classify_photo
from gcn.resgcn import N51, Design
from kiosk.cli.train import track_labelled_files
from kiosk.training import evaluation, recipes
from kiosk.training.labelled_files import list_files
from kiosk.training.real_skeletons import skeletons_of
from kiosk.training.sample_cache import load_shards, make_shards, shards_folder
from poses.body.skeleton import Skeleton
from poses.families import FAMILIES

SHARDS = range(100)
DESIGNS = {
    "N51": N51,
    "joints alone": Design(streams=("joints",)),
    "velocities alone": Design(streams=("velocities",)),
    "bones alone": Design(streams=("bones",)),
    "no PartAtt": Design(part_att=False),
    "basic blocks": Design(bottleneck=False),
    "module residuals": Design(residual="module"),
    "dense residuals": Design(residual="dense"),
    "simulated data alone": N51,
}


def main(training, held_out):
    simulated = recipes.examples_from(load_shards(sorted(make_shards(shards_folder(), SHARDS, os.cpu_count()))))
    real, files = track_labelled_files([Path(training)]), list_files(Path(held_out))
    skeletons = [Skeleton.exact(joints[0]) if len(joints := skeletons_of(file.path)) else None for file in files]
    run = recipes.Run(recipes.RESGCN, 0, None, lambda reports, _: deque(reports, maxlen=0))
    for name, design in DESIGNS.items():
        network = recipes.train_resgcn(simulated, [] if name.startswith("simulated") else real, run, design)
        families = [
            skeleton and FAMILIES[np.argmax(classify_photo(eager(network), skeleton).families)]
            for skeleton in skeletons
        ]
        figures = evaluation.metrics(list(map(evaluation.Answer, files, families)))
        shown = ", ".join(f"{key} {figures[key]:.1%}" for key in list(figures)[:3])
        print(f"{name}: {sum(each.numel() for each in network.parameters()):,} weights, {shown}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
