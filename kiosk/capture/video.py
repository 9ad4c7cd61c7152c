"""A video file, as phones and cameras save them."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from kiosk.capture.frame import Frame
from kiosk.capture.photo import LONGEST_SIDE_PX
from kiosk.errors import KioskError

MAX_PIXELS = 8192 * 4320
# Only real containers: FFmpeg would also follow playlists to other files and to the network, and play text.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,ogg,flv,asf,gif"
# A file whose pictures stop this long before its stated end has been cut short.
_MISSING_S = 1.0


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
        self._stream = stream

    def __iter__(self) -> Iterator[Frame]:
        start_s, time_s = None, 0.0
        reformatter = av.video.reformatter.VideoReformatter()
        try:
            for number, picture in enumerate(self._container.decode(self._stream)):
                stamp_s = picture.time if picture.time is not None else number / float(self._stream.guessed_rate or 30)
                start_s = stamp_s if start_s is None else start_s
                time_s = max(time_s, stamp_s - start_s)
                scale = min(1, LONGEST_SIDE_PX / max(picture.width, picture.height))
                size = (
                    round(picture.width * scale * (self._stream.sample_aspect_ratio or 1)),
                    round(picture.height * scale),
                )
                rgb = reformatter.reformat(picture, *size, format="rgb24").to_ndarray()
                yield Frame(time_s, np.ascontiguousarray(np.rot90(rgb, round(picture.rotation / 90))))
        except av.FFmpegError as error:
            raise self._cut_short(time_s) from error
        if start_s is None or time_s < self._stated_s() - _MISSING_S:
            raise self._cut_short(time_s)

    def _stated_s(self) -> float:
        """When the last picture should start, as far as the file says."""
        stream = self._stream
        last_s = 1 / float(stream.average_rate or 1)
        if stream.duration is not None and stream.time_base is not None:
            return float(stream.duration * stream.time_base) - last_s
        alone = len(self._container.streams) == 1
        return (self._container.duration or 0) / av.time_base - last_s if alone else 0.0

    def _cut_short(self, time_s: float) -> KioskError:
        return KioskError(f"{self.name}: the video is damaged or cut short after {time_s:.1f} s. Copy it again.")

    def close(self) -> None:
        self._container.close()
