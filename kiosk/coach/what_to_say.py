"""What the coach means to say. A message becomes words only when it is spoken or shown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from kiosk.coach.sentence_names import Line
from kiosk.content.assets import grading_rules
from poses.body.skeleton import Side
from poses.classes.flows import Step
from poses.side_slots import fill_sides
from poses.template import Check, Pose

_FACINGS = {"front": Line.FACE_FRONT, "side": Line.FACE_SIDE, "diagonal": Line.FACE_DIAGONAL}


class Purpose(Enum):
    OTHER = auto()
    WAY_IN = auto()
    WAY_OUT = auto()  # it is said again if it is cut off
    WARNING = auto()  # it is put off by whatever cuts in, but never dropped


@dataclass(frozen=True)
class Message:
    words: Line | str  # one of the coach's lines, or a template's sentence
    side: Side | None = None
    pose_name: str = ""
    purpose: Purpose = Purpose.OTHER

    @property
    def text(self) -> str:
        words = self.words.text if isinstance(self.words, Line) else self.words
        filled = fill_sides(words, self.side or "left", {"left": Line.LEFT.text, "right": Line.RIGHT.text})
        return filled.replace("{pose}", self.pose_name) if isinstance(self.words, Line) else filled


def sentences(*texts: str) -> list[str]:
    """Split texts into the sentences that are spoken and captioned one at a time."""
    return [sentence for text in texts for sentence in re.split(r"(?<=[.!?])\s+", text) if sentence]


def title(pose: Pose, side: Side | None = None) -> Message:
    return Message(Line.POSE_ON_A_SIDE if side else Line.POSE, side, pose.name)


def instructions(step: Step) -> list[Message]:
    written: Sequence[Line | str] = step.way_in
    return [Message(words, step.side, purpose=Purpose.WAY_IN) for words in written or [Line.NO_WORDS]]


def way_in(step: Step) -> list[Message]:
    return [title(step.pose, step.side), Message(_FACINGS[step.pose.faces]), *instructions(step)]


def way_out(step: Step) -> Message | None:
    return Message(step.way_out, step.side, purpose=Purpose.WAY_OUT) if step.way_out else None


def easier_cue(pose: Pose, side: Side | None) -> Message:
    return Message(pose.easier or Line.EASIEST, side)


def correction(check: Check) -> Message:
    return Message(check.say or "", check.limb)


def leaving_out(pose: Pose) -> Message:
    return Message(Line.LEAVING_OUT, pose_name=pose.name)


def cues_of(pose: Pose) -> list[str]:
    """Everything that may be said during a hold, on either side."""
    left = [*map(correction, pose.checks), Message(pose.easier, "left")]
    right = [*(correction(check.mirrored()) for check in pose.checks), Message(pose.easier, "right")]
    return _distinct(message.text for message in (left + right if pose.two_sided else left))


def phrases_of(steps: Sequence[Step]) -> list[str]:
    """Everything that the steps may call for, in the order that it will be wanted."""
    phrases: list[str] = []
    for step in steps:
        phrases += [*sentences(*(message.text for message in way_in(step))), *cues_of(step.pose)]
        phrases += sentences(*(message.text for message in (way_out(step), leaving_out(step.pose)) if message))
    return _distinct(phrases)


def standard_phrases() -> list[str]:
    """The sentences of the coach's own lines that need no pose's name, and the cues that any pose may draw."""
    cues = (correction(each).text for check in grading_rules("").checks for each in (check, check.mirrored()))
    return sentences(*(line.text for line in Line if "{pose}" not in line.text)) + _distinct(cues)


def _distinct(texts: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]
