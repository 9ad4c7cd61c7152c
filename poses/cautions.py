"""What a member may ask the kiosk to be careful of."""

from enum import StrEnum


class Caution(StrEnum):
    KNEE = "knee"
    HIP = "hip"
    ANKLE = "ankle"
    BACK = "back"
    NECK = "neck"
    SHOULDER = "shoulder"
    WRIST = "wrist"
    PREGNANCY = "pregnancy"
    SURGERY_OR_BIRTH = "surgery-or-birth"
    BLOOD_PRESSURE = "blood-pressure"
    OSTEOPOROSIS = "osteoporosis"
    GLAUCOMA = "glaucoma"
    BALANCE = "balance"
    NO_FLOOR = "no-floor"
