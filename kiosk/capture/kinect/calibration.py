"""Validates a recording's calibration first, because the SDK leaves a missing part unset and then crashes on it."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

_Number = Annotated[float, Field(gt=-1e3, lt=1e3)]
_Pixels = Annotated[int, Field(ge=256, le=8192)]
_CAMERAS = {
    ("CALIBRATION_CameraLocationD0", "CALIBRATION_CameraPurposeDepth"),
    ("CALIBRATION_CameraLocationPV0", "CALIBRATION_CameraPurposePhotoVideo"),
}
_SENSORS = {"CALIBRATION_InertialSensorType_Gyro", "CALIBRATION_InertialSensorType_Accelerometer"}


class _StrictModel(BaseModel):
    model_config = ConfigDict(strict=True)


class _Extrinsics(_StrictModel):
    Rotation: Annotated[list[_Number], Field(min_length=9, max_length=9)]
    Translation: Annotated[list[Annotated[float, Field(gt=-1, lt=1)]], Field(min_length=3, max_length=3)]

    @model_validator(mode="after")
    def _is_a_rotation(self) -> Self:
        rotation_matrix = np.reshape(self.Rotation, (3, 3))
        if not np.allclose(rotation_matrix @ rotation_matrix.T, np.eye(3), atol=0.01):
            raise ValueError("it is not a rotation")
        return self


class _Intrinsics(_StrictModel):
    ModelParameterCount: Literal[14]
    ModelParameters: Annotated[list[_Number], Field(min_length=14, max_length=14)]

    @model_validator(mode="after")
    def _is_a_lens(self) -> Self:
        """Check the first four parameters: the centre and focal lengths, as fractions of the sensor's size."""
        if not all(0.1 < share < 2 for share in self.ModelParameters[:4]):
            raise ValueError("no lens has that centre and focal length")
        return self


class _Camera(_StrictModel):
    Location: str
    Purpose: str
    Intrinsics: _Intrinsics
    Rt: _Extrinsics
    SensorWidth: _Pixels
    SensorHeight: _Pixels


class _Sensor(_StrictModel):
    SensorType: str
    Rt: _Extrinsics


class _Information(_StrictModel):
    Cameras: list[_Camera]
    InertialSensors: list[_Sensor]

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        cameras = {(camera.Location, camera.Purpose) for camera in self.Cameras}
        if not (cameras >= _CAMERAS and {sensor.SensorType for sensor in self.InertialSensors} >= _SENSORS):
            raise ValueError("a camera or a sensor is missing")
        return self


class RawCalibration(_StrictModel):
    CalibrationInformation: _Information
