"""A RealSense made of the real SDK's software device, which the SDK can also record."""

import numpy as np
import pyrealsense2 as rs

from kiosk.capture.lens import Calibration, Lens

CLOCK_MS = 1_700_000_000_000.0
GRAVITY = 9.81


def calibration_at(scale):
    """Lenses like a D455's, at a share of their size, and turned enough that a transposed rotation would show."""

    def lens(width, height, focal, radial=(0, 0, 0), tangential=(0, 0)):
        size = round(width * scale), round(height * scale)
        focal_px, centre = (focal * scale, (focal - 1) * scale), (size[0] * 0.505, size[1] * 0.49)
        return Lens(*size, *focal_px, *centre, (*radial, 0, 0, 0), tangential)

    cos, sin = np.cos(0.05), np.sin(0.05)
    return Calibration(
        lens(1280, 720, 640, (-0.056, 0.067, -0.021), (-0.0007, 0.0005)),
        lens(848, 480, 425),
        np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]]),
        np.array([-0.059, 0.0002, 0.0004]),
    )


def intrinsics_of(lens, model="inverse_brown_conrady"):
    intrinsics, (k1, k2, k3, *_) = rs.intrinsics(), lens.radial
    intrinsics.width, intrinsics.height, intrinsics.fx, intrinsics.fy = lens.width, lens.height, lens.fx, lens.fy
    intrinsics.ppx, intrinsics.ppy, intrinsics.model = lens.cx, lens.cy, getattr(rs.distortion, model)
    intrinsics.coeffs = [k1, k2, *lens.tangential, k3]
    return intrinsics


class StandIn:
    def __init__(self, calibration, fps=30, colour_format="rgb8", unit_m=0.001, imu=True):
        """With no `colour_format`, it has no colour camera."""
        self.device, self.profiles, self._sensors = rs.software_device(), {}, {}
        self._fps, self._unit_m, self._number = fps, unit_m, 0
        self.device.register_info(rs.camera_info.serial_number, "1")
        self.device.create_matcher(rs.matchers.default)
        self.add_mode("depth", calibration.depth, "z16", fps)
        self._sensors["depth"].add_read_only_option(rs.option.depth_units, unit_m)
        if colour_format:
            self.add_mode("color", calibration.colour, colour_format, fps)
            values = rs.option_range()
            values.min, values.max, values.step, values.default = 0, 3, 1, 3
            for option in ("power_line_frequency", "enable_auto_exposure", "auto_exposure_priority"):
                self._sensors["color"].add_option(getattr(rs.option, option), values)
            extrinsics = rs.extrinsics()
            extrinsics.rotation = calibration.colour_from_depth.ravel(order="F").tolist()
            extrinsics.translation = calibration.offset_m.tolist()
            self.profiles["depth"].register_extrinsics_to(self.profiles["color"], extrinsics)
        if imu:
            stream = rs.motion_stream()
            stream.type, stream.uid, stream.fps, stream.fmt = rs.stream.accel, 99, 100, rs.format.motion_xyz32f
            self._sensors["accel"] = self.device.add_sensor("Motion Module")
            self.profiles["accel"] = self._sensors["accel"].add_motion_stream(stream)

    def add_mode(self, kind, lens, pixel_format, fps):
        """Offer another mode. Frames are only ever sent in a stream's first."""
        stream = rs.video_stream()
        stream.type, stream.fmt = getattr(rs.stream, kind), getattr(rs.format, pixel_format)
        stream.uid, stream.fps, stream.width, stream.height = int(stream.type), fps, lens.width, lens.height
        stream.intrinsics = intrinsics_of(lens)
        if kind not in self._sensors:
            self._sensors[kind] = self.device.add_sensor(kind)
        self.profiles.setdefault(kind, self._sensors[kind].add_video_stream(stream))

    def send(self, colour, depth_mm, up=None, colour_late_ms=4.0):
        """Send one moment. Whatever is None is dropped."""
        self._number += 1
        stamp_ms = CLOCK_MS + self._number * 1000 / self._fps
        if up is not None and "accel" in self._sensors:
            sample, vector = rs.software_motion_frame(), rs.vector()
            vector.x, vector.y, vector.z = np.multiply(up, GRAVITY)
            sample.data, sample.profile = vector, self.profiles["accel"].as_motion_stream_profile()
            self._sensors["accel"].on_motion_frame(self._stamp(sample, stamp_ms))
        if depth_mm is not None:
            self._send_image("depth", (depth_mm / 1000 / self._unit_m).round().astype(np.uint16), stamp_ms)
        if colour is not None and "color" in self._sensors:
            self._send_image("color", colour, stamp_ms + colour_late_ms)

    def record(self, path, moments):
        """Have the SDK record `moments` with no compression, each the arguments of `send`."""
        recorder = rs.recorder(str(path), self.device, False)
        sensors = recorder.query_sensors()
        for sensor in sensors:
            sensor.open(sensor.profiles[0])
            sensor.start(rs.frame_queue(1))
        for moment in moments:
            self.send(*moment)
        for sensor in sensors:
            sensor.stop()
            sensor.close()
        return path

    def _send_image(self, kind, pixels, stamp_ms):
        image = rs.software_video_frame()
        image.pixels = np.ascontiguousarray(pixels)
        image.stride, image.bpp = pixels[0].nbytes, pixels[0, 0].nbytes
        image.profile, image.depth_units = self.profiles[kind].as_video_stream_profile(), self._unit_m
        self._sensors[kind].on_video_frame(self._stamp(image, stamp_ms))

    def _stamp(self, frame, stamp_ms):
        frame.timestamp, frame.domain, frame.frame_number = stamp_ms, rs.timestamp_domain.global_time, self._number
        return frame
