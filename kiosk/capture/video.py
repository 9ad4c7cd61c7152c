"""A video file, as phones and cameras save them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np

from kiosk.capture.frame import Frame, LazyPicture
from kiosk.capture.photo import LONGEST_SIDE_PX
from kiosk.errors import KioskError
from poses.body.skeleton import Array

MAX_PIXELS = 8192 * 4320
# Only real containers: FFmpeg would also follow playlists to other files and to the network, and play text.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,ogg,flv,asf,gif"
# A file whose pictures stop this long before its stated end has been cut short.
_CUT_SHORT_S = 1.0
_ROTATIONS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class Video:
    live = False
    still = False

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        try:
            self._container = av.open(f"file:{path}", container_options={"format_whitelist": _CONTAINERS})
        except av.FFmpegError as error:
            raise KioskError(
                f"{path}: this is not a photo, video or Kinect recording, or it is damaged. "
                "Use a JPEG, PNG, MP4, MOV or MKV file."
            ) from error
        stream = self._container.streams.best("video")
        if not isinstance(stream, av.VideoStream):
            self.close()
            raise KioskError(f"{path}: the file has no picture in it, only sound or text. Choose a video.")
        if stream.codec_context is None or stream.width * stream.height > MAX_PIXELS:
            self.close()
            raise KioskError(
                f"{path}: the video is larger than 8K or in an unknown format. Save it again as a 1080p MP4."
            )
        self._stream, self._reformatter = stream, av.video.reformatter.VideoReformatter()
        self.length_s = self._stated_s()

    def __iter__(self) -> Iterator[Frame]:
        start_s, time_s = None, 0.0
        try:
            for number, picture in enumerate(self._container.decode(self._stream)):
                stamp_s = picture.time if picture.time is not None else number / float(self._stream.guessed_rate or 30)
                start_s = stamp_s if start_s is None else start_s
                time_s = max(time_s, stamp_s - start_s)
                width = float(picture.width * (self._stream.sample_aspect_ratio or 1))
                scale = min(1, LONGEST_SIDE_PX / max(width, picture.height))
                size = max(round(width * scale), 1), max(round(picture.height * scale), 1)
                quarter_turns = round(picture.rotation / 90)
                decode = partial(self._rgb, picture, size, quarter_turns)
                yield Frame(time_s, LazyPicture(size[::-1] if quarter_turns % 2 else size, decode))
        except av.FFmpegError as error:
            raise self._cut_short(time_s) from error
        if start_s is None or time_s < self.length_s - _CUT_SHORT_S:
            raise self._cut_short(time_s)

    def _rgb(self, picture: av.VideoFrame, size: tuple[int, int], quarter_turns: int) -> Array:
        try:
            rgb = self._reformatter.reformat(picture, *size, format="rgb24", threads=1).to_ndarray()
        except (av.FFmpegError, ValueError) as error:
            raise KioskError(f"{self.name}: its pictures cannot be read. Save it again as a 1080p MP4.") from error
        return cv2.rotate(rgb, _ROTATIONS[quarter_turns % 4]) if quarter_turns % 4 else np.ascontiguousarray(rgb)

    def _stated_s(self) -> float:
        """When the last picture should start, as far as the file says."""
        stream = self._stream
        frame_s = 1 / float(stream.average_rate or 1)
        if stream.duration is not None and stream.time_base is not None:
            return float(stream.duration * stream.time_base) - frame_s
        is_only_stream = len(self._container.streams) == 1
        return (self._container.duration or 0) / av.time_base - frame_s if is_only_stream else 0.0

    def _cut_short(self, time_s: float) -> KioskError:
        return KioskError(f"{self.name}: the video is damaged or cut short after {time_s:.1f} s. Copy it again.")

    def close(self) -> None:
        self._container.close()
