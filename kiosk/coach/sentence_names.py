"""Names for the coach's own sentences. Their words are in `assets/lines.toml`."""

from enum import Enum, auto

from kiosk.content import assets


class Line(Enum):
    LEFT = auto()
    RIGHT = auto()
    POSE = auto()
    POSE_ON_A_SIDE = auto()
    FACE_FRONT = auto()
    FACE_SIDE = auto()
    FACE_DIAGONAL = auto()
    LEAVING_OUT = auto()
    FIXED = auto()
    SOUND_TEST = auto()
    WELCOME = auto()
    OPENING = auto()
    NO_WORDS = auto()
    HOLD = auto()
    REST = auto()
    RELEASE = auto()
    TAKE_YOUR_TIME = auto()
    OTHER_SIDE = auto()
    AGAIN = auto()
    ONLY_TIMING = auto()
    PAUSED = auto()
    STEPPED_OFF = auto()
    SKIPPED = auto()
    EASIEST = auto()
    GENTLER = auto()
    HURTS = auto()
    CALL_STAFF = auto()
    CARRY_ON = auto()
    COME_BACK = auto()
    SIDES_SWAPPED = auto()
    ADVANCED = auto()
    NOT_TODAY = auto()
    STOPPED = auto()
    TIMED = auto()
    FINISHED = auto()
    TAKE_A_POSE = auto()
    UNSURE = auto()
    NOBODY = auto()
    DARK = auto()
    BLOCKED = auto()
    FEET = auto()
    HEAD = auto()
    HANDS = auto()
    CUT_OFF = auto()
    TO_THE_SIDE = auto()
    FAR = auto()
    GET_READY = auto()
    LEFT_SIDE = auto()
    COUNTDOWN = auto()
    HOLD_STILL = auto()
    TAKEN = auto()
    REFUSED = auto()

    @property
    def text(self) -> str:
        return assets.lines()[self.name.lower()]
