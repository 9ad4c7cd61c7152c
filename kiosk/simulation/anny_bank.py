"""A bank of adult bodies from Anny (NAVER, Apache-2.0), cached so that the rest of the simulator is plain numpy."""

import contextlib
import functools
import sys
from dataclasses import asdict, dataclass
from importlib.metadata import version

import numpy as np

from kiosk.locations import cache_folder
from kiosk.system.atomic_write import atomic_write
from kiosk.system.digest import digest_of
from poses.body.skeleton import Array

_BODIES = 48
# Anny's z is up and its bodies face -y.
_RIG_FROM_ANNY = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]], dtype=np.float32)
# On Anny's scale, growth has ended by this age.
_ADULT_AGE = 0.62


@dataclass(frozen=True, eq=False)
class Bank:
    """Bodies at rest in an A-pose, facing +z."""

    vertices: Array  # (bodies, vertices, 3)
    bone_heads: Array  # (bodies, bones, 3)
    bone_names: Array
    faces: Array
    bone_indices: Array  # (vertices, n): the bones that move each vertex
    bone_weights: Array


@functools.cache
def load_bank(seed: int) -> Bank:
    """Load a bank from the cache, making it if need be. Banks with different seeds share no body."""
    path = cache_folder() / f"bodies-{seed}-anny-{version('anny')}-{digest_of(__file__)}.npz"
    if not path.is_file():
        with contextlib.redirect_stdout(sys.stderr):  # Anny's skinning library prints a banner
            bank = _make_bank(seed)
        with atomic_write(path) as file:
            np.savez_compressed(file, **asdict(bank))
    with np.load(path) as arrays:
        return Bank(**arrays)


def _make_bank(seed: int) -> Bank:
    import anny
    import torch

    model = anny.Anny().to(dtype=torch.float32)
    rng = np.random.default_rng(seed)
    ranges = {"age": (_ADULT_AGE, 1.0), "height": (0.15, 0.6)}
    traits = {
        name: torch.tensor(rng.uniform(*ranges.get(name, (0.0, 1.0)), _BODIES), dtype=torch.float32)
        for name in model.phenotype_labels
    }
    with torch.no_grad():
        bodies = model(phenotype_kwargs=traits)
    return Bank(
        bodies["rest_vertices"].numpy() @ _RIG_FROM_ANNY.T,
        bodies["rest_bone_heads"].numpy() @ _RIG_FROM_ANNY.T,
        np.array(model.bone_labels),
        np.asarray(model.faces, dtype=np.int32),
        model.vertex_bone_indices.numpy().astype(np.int16),
        model.vertex_bone_weights.numpy(),
    )
