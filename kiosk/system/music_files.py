"""Finds the tracks in a folder of music."""

import os
from itertools import islice
from pathlib import Path

# What the mixer can play.
SUFFIXES = (".mp3", ".ogg", ".opus", ".flac", ".wav")
# A whole disk may be named by mistake, so only this many files and folders are looked at.
_MOST_ENTRIES = 20_000


def tracks_in(folder: Path) -> list[Path]:
    """The tracks in a folder and those inside it, hidden ones aside. A missing folder has none."""
    entries = (Path(parent, name) for parent, folders, files in os.walk(folder) for name in (*folders, *files))
    return sorted(
        path
        for path in islice(entries, _MOST_ENTRIES)
        if path.suffix.lower() in SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises where there is no permission
    )
