"""Staff aim the camera, read doctor's checks, and choose the camera, its flip, the mains frequency and the sound."""

import contextlib
from dataclasses import replace
from functools import partial
from typing import Any

from kiosk.app.context import AppContext, Driver
from kiosk.app.journeys.staff_sign_in import sign_in_staff
from kiosk.capture.cameras import CameraChoice, offered_cameras
from kiosk.coach.cooldown import Cooldown
from kiosk.coach.observation import Observation
from kiosk.coach.sentence_names import Line
from kiosk.doctor.camera import CameraCheck, check_mains
from kiosk.doctor.check_result import CheckResult, attempt
from kiosk.doctor.software import check_software
from kiosk.errors import KioskError
from kiosk.screen.canvas import Button
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.set_up import SetUpPage, SetUpStatus
from kiosk.store.accounts import Account
from kiosk.system.hardware_settings import QUIETEST_PERCENT, HardwareSettings
from poses.body.skeleton import Array

_CHECK_EVERY_S = 1.5
_VOLUME_STEP = 10
_AUTOMATIC = "Automatic"


def open_set_up(context: AppContext) -> None:
    """Open the set-up page, behind a staff PIN.

    No PIN is asked when there is no account: on a new kiosk, or one whose records have failed.
    """

    def accounts() -> list[Account]:
        with contextlib.suppress(KioskError):
            return reading.result()
        return []

    def sign_in(found: list[Account]) -> None:
        if found:
            sign_in_staff(context, "Set-up", found, lambda _: SettingUp(context).show())
        else:
            SettingUp(context).show()

    reading = context.worker.ask(lambda store: store.accounts.all())
    context.work(accounts, sign_in)


class SettingUp(Driver):
    def __init__(self, context: AppContext) -> None:
        self._context, self._settings = context, HardwareSettings.load()
        self._check, self._next_check = CameraCheck(), Cooldown(_CHECK_EVERY_S)
        self._camera_results: list[CheckResult] = []
        self._mat_pixels: Array | None = None
        self._unsaved: list[CheckResult] = []
        self._is_watching = False
        self._software = context.worker.after(partial(check_software, context.worker.path))

    def show(self) -> None:
        self._check, self._is_watching = CameraCheck(), False
        self._context.go(SetUpPage(self._status, self._finish), driver=self)

    def see(self, observation: Observation) -> None:
        if not self._is_watching:  # a frame rate takes a while to measure
            self._is_watching = True
            self._next_check.restart(observation.time_s)
        self._check.add(observation.frame)
        if self._next_check.allows(observation.time_s):
            camera, check, self._check = self._context.camera, self._check, CameraCheck()
            failed = [CheckResult("camera", False, camera.fault)] if camera and camera.fault else None
            self._camera_results = failed or check.results(camera.name if camera else "The recording")
            self._mat_pixels = check.mat_pixels()

    def _status(self) -> SetUpStatus:
        context, camera = self._context, self._context.camera
        results = [
            *self._unsaved,
            *self._camera_results,
            *[check_mains(self._settings.mains_hz)] * bool(camera and camera.choice.needs_mains),
            attempt("speaker", context.voice.speaker.describe),
            *(self._software.result() if self._software.done() else ()),
            *(CheckResult("saving", False, warning) for warning in context.worker.warnings),
        ]
        faults = [(each.check, f"{each.finding} {each.remedy}") for each in results if not each.passed]
        return SetUpStatus(
            faults,
            [each.check for each in results if each.passed],
            self._mat_pixels,
            self._buttons(),
            can_flip=bool(camera),
        )

    def _buttons(self) -> list[Button]:
        settings, camera = self._settings, self._context.camera
        flip = [Button(f"Flip: {'on' if camera.choice.mirrored else 'off'}", self._flip)] if camera else []
        return [
            Button(f"Camera: {camera.name if camera else 'a recording'}", self._choose_camera),
            *flip,
            Button(f"Mains: {settings.mains_hz} Hz" if settings.mains_hz else "Mains: choose", self._choose_mains),
            Button("Sound output", self._choose_output),
            Button("Test sentence", self._test_sound),
            Button("Quieter", partial(self._change_volume, -_VOLUME_STEP)),
            Button(f"Volume: {settings.volume_percent}%", self._test_sound),
            Button("Louder", partial(self._change_volume, _VOLUME_STEP)),
        ]

    def _choose(self, title: str, about: str, field: str, choices: dict[Any, str]) -> None:
        def choose(value: object) -> None:
            self._change(**{field: value})
            self.show()

        chosen = getattr(self._settings, field)
        options = [Option(label, partial(choose, value), ticked=value == chosen) for value, label in choices.items()]
        self._context.go(Choice(title, about, lambda: options, self.show, shape=(2, 3), size=44))

    def _choose_camera(self) -> None:
        about = "A webcam has no depth, so it judges only what lies across its picture."
        self._choose("Camera", about, "source", offered_cameras())

    def _flip(self) -> None:
        """Flip the picture of the camera in use, or stop flipping it. Other cameras keep their own setting."""
        camera = self._context.camera
        assert camera
        flipped = replace(camera.choice, mirrored=not camera.choice.mirrored)
        camera.switch_to(flipped)
        others = self._settings.mirrored_cameras - {flipped.source}
        self._save(mirrored_cameras=others | {flipped.source} if flipped.mirrored else others)

    def _choose_mains(self) -> None:
        about = "It keeps the lights from flickering in a depth camera. Most of America has 60 Hz, and the rest 50."
        self._choose("Mains frequency", about, "mains_hz", {50: "50 Hz", 60: "60 Hz"})

    def _choose_output(self) -> None:
        outputs = {name: name for name in self._context.voice.speaker.outputs}
        self._choose(
            "Sound output",
            "Choose one, and listen for the test sentence.",
            "sound_output",
            {None: _AUTOMATIC, **outputs},
        )

    def _change_volume(self, step: int) -> None:
        self._change(volume_percent=min(max(self._settings.volume_percent + step, QUIETEST_PERCENT), 100))

    def _change(self, **changes: object) -> None:
        """Put a change into effect at once, and save it."""
        settings = self._save(**changes)
        camera, speaker = self._context.camera, self._context.voice.speaker
        if "sound_output" in changes:
            speaker.choose(settings.sound_output)
        speaker.volume_percent = settings.volume_percent
        if not changes.keys() & {"source", "mains_hz"}:
            self._test_sound()
        elif camera and "source" in changes:
            camera.switch_to(CameraChoice.as_saved(settings.source, settings))
        elif camera and camera.choice.needs_mains:
            camera.switch_to(replace(camera.choice, mains_hz=settings.mains_hz))

    def _save(self, **changes: object) -> HardwareSettings:
        self._settings = self._settings.model_copy(update=changes)
        try:
            self._settings.save()
            self._unsaved = []
        except KioskError as error:
            self._unsaved = [CheckResult("settings", False, str(error))]
        return self._settings

    def _test_sound(self) -> None:
        self._context.voice.recite([Line.SOUND_TEST.text])

    def _finish(self) -> None:
        self._context.worker.dropped = 0
        self._context.home()
