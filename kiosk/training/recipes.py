"""How each of the kiosk's networks is trained."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch

from gcn.batches import Batches, Examples, WithPoseHead
from gcn.exporting import eager
from gcn.metrics import best_temperature
from gcn.phase_labeller import PhaseLabeller
from gcn.recogniser import classify_still
from gcn.resgcn import N51, Design, ResGCN
from gcn.training import Checkpoint, Schedule, best_device, train
from kiosk.models import torch_modules
from kiosk.models.body_fit import BodyFit
from kiosk.models.detail_net import DetailNet
from kiosk.tracking.depth_follower import confidence_of_fit
from kiosk.training.body_fit_batches import BodyFitBatches
from kiosk.training.borrowed_clues import with_borrowed_clues
from kiosk.training.detail_batches import DetailExamples, detail_loss
from kiosk.training.phase_batches import PhaseBatches, simulated_practices
from kiosk.training.resgcn_examples import Labelled, real_examples, simulated_examples, without_mislabelled
from poses.body.skeleton import Array, add_midline, add_midline_scores
from poses.families import FAMILIES

BODY_FIT = Schedule(steps=27_000, batch=512, rate=2e-3)
RESGCN = Schedule(steps=1_500, batch=256, rate=4e-3, weight_decay=0.1)
DETAILS = Schedule(steps=32_000, batch=128, rate=2e-3, weight_decay=0.1)
PHASES = Schedule(steps=3_000, batch=128, rate=5e-3)
_PRACTICES = 700
# One real file in this many is kept out of training, to calibrate the probabilities on.
_CALIBRATION_EVERY = 12
_ENOUGH_TO_CALIBRATE = 50
# Weights that are already trained go on at this share of a recipe's rate.
FINE_TUNING_RATE_SHARE = 0.2
# A detail's error is scaled until this share of the misses are within twice it: nine in ten, with some to spare.
_WITHIN_TWICE = 0.93


@dataclass(frozen=True)
class Run:
    schedule: Schedule
    seed: int
    checkpoint: Checkpoint | None
    watch: Callable[[Iterator[tuple[int, float]], int], None]  # consumes (steps done, loss), given the total
    fine_tunes: bool = False  # starts from the weights that the kiosk uses now

    def fit(self, model: torch.nn.Module, loss_of_batch: Callable[[int], torch.Tensor]) -> None:
        torch.set_num_threads(os.cpu_count() or 1)
        self.watch(train(model, loss_of_batch, self.schedule, self.seed, self.checkpoint), self.schedule.steps)


def train_body_fit(samples: Mapping[str, Array], run: Run) -> BodyFit:
    torch.manual_seed(run.seed)
    model = torch_modules.body_fit() if run.fine_tunes else BodyFit()
    model = model.to(best_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
    run.fit(model, partial(BodyFitBatches(samples, best_device()).loss, model))
    return model


def fitted(samples: Mapping[str, Array]) -> tuple[Array, Array]:
    """The joints and their confidence that the kiosk's own body fit gives each sample, turned as the room is."""
    fit = BodyFitBatches(samples, best_device()).fit_all(torch_modules.body_fit().to(best_device()))
    points, error_m, seen_logit = (each.cpu().numpy() for each in (fit.stages[-1], fit.error_m, fit.seen_logit))
    joints = add_midline(points @ samples["room_from_view"].transpose(0, 2, 1))
    return joints, add_midline_scores(confidence_of_fit(error_m, seen_logit))


def examples_from(samples: Mapping[str, Array]) -> list[Examples]:
    """Turn simulated samples into the ResGCN's examples."""
    return simulated_examples(samples, fitted(samples)[0])


def detail_examples(samples: Mapping[str, Array], casts: Mapping[str, Array]) -> tuple[DetailExamples, DetailExamples]:
    """The examples to train on, and those kept back. Only the latter need to come from the real tracker."""
    casts = with_borrowed_clues(casts, samples)
    sources = [DetailExamples.from_depth(samples, *fitted(samples)), DetailExamples.from_outlines(samples)]
    counts = [len(each) // _CALIBRATION_EVERY + 1 for each in sources]
    kept_back = DetailExamples.joined([each[:count] for each, count in zip(sources, counts, strict=True)])
    trained = [each[count:] for each, count in zip(sources, counts, strict=True)]
    return DetailExamples.joined([*trained, DetailExamples.from_depth(casts, *fitted(casts))]), kept_back


def train_details(examples: DetailExamples, kept_back: DetailExamples, run: Run) -> DetailNet:
    """Train the detail network, which is small enough for any CPU, and calibrate its errors."""
    torch.manual_seed(run.seed)
    model = torch_modules.detail_net() if run.fine_tunes else DetailNet()
    model.error_scales.fill_(1)
    run.fit(model, partial(detail_loss, examples, model))
    values, errors = kept_back.read(model)
    model.error_scales *= torch.tensor(np.quantile(abs(values - kept_back.truth) / errors, _WITHIN_TWICE, axis=0) / 2)
    return model


def train_resgcn(simulated: Sequence[Examples], real: Sequence[Labelled], run: Run, design: Design = N51) -> ResGCN:
    """Train the ResGCN and calibrate its probabilities.

    With too few real files to calibrate on, simulated skeletons are kept back instead.
    """
    torch.manual_seed(run.seed)
    sources, kept_back = list(simulated), list(real[::_CALIBRATION_EVERY])
    if len(kept_back) >= _ENOUGH_TO_CALIBRATE:
        real = [file for number, file in enumerate(real) if number % _CALIBRATION_EVERY]
    elif not simulated:
        kept_back = []
    else:
        colour, count = sources[0], min(len(sources[0].joints) // _CALIBRATION_EVERY, 1000)
        kept_back = list(zip(colour.joints[:count, None], colour.poses, colour.families, strict=False))
        sources[0] = replace(
            colour, joints=colour.joints[count:], poses=colour.poses[count:], families=colour.families[count:]
        )
    if real := without_mislabelled(real, sources[0]) if simulated else real:
        sources.append(real_examples(real, np.random.default_rng(run.seed)))

    batches, network = Batches(sources, best_device()), torch_modules.resgcn() if run.fine_tunes else ResGCN(design)
    network.temperature.fill_(1)
    model = WithPoseHead(network, len(batches.poses)).to(best_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
    run.fit(model, partial(batches.loss, model))
    labelled = [(joints[0], FAMILIES.index(family)) for joints, _, family in kept_back if family]
    if labelled:
        joints, truth = map(np.array, zip(*labelled, strict=True))
        network.temperature *= best_temperature(classify_still(eager(network), joints)[0], truth)
    return network


def train_phases(run: Run) -> PhaseLabeller:
    """Train the phase labeller, which is small enough for any CPU."""
    torch.manual_seed(run.seed)
    model = torch_modules.phase_labeller() if run.fine_tunes else PhaseLabeller()
    run.fit(model, partial(PhaseBatches(*simulated_practices(_PRACTICES, run.seed)).loss, model))
    return model
