"""What staff chose on the Set-up page. It belongs to this PC, so it is kept apart from the database and its backups."""

import logging
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from kiosk.errors import KioskError, first_validation_error
from kiosk.locations import data_folder
from kiosk.system.atomic_write import atomic_write

QUIETEST_PERCENT = 10  # never silent, since a member on the floor follows by ear
_Camera = Annotated[str, Field(pattern=r"^(kinect|realsense|webcam:\d{1,3})$")]


class HardwareSettings(BaseModel, frozen=True):
    source: _Camera = "kinect"
    mirrored_cameras: frozenset[_Camera] = frozenset()  # those whose picture comes mirrored
    mains_hz: Literal[50, 60] | None = None
    volume_percent: Annotated[int, Field(ge=QUIETEST_PERCENT, le=100)] = 100
    sound_output: str | None = None  # None for the system's choice

    @classmethod
    def load(cls) -> Self:
        try:
            return cls.model_validate_json(_path().read_bytes())
        except FileNotFoundError:
            return cls()
        except (OSError, ValidationError) as error:
            cause = first_validation_error(error) if isinstance(error, ValidationError) else error.strerror
            logging.getLogger(__name__).warning(f"{_path()} cannot be used ({cause}). Choose again under Set-up.")
            return cls()

    def save(self) -> None:
        try:
            with atomic_write(_path()) as file:
                file.write(self.model_dump_json().encode())
        except OSError as error:
            raise KioskError(f"This could not be saved ({error.strerror}), so it lasts until a restart.") from error


def _path() -> Path:
    return data_folder() / "hardware.json"
