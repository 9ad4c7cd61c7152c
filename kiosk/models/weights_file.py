"""Reads a file of weights that torch saved, without torch."""

import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np

from poses.body.skeleton import Array

_DTYPES = {"HalfStorage": "<f2", "FloatStorage": "<f4", "LongStorage": "<i8"}


def read_weights(path: Path) -> dict[str, Array]:
    """The floating-point entries of a state dict, as float32. The file is a zip of a pickle and raw storages."""
    with zipfile.ZipFile(path) as archive:
        [index] = (name for name in archive.namelist() if name.endswith("/data.pkl"))
        state = _StateUnpickler(archive, index).load()
    return {name: np.array(value, np.float32, order="C") for name, value in state.items() if value.dtype.kind == "f"}


class _StateUnpickler(pickle.Unpickler):
    """An unpickler that builds only arrays, so that a file cannot run code."""

    def __init__(self, archive: zipfile.ZipFile, index: str) -> None:
        super().__init__(archive.open(index))
        self._archive, self._storages = archive, index.removesuffix(".pkl")

    def find_class(self, module: str, name: str) -> Any:
        return {"OrderedDict": OrderedDict, "_rebuild_tensor_v2": _tensor, **_DTYPES}[name]

    def persistent_load(self, saved: tuple[Any, ...]) -> Array:
        _, dtype, key, *_ = saved
        return np.frombuffer(self._archive.read(f"{self._storages}/{key}"), dtype)


def _tensor(storage: Array, offset: int, shape: tuple[int, ...], strides: tuple[int, ...], *_: object) -> Array:
    size = storage.itemsize
    return np.ndarray(shape, storage.dtype, storage, offset * size, [stride * size for stride in strides])
