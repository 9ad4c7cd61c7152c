"""Names a pose by its nearest template, on either side and from any heading."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from poses.body.details import Detail
from poses.body.geometry import unit
from poses.body.skeleton import Array, Side, Skeleton, mirror_joints
from poses.families import FAMILIES, Family
from poses.recognition.network_outputs import Classification
from poses.recognition.similarity import Gallery
from poses.template import IDLE_POSE, RANGE_FORMS, Template

# Nearness is the cosine between embeddings, less this for each degree between the bodies. The cosine tolerates
# variants, such as a tree with hands on hips; the angle tells apart poses that the network was not trained on.
_NEARNESS_A_DEGREE = 0.003
# Only the family `other` affects naming: nearness falls by how much likelier it is for the body than the template.
_OTHER_PENALTY = 1.0
_OTHER = FAMILIES.index(Family.OTHER)
# Bodies this alike are the same pose whatever the network thinks, so a new template needs no training.
_CLOSE_DEG = 10.0
_CLOSE_BONUS_A_DEGREE = 0.06
# "None of them" competes as if it were a template at this nearness.
_UNKNOWN_NEARNESS = 0.5
_SHARPNESS = 14.0
# Nearness falls by this for each degree that the back is bent outside the pose's own curves, which tells cat from cow.
_NEARNESS_A_BEND_DEGREE = 0.004
# When a step or `--pose` says what is being attempted, that pose gains this much nearness.
_ATTEMPTED_BONUS = 0.2
# Only a body within this of the attempted pose gets the bonus.
_ATTEMPTED_DEG = 18.0
# A body within this of the attempted pose is a bad try at it, unless it is plainly something else.
_BAD_TRY_DEG = 26.0
# It is another pose when that is nearer by this much, and by this share of what is left.
_CLEARLY_NEARER_DEG = 7.0
_CLEARLY_NEARER_SHARE = 0.7
# It is someone standing idle when that is nearer by this much.
_IDLER_DEG = 2.5
# Unless it is within this of the pose...
_WELL_MATCHED_DEG = 11.0
# ...it is no yoga when the family `other` is this much likelier for it than for the pose.
_NO_YOGA_CHANCE = 0.6
_SIDE_MARGIN_DEG = 2.0
# A studio's new pose within this of another pose is its twin. The two share their chance, and the nearer is named.
_TWIN_DEG = 8.0
# An instructor's take is named before a starter that fits this much better, since a starter has many forms.
_OWN_LEAD_DEG = 5.0


@dataclass(frozen=True)
class Match:
    template: Template
    side: Side | None  # None for a pose with one side, and when the side is uncertain
    chance: float
    is_a_try: bool = False  # at the attempted pose, however bad

    @property
    def knows_side(self) -> bool:
        return self.side is not None or not self.template.pose.two_sided


class Namer:
    def __init__(self, templates: Sequence[Template], classify: Callable[[Array], tuple[Array, Array]]) -> None:
        """Embed each template. `classify` takes still bodies to family probabilities and embeddings."""
        self._templates = templates
        forms = [template.right_forms for template in templates]
        self._first_forms = np.cumsum([0, *map(len, forms[:-1])])
        self._owners = np.repeat(np.arange(len(forms)), list(map(len, forms)))
        left = np.concatenate(forms)
        self._gallery = Gallery(np.stack([left, mirror_joints(left)]))
        # An easier form that is another position names its pose only when that is attempted.
        self._is_elsewhere = np.zeros(len(left), dtype=bool)
        self._is_elsewhere[np.cumsum(list(map(len, forms))) - 1] = [template.easier_is_apart for template in templates]
        self._is_used, self._needs_easier = ~self._is_elsewhere, False
        self._attempted = np.zeros(len(templates), dtype=bool)
        # Variants move a pose's embedding too little to be worth their time at start-up.
        answers = [classify(template.forms[:RANGE_FORMS]) for template in templates]
        self._embeddings = unit(np.array([embeddings.sum(axis=0) for _, embeddings in answers]))
        self._other_chances = np.array([families[0, _OTHER] for families, _ in answers])
        bends = [template.form_details[:, Detail.BACK_FORWARD_DEG] for template in templates]
        self._bends_deg = np.array([(each.min(), each.max()) for each in bends]).T
        self._knows_bends = np.array([bool(template.details) for template in templates])
        self._leads_deg = _OWN_LEAD_DEG * np.array([not template.starter for template in templates])
        self._twins = np.eye(len(templates), dtype=bool)
        for own in np.flatnonzero([not template.other_forms for template in templates]):
            is_twin = self._by_side_deg(Skeleton.exact(templates[own].joints))[1].min(axis=0) < _TWIN_DEG
            self._twins[own, is_twin] = self._twins[is_twin, own] = True

    def attempting(self, slug: str, easier: bool = False) -> Self:
        """A copy of this namer that names only the pose `slug`.

        With `easier`, an easier form that is another position must be matched: the full pose does not pass for it.
        """
        namer = copy.copy(self)
        namer._attempted = np.array([template.pose.slug == slug for template in self._templates])
        namer._is_used = self._is_used | namer._attempted[self._owners]
        namer._needs_easier = easier and bool(self._is_elsewhere[namer._attempted[self._owners]].any())
        return namer

    def nearest_deg(self, skeleton: Skeleton) -> float:
        """The mean limb angle to the nearest form of any template."""
        return float(self._by_side_deg(skeleton)[1].min())

    def match(self, skeleton: Skeleton, classification: Classification) -> Match:
        """The likeliest template, with its chance against the others and against a pose that has none."""
        by_form_deg, by_side_deg = self._by_side_deg(skeleton)
        apart_deg = by_side_deg.min(axis=0)
        extra_other_chances = np.maximum(classification.families[_OTHER] - self._other_chances, 0)
        nearness = self._embeddings @ classification.embedding - _OTHER_PENALTY * extra_other_chances
        nearness -= _NEARNESS_A_DEGREE * apart_deg + _NEARNESS_A_BEND_DEGREE * self._bend_outside_deg(skeleton)
        nearness += _CLOSE_BONUS_A_DEGREE * np.maximum(_CLOSE_DEG - apart_deg, 0)
        nearness += _ATTEMPTED_BONUS * (self._attempted & (apart_deg < _ATTEMPTED_DEG))
        chances = softmax(_SHARPNESS * np.append(nearness, _UNKNOWN_NEARNESS))[:-1]
        rivals = self._attempted if self._attempted.any() else self._twins[chances.argmax()]
        best = int(np.where(rivals, apart_deg - self._leads_deg, np.inf).argmin())
        template, side = self._templates[best], _side(self._templates[best], *by_side_deg[:, best])
        nearest_form = np.where(self._owners == best, by_form_deg.min(axis=0), np.inf).argmin()
        if self._needs_easier and not self._is_elsewhere[nearest_form]:
            return Match(template, side, 0.0)
        is_a_try = self._attempted[best] and self._is_a_try(apart_deg, best, extra_other_chances[best])
        return Match(template, side, float(chances[self._twins[best]].sum()), bool(is_a_try))

    def _is_a_try(self, apart_deg: Array, attempted: int, extra_other_chance: float) -> bool:
        """Whether a body this far from each template is a try at the attempted one."""
        own_deg, nearest_deg = apart_deg[attempted], apart_deg.min()
        is_another_pose = own_deg - nearest_deg > max(_CLEARLY_NEARER_DEG, _CLEARLY_NEARER_SHARE * nearest_deg)
        is_idle = self._templates[int(apart_deg.argmin())].pose.slug == IDLE_POSE and own_deg - nearest_deg > _IDLER_DEG
        is_no_yoga = extra_other_chance > _NO_YOGA_CHANCE and own_deg > _WELL_MATCHED_DEG
        return own_deg < _BAD_TRY_DEG and not (is_another_pose or is_idle or is_no_yoga)

    def _by_side_deg(self, skeleton: Skeleton) -> tuple[Array, Array]:
        """The mean limb angle to each form (sides, forms), and to each template's nearest (sides, templates)."""
        by_form_deg = np.where(self._is_used, self._gallery.difference_deg(skeleton), np.inf)
        return by_form_deg, np.minimum.reduceat(by_form_deg, self._first_forms, axis=1)

    def _bend_outside_deg(self, skeleton: Skeleton) -> Array:
        """How far the back is surely bent outside the curves of each template's forms."""
        if skeleton.details is None:
            return np.zeros(len(self._templates))
        bend_deg, error_deg = (
            each[Detail.BACK_FORWARD_DEG] for each in (skeleton.details.values, skeleton.details.errors)
        )
        return np.maximum(abs(bend_deg - bend_deg.clip(*self._bends_deg)) - error_deg, 0) * self._knows_bends


def _side(template: Template, left_deg: float, right_deg: float) -> Side | None:
    if not template.pose.two_sided or abs(left_deg - right_deg) < _SIDE_MARGIN_DEG:
        return None
    return "left" if left_deg < right_deg else "right"
