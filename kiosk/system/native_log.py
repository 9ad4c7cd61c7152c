"""Keeps C libraries' chatter from burying the kiosk's own messages."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def native_log_muted() -> Iterator[None]:
    """Discard standard error within the block.

    LiteRT, ALSA and Wayland write to standard error as they start, and have no setting to stop it.
    """
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("w") as null:
            os.dup2(null.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
