"""Reads a folder's `camera.json`: its two lenses, the transform between them, and its frame rate."""

import json
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from kiosk.capture.lens import Calibration, Lens, is_rotation
from kiosk.errors import KioskError, first_validation_error

CAMERA_JSON = "camera.json"
# A real one is under 2 kB, which leaves room for any notes.
_MAX_BYTES = 1_000_000

_Coefficient = Annotated[float, Field(gt=-1e3, lt=1e3)]
_Row = tuple[_Coefficient, _Coefficient, _Coefficient]
# The lenses of one camera are centimetres apart, so an offset in millimetres is caught.
_Metres = Annotated[float, Field(gt=-1, lt=1)]


class _FiniteModel(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Lens(_FiniteModel):
    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    radial: Annotated[tuple[_Coefficient, ...], Field(min_length=6, max_length=6)] = (0.0,) * 6
    tangential: tuple[_Coefficient, _Coefficient] = (0.0, 0.0)

    def lens(self) -> Lens:
        return Lens(**self.model_dump())

    @model_validator(mode="after")
    def _is_a_lens(self) -> Self:
        if flaw := self.lens().flaw():
            raise ValueError(flaw)
        return self


class _Camera(_FiniteModel):
    colour: _Lens
    depth: _Lens
    colour_from_depth: tuple[_Row, _Row, _Row]
    offset_m: tuple[_Metres, _Metres, _Metres]
    fps: Annotated[float, Field(gt=0, le=1000)] | None = None

    @field_validator("colour_from_depth")
    @classmethod
    def _is_a_rotation(cls, rows: tuple[_Row, _Row, _Row]) -> tuple[_Row, _Row, _Row]:
        if not is_rotation(np.array(rows)):
            raise ValueError("it is not a rotation")
        return rows


def read_camera_json(path: Path) -> tuple[Calibration, float | None]:
    """The calibration and the frames a second, which a still does not have."""
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError(f"it is over {_MAX_BYTES // 10**6} MB")
        camera = _Camera.model_validate(json.loads(path.read_text(encoding="utf-8-sig", errors="replace")))
    except (ValueError, RecursionError) as error:
        cause = first_validation_error(error) if isinstance(error, ValidationError) else error
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else cause
        raise KioskError(
            f"{path}: it does not describe a camera ({cause}). Correct it as docs/commands.md shows."
        ) from error
    rotation, offset_m = np.array(camera.colour_from_depth), np.array(camera.offset_m)
    return Calibration(camera.colour.lens(), camera.depth.lens(), rotation, offset_m), camera.fps
