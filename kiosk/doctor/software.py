"""Checks of everything but the camera."""

import contextlib
import tempfile
from pathlib import Path

from kiosk.doctor.check_result import CheckResult, attempt
from kiosk.errors import KioskError
from kiosk.store.store import open_store
from kiosk.voice.engines import chosen_engine
from kiosk.voice.synthesis import Synthesiser


def check_software(database: Path) -> list[CheckResult]:
    """Check the models, the speech engine, and the database with its backups."""
    return [
        attempt("models", _check_models),
        attempt("voice", _check_voice),
        attempt("database", lambda: _check_database(database)),
    ]


def _check_models() -> str:
    from kiosk.models.loading import load_all  # the welcome screen does not wait for the networks

    load_all()
    return "Every network loads."


def _check_voice() -> str:
    engine = chosen_engine()
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Synthesiser(Path(folder), engine)) as synthesiser:
        synthesiser.render("Testing.")
    return f"The speech engine works: {engine.name}."


def _check_database(path: Path) -> str:
    with open_store(path) as store:
        store.require_sound()
        if trouble := store.backups.trouble():
            raise KioskError(trouble)
    return f"{path} is sound."
