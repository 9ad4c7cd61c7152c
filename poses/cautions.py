"""What a member may ask the kiosk to be careful of."""

from enum import StrEnum


class Caution(StrEnum):
    KNEE = "knee"
    BACK = "back"
    NECK = "neck"
    SHOULDER = "shoulder"
    WRIST = "wrist"
    PREGNANCY = "pregnancy"
    BLOOD_PRESSURE = "blood-pressure"
    OSTEOPOROSIS = "osteoporosis"
    GLAUCOMA = "glaucoma"
    BALANCE = "balance"
    NO_FLOOR = "no-floor"
