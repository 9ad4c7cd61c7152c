"""A folder of labelled photos, videos or recordings, listed in an `index.csv`."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from kiosk.errors import KioskError
from poses.families import Family

_COLUMNS = ("file", "pose", "family")
# Other names for a stance, and poses so like one that a skeleton cannot tell them apart.
NEAR_TWINS = {
    "fire-log": "easy",
    "forearm-stand": "headstand",
    "half-boat": "boat",
    "handstand": "headstand",
    "lotus": "easy",
    "marichi-twist": "half-lord-of-the-fishes",
    "raised-legs": "legs-up-the-wall",
}


@dataclass(frozen=True)
class LabelledFile:
    path: Path
    pose: str
    family: Family | None  # None when the pose fits no family cleanly


def list_files(folder: Path) -> list[LabelledFile]:
    """The files under `folder`. The index lies in it or beside it. A row with no pose and no family is not yoga."""
    folder = folder.resolve()
    index = next((path for path in (folder / "index.csv", folder.parent / "index.csv") if path.is_file()), None)
    if index is None or not folder.is_dir():
        raise KioskError(
            f"{folder}: this is not a folder with an index.csv in or beside it, with the columns file, pose and family."
        )
    files = []
    for line, row in _rows(index):
        pose, family = (re.sub(r"[\s_]+", "-", row[column].lower()) for column in ("pose", "family"))
        if family and family not in list(Family):
            raise KioskError(f"{index}, line {line}: {row['family']!r} is not a family. They are {', '.join(Family)}.")
        path = index.parent / row["file"].replace("\\", "/")
        if path.is_relative_to(folder):
            files.append(
                LabelledFile(
                    path,
                    pose or f"unnamed-{family or 'other'}",
                    Family(family) if family else None if pose else Family.OTHER,
                )
            )
    if not files:
        raise KioskError(f"{index}: it lists no file under {folder}.")
    return files


def _rows(index: Path) -> list[tuple[int, dict[str, str]]]:
    """Each row with a file in it, and its line. The header is the first line that names the columns."""
    try:
        text = index.read_text(encoding="utf-8-sig")
        for separator in ",;\t|":
            reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            for cells in reader:
                header = [cell.strip().lower() for cell in cells]
                if set(_COLUMNS) <= set(header):
                    rows = (
                        (reader.line_num, dict(zip(header, map(str.strip, cells + [""] * len(header)), strict=False)))
                        for cells in reader
                    )
                    return [(line, row) for line, row in rows if row["file"]]
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise KioskError(f"{index}: it could not be read ({error}). Save it as CSV in UTF-8.") from error
    raise KioskError(f"{index}: no line names the columns {', '.join(_COLUMNS)}. Add that header.")
