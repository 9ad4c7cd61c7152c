"""Checks of everything but the camera."""

import contextlib
import tempfile
from pathlib import Path

import pygame

from kiosk import networks
from kiosk.doctor.verdict import Verdict, attempt
from kiosk.errors import KioskError
from kiosk.store.database import open_database
from kiosk.voice.engines import chosen_engine
from kiosk.voice.synthesis import Synthesiser
from kiosk.voice.voice import open_mixer


def check_software(database: Path) -> list[Verdict]:
    return [
        attempt("models", _models),
        attempt("voice", _voice),
        attempt("speaker", _speaker),
        attempt("database", lambda: _database(database)),
    ]


def _models() -> str:
    networks.load_all()
    return "Every network loads."


def _voice() -> str:
    engine = chosen_engine()
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Synthesiser(Path(folder), engine)) as synthesiser:
        synthesiser.render("Testing.")
    return f"The speech engine works: {engine.name}."


def _speaker() -> str:
    open_mixer()
    pygame.mixer.quit()
    return "An audio device is ready."


def _database(path: Path) -> str:
    with open_database(path) as db:
        [(result,)] = db.execute("pragma quick_check(1)")
    if result != "ok":
        raise KioskError(f"{path} is damaged ({result}). Put back a backup with `yoga-kiosk restore`.")
    return f"{path} is sound."
