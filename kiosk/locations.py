"""Where the kiosk keeps its files. Each folder can be moved with an environment variable."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel holds the assets inside this package; a checkout holds them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"


def data_folder() -> Path:
    return Path(os.environ.get("YOGA_KIOSK_DATA") or platformdirs.user_data_path("yoga-kiosk"))


def cache_folder() -> Path:
    return Path(os.environ.get("YOGA_KIOSK_CACHE") or platformdirs.user_cache_path("yoga-kiosk"))


def models_folder() -> Path:
    return Path(os.environ.get("YOGA_KIOSK_MODELS") or data_folder() / "models")


def default_database() -> Path:
    return data_folder() / "kiosk.db"
