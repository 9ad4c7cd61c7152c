"""The angles that checks are made of.

Each is in degrees, is written for the left side, and does not depend on the body's size, place or heading.
Each has a sign and one axis, so that an error along the camera's line of sight cannot pass for a lean across it.
Each goes on growing with its fault, however large that is.
"""

from poses.body.measures import arms, bends, feet, legs, trunk
from poses.body.measures.measure import Measure

MEASURES = {
    name.replace("_", "-"): each
    for module in (arms, bends, feet, legs, trunk)
    for name, each in vars(module).items()
    if isinstance(each, Measure)
}
