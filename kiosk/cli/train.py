"""`train`: trains one of the networks."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.options_and_output import require_extra
from kiosk.cli.progress_bar import with_progress
from kiosk.errors import KioskError

if TYPE_CHECKING:
    from kiosk.training.resgcn_examples import Labelled
    from poses.body.skeleton import Array


class Network(StrEnum):
    RESGCN = "resgcn"
    PHASES = "phases"
    BODY_FIT = "body-fit"
    DETAILS = "details"


_DEFAULT_SAMPLES = {Network.RESGCN: 24_000, Network.BODY_FIT: 108_000, Network.DETAILS: 18_000}


def train(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FOLDER...]", help="Labelled photos or recordings. With none, only simulated members are used."
        ),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="For the weights and checkpoints.")] = Path("weights"),
    network: Annotated[Network, typer.Option(help="Which network to train.")] = Network.RESGCN,
    samples: Annotated[
        int | None, typer.Option(min=0, help="How many simulated frames to render, or take from the cache.")
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="In place of the recipe's.")] = None,
    batch: Annotated[int | None, typer.Option(min=8, help="In place of the recipe's.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the weights and the batches.")] = 0,
    fine_tune: Annotated[
        bool, typer.Option("--fine-tune", help="Start from the weights that the kiosk uses now, at a lower rate.")
    ] = False,
) -> None:
    """Train a network, on a GPU if there is one. Run it again to go on from where it stopped."""
    require_extra("train")
    from kiosk.training import recipes
    from kiosk.training.saving import CheckpointFile, save_weights

    folders, samples = folders or [], _DEFAULT_SAMPLES.get(network, 0) if samples is None else samples
    if folders and network is not Network.RESGCN:
        raise KioskError(f"The {network} network learns from simulation alone. Leave out the folders.")
    if network is not Network.PHASES and not folders and not samples:
        raise KioskError("There is nothing to train on. Name a folder, or give --samples more than 0.")
    if samples:
        require_extra("sim")
    out.mkdir(parents=True, exist_ok=True)
    real = track_labelled_files(folders)
    schedule = {
        Network.RESGCN: recipes.RESGCN,
        Network.PHASES: recipes.PHASES,
        Network.BODY_FIT: recipes.BODY_FIT,
        Network.DETAILS: recipes.DETAILS,
    }[network]
    rate = schedule.rate * (recipes.FINE_TUNING_RATE_SHARE if fine_tune else 1)
    schedule = replace(schedule, steps=steps or schedule.steps, batch=batch or schedule.batch, rate=rate)
    # A checkpoint belongs to one run's settings and data.
    settings = repr((schedule, samples, seed, [(joints.tobytes(), pose, family) for joints, pose, family in real]))
    checkpoint = out / f"{network}-{hashlib.sha256(settings.encode()).hexdigest()[:8]}.checkpoint"
    run = recipes.Run(schedule, seed, CheckpointFile(checkpoint), _show_progress, fine_tune)
    if network is Network.PHASES:
        save_weights(recipes.train_phases(run), out / f"{network}.pt")
    elif network is Network.BODY_FIT:
        save_weights(recipes.train_body_fit(_simulated_samples(samples), run), out / f"{network}.pt")
    elif network is Network.DETAILS:
        examples = recipes.detail_examples(_simulated_samples(samples), _simulated_samples(samples // 2, are_cast=True))
        save_weights(recipes.train_details(*examples, run), out / f"{network}.pt")
    else:
        simulated = recipes.examples_from(_simulated_samples(samples)) if samples else []
        save_weights(recipes.train_resgcn(simulated, real, run), out / f"{network}.pt")
    checkpoint.unlink()
    print(f"Wrote {out / network}.pt. To use it, set YOGA_KIOSK_WEIGHTS={out.resolve()}")


def track_labelled_files(folders: list[Path]) -> list["Labelled"]:
    """Track the labelled photos and recordings in `folders`. Returns joints, pose and family for each usable file."""
    from kiosk.training.labelled_files import NEAR_TWINS, list_files
    from kiosk.training.real_skeletons import skeletons_of

    files = [file for folder in folders for file in list_files(folder)]
    tracked = [(skeletons_of(file.path), file) for file in with_progress(files, "Tracking")] if files else []
    real = [(joints, NEAR_TWINS.get(file.pose, file.pose), file.family) for joints, file in tracked if len(joints)]
    if files and not real:
        raise KioskError("Nobody holds a pose in any of the listed files.")
    return real


def _simulated_samples(count: int, are_cast: bool = False) -> dict[str, "Array"]:
    from kiosk.training.sample_cache import SHARD_FRAMES, Kind, load_shards, make_shards, shards_folder

    kind, shards = Kind.CASTS if are_cast else Kind.FRAMES, range(-(-count // SHARD_FRAMES))
    made = make_shards(shards_folder(kind), shards, os.cpu_count() or 1, kind)
    return load_shards(sorted(with_progress(made, "Simulating", len(shards))))


def _show_progress(reports: Iterator[tuple[int, float]], total: int) -> None:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True)) as progress:
        task = progress.add_task("Training", total=total)
        for done, loss in reports:
            progress.update(task, completed=done, description=f"Training, loss {loss:.3f}")
