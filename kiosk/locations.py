"""Where the kiosk keeps its files. Each folder can be moved with an environment variable."""

import os
from pathlib import Path

import platformdirs

from kiosk.errors import KioskError

_PACKAGE = Path(__file__).parent
# A wheel holds the assets inside this package; a checkout holds them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
# Our networks, as their files are named.
RESGCN = "resgcn"
PHASES = "phases"
BODY_FIT = "body-fit"
DETAILS = "details"


def data_folder() -> Path:
    return Path(os.environ.get("YOGA_KIOSK_DATA") or platformdirs.user_data_path("yoga-kiosk"))


def cache_folder() -> Path:
    return Path(os.environ.get("YOGA_KIOSK_CACHE") or platformdirs.user_cache_path("yoga-kiosk"))


def models_folder() -> Path:
    return Path(os.environ.get("YOGA_KIOSK_MODELS") or data_folder() / "models")


def graph_file(network: str) -> Path:
    return ASSETS / "weights" / f"{network}.onnx"


def weights_file(network: str) -> Path:
    """The path of a network's weights. A studio's own take the place of those that ship, file by file."""
    name, folder = f"{network}.pt", os.environ.get("YOGA_KIOSK_WEIGHTS")
    if folder and not Path(folder).is_dir():
        raise KioskError(f"YOGA_KIOSK_WEIGHTS names {folder}, which is not a folder. Name the one that `train` wrote.")
    return Path(folder, name) if folder and Path(folder, name).is_file() else ASSETS / "weights" / name


def default_database() -> Path:
    return data_folder() / "kiosk.db"
