"""The cache of simulated training samples. A shard's number is its seed, so a stopped run can go on."""

import multiprocessing
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path

import numpy as np

from kiosk.locations import ASSETS, cache_folder
from kiosk.system.atomic_write import atomic_write
from kiosk.system.digest import digest_of
from poses.body.skeleton import Array

SHARD_FRAMES = 240
_MADE_BY = (
    "kiosk/simulation",
    "kiosk/tracking",
    "kiosk/models",
    "poses",
    ASSETS / "stances.toml",
    ASSETS / "checks.toml",
)


class Kind(StrEnum):
    FRAMES = "samples"  # whole frames, through the real tracker
    CASTS = "casts"  # depth patches, cast straight at a body


def shards_folder(kind: Kind = Kind.FRAMES) -> Path:
    return cache_folder() / f"{kind}-{digest_of(*_MADE_BY)}"


def shard_paths(folder: Path, numbers: range) -> list[Path]:
    return [folder / f"shard-{number:05}.npz" for number in numbers]


def make_shards(folder: Path, numbers: range, workers: int, kind: Kind = Kind.FRAMES) -> Iterator[Path]:
    """Make the missing shards in parallel, and yield each shard's path once it exists."""
    jobs = dict(zip(shard_paths(folder, numbers), numbers, strict=True))
    missing = [job for job in jobs.items() if not job[0].is_file()]
    yield from (path for path in jobs if path.is_file())
    if missing:
        from kiosk.simulation.samples import prepare

        prepare()
        with multiprocessing.get_context("spawn").Pool(workers) as pool:
            yield from pool.imap_unordered(partial(_make_shard, kind), missing)


def load_shards(paths: Sequence[Path], names: Sequence[str] | None = None) -> dict[str, Array]:
    """Load and join the shards' arrays. `names` picks some, since the depth patches are most of a shard."""
    shards = []
    for path in paths:
        with np.load(path) as shard:
            shards.append({name: shard[name] for name in names or shard.files})
    return {name: np.concatenate([shard[name] for shard in shards]) for name in shards[0]}


def _make_shard(kind: Kind, job: tuple[Path, int]) -> Path:
    from kiosk.simulation.cast_samples import make_cast_samples
    from kiosk.simulation.samples import make_samples

    path, seed = job
    make = make_samples if kind is Kind.FRAMES else make_cast_samples
    return save_shard(path, list(make(seed, SHARD_FRAMES)))


def save_shard(path: Path, rows: Sequence[Mapping[str, Array]]) -> Path:
    with atomic_write(path) as file:
        np.savez(file, **{name: np.array([row[name] for row in rows]) for name in rows[0]})
    return path
