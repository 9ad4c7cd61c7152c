"""What the kiosk must never say, whoever wrote the sentence. It matches patterns, and cannot judge meaning."""

import re

from poses.families import Family
from poses.sequence import SequenceTemplate
from poses.side_slots import fill_sides
from poses.template import SENTENCE_FIELDS, Pose

MAX_CUE_WORDS = 10
# A warning to stop when it hurts is allowed, although it names pain.
_WARNING = r"\b(stop|come out|ease off) if (you feel|it|there is) (any |a )?(pain\w*|dizz\w+|hurts|discomfort)"

# A pattern, why it is ruled out, and the family that it is limited to, if any.
_RULES: tuple[tuple[str, str, Family | None], ...] = (
    (r"(?<!breathe )deep(?! breath)\w*|f[ua]rther|push\w*|forc\w+|harder", "it asks for more range", None),
    (r"bounc\w+|as (far|low|high|wide) as", "it asks for more range", None),
    (r"(touch|reach|grab)\w* (for )?(the (floor|ground|mat)|your toes)", "it asks for more range", None),
    (r"(match|copy|like)\w* (the|your) (teacher|instructor|picture)", "it asks for someone else's range", None),
    (r"lock\w*", "a locked joint is at risk", None),
    (r"straighten\w* .*(legs?|knees?)|(legs?|knees?) straight", "it strains the hamstrings", Family.FORWARD_BEND),
    (r"heels? (down|(on|to|toward)s? the (floor|ground|mat))", "it asks for more range", Family.FORWARD_BEND),
    (r"press\w* .*knees?|knees (down )?(to|toward)s? the (floor|ground)", "it levers the knees", None),
    (r"pull\w*|lever\w*|crank\w*|use your (arms?|hands?|elbows?) to", "it levers the body with the arms", None),
    (r"squar\w+ .*(hips|pelvis)|(hips|pelvis) square|tuck\w* .*(tail ?bone|pelvis)", "it strains the back", None),
    (r"(drop|throw|tip|let)\w* .*head .*back|screen|monitor|display", "it strains the neck", None),
    (r"straighten\w* .*(arms?|elbows?)|(arms?|elbows?) straight|higher", "it forces a back bend", Family.BACK_BEND),
    (r"hold\w* .*breath|(don't|stop|not) breath\w*", "nobody should hold their breath", None),
    (r"pain\w*|dizz\w+|hurts?|burn\w*|discomfort", "it makes light of pain or dizziness", None),
    (r"your (weight|breath\w*)|effort|tense", "the camera does not measure that", None),
    (r"(un)?safe\w*|perfect\w*|wrong\w*|incorrect\w*|bad(ly)?", "it passes a judgement that the kiosk cannot", None),
    (r"cure\w*|heal(s|ing)?|treat\w*|prevent\w*|reliev\w+|detox\w*|injur\w+", "it is a medical claim", None),
    (r"fat|belly|skinny|overweight|stiff|weak|inflexible", "it is a remark on the member's body", None),
    (r"pivot\w*|(twist|rotate|swivel)\w* (on )?your (\w+ )?knees?", "it turns a loaded knee", None),
    (r"(foot|heel|hands?) (\w+ )?(on|onto|against) (your|the) (\w+ )?knees?", "it loads the side of a knee", None),
)


def wording_violations(pose: Pose) -> list[str]:
    """A message for each of the pose's sentences that may not be said."""
    cues = [cue for cue in (fill_sides(pose.easier), *(check.as_typed for check in pose.checks)) if cue]
    found = [f'"{cue}" is over {MAX_CUE_WORDS} words' for cue in cues if len(cue.split()) > MAX_CUE_WORDS]
    for sentence in (*cues, *(fill_sides(getattr(pose, name)) for name in SENTENCE_FIELDS)):
        found += _violations(sentence, pose.family)
    return list(dict.fromkeys(found))


def sequence_violations(sequence: SequenceTemplate) -> list[str]:
    """A message for each of the sequence's sentences that may not be said."""
    found = [*_violations(fill_sides(sequence.enter), None), *_violations(fill_sides(sequence.leave), None)]
    for position in sequence.positions:
        for call in map(fill_sides, (position.call, position.easier_call)):
            found += [f'"{call}" is over {MAX_CUE_WORDS} words'] * (len(call.split()) > MAX_CUE_WORDS)
            found += _violations(call, position.template.pose.family if position.template else None)
    return list(dict.fromkeys(found))


def _violations(sentence: str, of_family: Family | None) -> list[str]:
    plain = re.sub(_WARNING, "", " ".join(sentence.lower().replace("’", "'").split()))
    return [
        f'"{sentence}" says "{words[0]}", and {reason}'
        for pattern, reason, family in _RULES
        if family in (None, of_family) and (words := re.search(rf"\b({pattern})\b", plain))
    ]
