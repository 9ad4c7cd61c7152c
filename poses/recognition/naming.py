"""Names a pose by its nearest template, on either side and from any heading."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from poses.body.geometry import unit
from poses.body.skeleton import Array, Side, Skeleton, mirror_joints
from poses.families import FAMILIES, Family
from poses.recognition.network_outputs import Classification
from poses.recognition.similarity import Gallery
from poses.template import Template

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
# When a step or `--pose` says what is being attempted, that pose gains this much nearness.
_ATTEMPTED_BONUS = 0.2
# Only a body within this of the attempted pose gets the bonus.
_ATTEMPTED_DEG = 18.0
_SIDE_MARGIN_DEG = 2.0


@dataclass(frozen=True)
class Match:
    template: Template
    side: Side | None  # None for a pose with one side, and when the side is uncertain
    chance: float

    @property
    def can_grade(self) -> bool:
        return self.side is not None or not self.template.pose.two_sided


class Namer:
    def __init__(self, templates: Sequence[Template], classify: Callable[[Array], tuple[Array, Array]]) -> None:
        """Embed each template. `classify` takes still bodies to family probabilities and embeddings."""
        self._templates = templates
        forms = [template.forms for template in templates]
        self._first_forms = np.cumsum([0, *map(len, forms[:-1])])
        left = np.concatenate(forms)
        self._gallery = Gallery(np.stack([left, mirror_joints(left)]))
        families, embeddings = classify(left)
        self._embeddings = unit(np.add.reduceat(embeddings, self._first_forms))
        self._other_chances = families[self._first_forms, _OTHER]
        self._attempted = np.zeros(len(templates), dtype=bool)

    def attempting(self, slug: str) -> Self:
        """A copy of this namer that names only the pose `slug`."""
        namer = copy.copy(self)
        namer._attempted = np.array([template.pose.slug == slug for template in self._templates])
        return namer

    def nearest_deg(self, skeleton: Skeleton) -> float:
        """The mean limb angle to the nearest form of any template."""
        return float(self._gallery.difference_deg(skeleton).min())

    def match(self, skeleton: Skeleton, classification: Classification) -> Match:
        """The likeliest template, with its chance against the others and against a pose that has none."""
        by_side_deg = np.minimum.reduceat(self._gallery.difference_deg(skeleton), self._first_forms, axis=1)
        apart_deg = by_side_deg.min(axis=0)
        extra_other_chance = np.maximum(classification.families[_OTHER] - self._other_chances, 0)
        nearness = self._embeddings @ classification.embedding - _OTHER_PENALTY * extra_other_chance
        nearness += _ATTEMPTED_BONUS * (self._attempted & (apart_deg < _ATTEMPTED_DEG)) - _NEARNESS_A_DEGREE * apart_deg
        nearness += _CLOSE_BONUS_A_DEGREE * np.maximum(_CLOSE_DEG - apart_deg, 0)
        chances = softmax(_SHARPNESS * np.append(nearness, _UNKNOWN_NEARNESS))[:-1]
        best = int((self._attempted if self._attempted.any() else chances).argmax())
        left_deg, right_deg = by_side_deg[:, best]
        sided = self._templates[best].pose.two_sided and abs(left_deg - right_deg) >= _SIDE_MARGIN_DEG
        return Match(
            self._templates[best],
            ("left" if left_deg < right_deg else "right") if sided else None,
            float(chances[best]),
        )
