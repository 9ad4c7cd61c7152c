"""A RealSense `.bag` or `.db3` recording, through the SDK."""

import contextlib
import tempfile
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kiosk.capture.frame import Frame
from kiosk.capture.realsense.recorded_stream import RecordedStream
from kiosk.capture.realsense.sdk_conversion import Converter, acceleration, load_sdk, usable_modes
from kiosk.errors import KioskError

_SUFFIXES = {b"#ROSBAG V": ".bag", b"SQLite format 3\0": ".db3"}
# The IMU is read this far ahead, so that the first frame has a stable gravity direction too.
_IMU_LEAD_MS = 250
# A camera's streams start and stop up to a second apart. Further than this, the file has been cut short.
_CUT_SHORT_S = 3.0
# The camera's clock drifts from the recorder's, but a stamp this far outside the stated length is damaged.
_OVERRUN_S = 600.0


def recording_suffix(start: bytes) -> str | None:
    """The extension that a recording with these first bytes should have, or None for any other file."""
    return next((suffix for magic, suffix in _SUFFIXES.items() if start.startswith(magic)), None)


class RealSensePlayback:
    live = False
    still = False

    def __init__(self, path: Path, suffix: str) -> None:
        self.name = str(path)
        load_sdk(self.name)
        with contextlib.ExitStack() as stack:
            # The SDK goes by the extension, and cannot take every letter in a path.
            link = Path(stack.enter_context(tempfile.TemporaryDirectory()), f"recording{suffix}")
            link.symlink_to(path.absolute())
            try:
                self._colour, self._depth, self._imu = (
                    stack.enter_context(contextlib.closing(RecordedStream(link, kind)))
                    for kind in ("color", "depth", "accel")
                )
                if self._colour.next is None or self._depth.next is None:
                    raise KioskError(
                        f"{path}: the kiosk needs both colour and depth. Record again with both switched on, "
                        "as RGB8 and Z16."
                    )
                # The SDK relates only the profiles of one player.
                _, colour_profile = usable_modes(self._depth.player, "color")[0]
                self._converter = Converter(self.name, colour_profile, self._depth.profile)
            except (RuntimeError, UnicodeDecodeError) as error:
                raise KioskError(
                    f"{path}: this is not a RealSense recording, or it is damaged or cut short. "
                    "Copy or record it again."
                ) from error
            # A player that is collected while it runs would wait for ever.
            self._close = weakref.finalize(self, stack.pop_all().close)
        self.length_s = self._depth.length_s
        # Without a kernel that passes on the camera's clock, a stream is stamped by another, which is far from it.
        for stream in (self._colour, self._imu):
            apart_ms = stream.next_ms - self._depth.next_ms
            if stream.next is not None and abs(apart_ms) / 1000 > self.length_s + _CUT_SHORT_S:
                stream.clock_offset_ms = apart_ms

    def __iter__(self) -> Iterator[Frame]:
        start_ms, time_s = min(self._colour.next_ms, self._depth.next_ms), 0.0
        for stamp_ms, colour, depth in self._pairs():
            if not abs(stamp_ms - start_ms) / 1000 < self.length_s + _OVERRUN_S:
                raise self._damaged(time_s)
            time_s = max(time_s, (stamp_ms - start_ms) / 1000)
            while self._imu.next_ms < stamp_ms + _IMU_LEAD_MS:
                self._converter.add_imu_samples([acceleration(self._imu.take())])
            yield self._converter.frame(_if_whole(colour), _if_whole(depth), time_s)
        if time_s < self.length_s - _CUT_SHORT_S:
            raise self._damaged(time_s)

    def _damaged(self, time_s: float) -> KioskError:
        return KioskError(
            f"{self.name}: the RealSense recording is damaged or cut short after {time_s:.1f} s. Copy it again."
        )

    def close(self) -> None:
        self._close()

    def _pairs(self) -> Iterator[tuple[float, Any, Any]]:
        """Yield each moment's stamp, colour and depth. An image that has no partner near it in time comes alone."""
        streams = self._colour, self._depth
        half_frame_ms = 500 / max(1, *(stream.profile.fps() for stream in streams))
        while any(stream.next is not None for stream in streams):
            stamp_ms = min(stream.next_ms for stream in streams)
            colour, depth = (None if each.next_ms > stamp_ms + half_frame_ms else each.take() for each in streams)
            yield stamp_ms, colour, depth


def _if_whole(image: Any) -> Any:
    """The image, or None if the file holds fewer bytes than its size needs. The SDK would read past their end."""
    video = image and image.as_video_frame()
    return image if video and image.get_data_size() >= video.get_height() * video.get_stride_in_bytes() else None
