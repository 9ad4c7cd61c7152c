"""The labels that the recogniser gives."""

from enum import StrEnum


class Family(StrEnum):
    STANDING = "standing"
    FORWARD_BEND = "forward-bend"
    SITTING = "sitting"
    TWISTING = "twisting"
    BACK_BEND = "back-bend"
    SUPINE = "supine"
    OTHER = "other"


class Phase(StrEnum):
    REST = "rest"
    ENTERING = "entering"
    HOLDING = "holding"
    LEAVING = "leaving"


FAMILIES = tuple(Family)
PHASES = tuple(Phase)
