"""What a new pose can borrow from the poses that are most like it."""

from collections.abc import Iterable
from typing import Literal

from poses.authoring.editing import RefusedEdit, apply_edit
from poses.authoring.from_takes import as_body, as_detail_values
from poses.authoring.shape_cautions import cautions_for_shape
from poses.body.details import mirror_details
from poses.body.geometry import unit
from poses.body.skeleton import Array, Joint, mirror_joints
from poses.cautions import Caution
from poses.recognition.similarity import difference_deg
from poses.template import Check, Template

_MOST_SIMILAR = 3
# Beyond this, another pose's words would make no sense in this one.
_LIKE_DEG = 40.0
_TWIN_DEG = 10.0
# When more than this share of the line across hips and shoulders points at the camera, a body is within 30° of side on.
_SIDE_ON_ABOVE = 0.87
# When less than this share of that line points at the camera, a body is within 30° of front on.
_FRONT_ON_BELOW = 0.5


def facing_of(joints: Array) -> Literal["front", "side", "diagonal"]:
    left = joints[[Joint.LEFT_HIP, Joint.LEFT_SHOULDER]] - joints[[Joint.RIGHT_HIP, Joint.RIGHT_SHOULDER]]
    toward = abs(unit(left.sum(axis=0))[2])
    return "side" if toward > _SIDE_ON_ABOVE else "front" if toward < _FRONT_ON_BELOW else "diagonal"


def most_similar(template: Template, others: Iterable[Template]) -> list[Template]:
    """The few other templates that resemble this one, closest first."""
    apart = [(min(_apart_deg(template, other)), other) for other in others if other.pose.slug != template.pose.slug]
    return [other for degrees, other in sorted(apart, key=lambda pair: pair[0])[:_MOST_SIMILAR] if degrees < _LIKE_DEG]


def twin_of(template: Template, others: Iterable[Template]) -> Template | None:
    """A template so like this one that free practice could not tell them apart, if there is one."""
    return next(
        (other for other in most_similar(template, others) if min(_apart_deg(template, other)) < _TWIN_DEG), None
    )


def guessed_cautions(template: Template, others: Iterable[Template]) -> tuple[Caution, ...]:
    """Guess a new pose's cautions: those of the most similar pose, and those that its own shape calls for."""
    cautions = [
        caution for like in most_similar(template, others)[:1] for caution in (*like.pose.skip, *like.pose.care)
    ]
    return tuple(dict.fromkeys([*cautions, *cautions_for_shape(template.joints)]))


def with_guesses(template: Template, others: Iterable[Template]) -> Template:
    """A new pose's template with its view and its cautions guessed. Those that it has already are kept."""
    pose, guessed = template.pose, guessed_cautions(template, others)
    skip = dict.fromkeys([*pose.skip, *(caution for caution in guessed if caution not in pose.care)])
    return apply_edit(template, {"faces": facing_of(template.joints), "skip": tuple(skip)})


def other_side(template: Template) -> Template:
    """Mirror a template whose take led with the right.

    Its checks are dropped, since they were chosen for the unmirrored body.
    """
    details = template.details and as_detail_values(mirror_details(template.form_details[0]))
    mirrored = {"reference": as_body(mirror_joints(template.joints)), "details": details}
    mirrored |= {"targets_deg": {}, "spread_deg": {}}
    return apply_edit(template.model_copy(update=mirrored), {"checks": ()})


def suggested_checks(template: Template, others: Iterable[Template]) -> list[Check]:
    """Checks of similar poses that this reference passes, turned to its side. An instructor must still choose."""
    found: dict[tuple[str, str], Check] = {}
    for donor in most_similar(template, others):
        as_is, mirrored = _apart_deg(template, donor)
        for check in donor.pose.checks:
            check = check.mirrored() if donor.pose.two_sided and mirrored < as_is else check
            try:
                apply_edit(template, {"checks": [check]})
            except RefusedEdit:
                continue
            found.setdefault(check.kind, check)
    return list(found.values())


def _apart_deg(template: Template, other: Template) -> tuple[float, float]:
    """How far a template is from the other's left side, and from its right."""
    left, right = (difference_deg(template.joints, forms).min() for forms in (other.forms, mirror_joints(other.forms)))
    return float(left), float(right)
