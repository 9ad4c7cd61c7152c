"""The coach's own sentences. Those about a pose are in its template."""

from enum import StrEnum

from poses.template import Pose


def leaving_out(pose: Pose) -> str:
    return f"We'll leave out {pose.name}."


class Line(StrEnum):
    WELCOME = "Welcome. Touch the screen to begin."
    OPENING = "Come out of anything sharp, numb or dizzying. Call staff for chest pain."
    NO_WORDS = "Take the pose, as the figure shows."
    HOLD = "Hold here, and breathe."
    REST = "Rest here."
    RELEASE = "And release."
    TAKE_YOUR_TIME = "Take your time. Hold still when you are there."
    OTHER_SIDE = "Change to the other side."
    AGAIN = "Here it is again."
    ONLY_TIMING = "I can't make out the pose. I'll just keep time."
    PAUSED = "Paused."
    STEPPED_OFF = "Step onto the mat to carry on."
    SKIPPED = "Moving on."
    EASIEST = "I have nothing easier for this one."
    GENTLER = "Here is a gentler pose."
    HURTS = "Come out gently, and rest."
    CALL_STAFF = "Call staff if it doesn't ease."
    CARRY_ON = "Touch Carry on when you are ready."
    COME_BACK = "Come back in if you like, or rest."
    SIDES_SWAPPED = "That's the other side. We'll do this one first."
    ADVANCED = "This is a hard pose, so go gently."
    NOT_TODAY = "I suggest leaving this pose out today. Come out gently."
    STOPPED = "Let's finish there."
    TIMED = "Keeping time."
    FINISHED = "Well done, that's the end."
    TAKE_A_POSE = "Take a pose, and hold it."
    UNSURE = "I'm not sure which pose this is."

    NOBODY = "Step onto the mat. I can't see you."
    DARK = "It's too dark for me to see you."
    BLOCKED = "Something is in the way of the camera."
    FEET = "Step back, I can't see your feet."
    HEAD = "Step back, I can't see your head."
    HANDS = "Step back, I can't see your hands."
    CUT_OFF = "Move back, I can't see all of you."
    TO_THE_SIDE = "Move to the middle of the mat."
    FAR = "Come closer, you are too far away."

    GET_READY = "Go to the mat, and take the pose."
    LEFT_SIDE = "Lead with your left."
    COUNTDOWN = "Five. Four. Three. Two. One."
    HOLD_STILL = "Hold still."
    TAKEN = "Got it. Come and see."
    REFUSED = "I can't use that one."
