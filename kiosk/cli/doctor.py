"""The `doctor` command."""

import contextlib
import platform
from collections import deque
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.options_and_output import SourceName, database_path
from kiosk.errors import KioskError

if TYPE_CHECKING:
    from kiosk.doctor.check_result import CheckResult


def doctor(
    context: typer.Context,
    source: SourceName = None,
    seconds: Annotated[float, typer.Option(min=1, max=60, help="How long to watch the camera.")] = 3.0,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE.mkv", help="Also save what a Kinect sees, pictures included.")
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Also save the findings as text.")] = None,
) -> None:
    """Check the camera, its placement, the models, the voice and the database, and say how to fix each."""
    from kiosk.doctor.software import check_software

    if record and record.exists():
        raise KioskError(f"{record} already exists. Choose a new name for the recording.")
    results = [*_check_camera(source, seconds, record), _check_speaker(), *check_software(database_path(context))]
    findings = "\n".join(map(str, results))
    print(findings)
    if report:
        report.write_text(
            f"yoga-kiosk {version('yoga-kiosk')} on {platform.platform()}\n{findings}\n", encoding="utf-8"
        )
    raise typer.Exit(int(not all(result.passed for result in results)))


def _check_camera(name: str | None, seconds: float, record: Path | None) -> list["CheckResult"]:
    from kiosk.capture.kinect.writer import write_recording
    from kiosk.capture.live_camera import LiveCamera
    from kiosk.capture.sources import open_source
    from kiosk.doctor.camera import CameraCheck, check_mains
    from kiosk.doctor.check_result import CheckResult, attempt

    check, saved = CameraCheck(), []
    try:
        with contextlib.closing(open_source(name)) as source:
            frames = check.watch(takewhile(lambda frame: frame.time_s < seconds, source))
            if record:
                saved = [
                    attempt(
                        "recording",
                        lambda: f"{record} holds {write_recording(record, frames)} frames, with pictures.",
                    )
                ]
            deque(frames, maxlen=0)
    except KioskError as error:
        return [CheckResult("camera", False, str(error))]
    mains = (
        [check_mains(source.choice.mains_hz)] if isinstance(source, LiveCamera) and source.choice.needs_mains else []
    )
    return [*check.results(source.name), *mains, *saved]


def _check_speaker() -> "CheckResult":
    from kiosk.doctor.check_result import attempt
    from kiosk.system.hardware_settings import HardwareSettings
    from kiosk.voice.speaker import Speaker

    with contextlib.closing(Speaker(HardwareSettings.load().sound_output)) as speaker:
        return attempt("speaker", speaker.describe)
