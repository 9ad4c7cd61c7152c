"""Grades a body against a template: matches it to the nearest right form, and then applies the checks."""

from dataclasses import replace

import numpy as np

from poses.body.details import mirror_details
from poses.body.geometry import yaw_matrix
from poses.body.skeleton import Array, Side, Skeleton, mirror_joints
from poses.body.support import on_the_floor
from poses.grading.coverage import is_in_profile, unchecked, unseen_regions
from poses.grading.matching import TRUNK, Matched, Placing, RightForms
from poses.grading.rules import Rules
from poses.grading.scoring import Finding, Grade
from poses.grading.uncertainty import is_exact_enough, measure
from poses.grading.variants import with_room
from poses.recognition.similarity import Gallery, difference_deg, heading_rad
from poses.side_slots import names_a_side
from poses.template import RANGE_FORMS, Check, Priority, Template

# A body this far from every right form, on average, is not in the pose.
_OUT_OF_POSE_DEG = 30.0
# A part this far from every right form is plainly off, as (without depth, with depth).
_PLAINLY_OFF_DEG = {"trunk": (22.0, 18.0), "legs": (25.0, 18.0), "arms": (32.0, 24.0)}
# A sentence describes how a part is off when its measure accounts for this share of the angle.
_DESCRIBED_SHARE = 0.6
# A form that differs from its mirror image by more than this has two sides.
_LOPSIDED_DEG = 3.0
# A share of a smaller range than this would be mostly error.
_LEAST_RANGE_DEG = 10.0


class Grader:
    def __init__(self, template: Template, rules: Rules, easier: bool = False) -> None:
        """With `easier`, the member was asked for the easier form, and no cue may lead them into the full one."""
        self._template, self._rules, self._is_eased = template, rules, easier
        forms, details = template.right_forms, template.form_details
        self._is_figure = np.arange(len(forms)) >= len(template.forms)
        if not template.pose.two_sided:  # either hand may hold the chair
            lopsided = np.flatnonzero(difference_deg(mirror_joints(forms), forms) > _LOPSIDED_DEG)
            forms = np.concatenate([forms, mirror_joints(forms[lopsided])])
            details = np.concatenate([details, mirror_details(details[lopsided])])
            self._is_figure = np.append(self._is_figure, self._is_figure[lopsided])
        forms = forms @ np.swapaxes(yaw_matrix(heading_rad(forms, forms[0])), 1, 2)
        least_range = forms[RANGE_FORMS - 1] if len(template.forms) >= RANGE_FORMS else None
        self._gallery, self._right_forms = Gallery(forms), RightForms(forms, least_range)
        self._general = rules.general_checks(template)
        self._checks = [*template.pose.checks, *self._general]
        self._form_excesses_deg = [check.excess_deg(forms, details) for check in self._checks]
        self._targets_deg = {each.key: float(each.value_deg(forms[0], details[0])) for each in self._general}
        self._targets_deg |= template.targets_deg

    def grade(self, skeleton: Skeleton, side: Side | None = "left") -> Grade:
        """Grade a body. With no `side` for a pose that has two, it gets the better side's grade."""
        if self._template.pose.rest:
            return Grade()
        if side is None and self._template.pose.two_sided:
            grades = (self._grade(skeleton, each, knows_sides=False) for each in ("left", "right"))
            return max(grades, key=lambda grade: grade.score or 0)
        # In profile, colour alone often takes the near limb for the far one.
        return self._grade(skeleton, side or "left", skeleton.has_depth or not is_in_profile(skeleton.joints))

    def _grade(self, skeleton: Skeleton, side: Side, knows_sides: bool) -> Grade:
        template, body = self._template, skeleton if side == "left" else skeleton.mirrored()
        nearest = self._gallery.nearest(body)
        body, is_elsewhere = nearest.lend_z(body), template.is_easier_elsewhere and self._is_figure[nearest.number]
        unseen = unseen_regions(body, nearest.joints)
        is_full_pose_unasked = self._is_eased and template.is_easier_elsewhere and not is_elsewhere
        if nearest.apart_deg > _OUT_OF_POSE_DEG or unseen & {"legs", "trunk"} or is_full_pose_unasked:
            return Grade()
        matched = self._right_forms.match(body, nearest.turn)
        measured = measure([*template.pose.probes, *self._general], body, self._rules.scales)
        findings = self._check_findings(measured, matched)
        findings += [self._finding_of(each, body, nearest.joints) for each in matched.placings if self._rules.placing]
        withheld = [each for each in findings if each.is_fault and not self._may_be_said(each.check, knows_sides)]
        findings = [each for each in findings if each not in withheld]
        essential = template.pose.checks or [check for check in self._general if check.priority is Priority.JOINT]
        return Grade(
            tuple(each if side == "left" else replace(each, check=each.check.mirrored()) for each in findings),
            unchecked(essential, findings, withheld, is_in_profile(body.joints)) | {each: each for each in unseen},
            None if is_elsewhere else self._range_percent(measured),
        )

    def _check_findings(self, measured: dict[str, tuple[float, float]], matched: Matched) -> list[Finding]:
        findings = (
            Finding(
                with_room(check, excesses_deg, matched.off_by_form_deg, self._is_figure),
                *measured[check.key],
                self._targets_deg[check.key],
            )
            for check, excesses_deg in zip(self._checks, self._form_excesses_deg, strict=True)
            if check.key in measured and check.key in self._targets_deg
        )
        return [each for each in findings if each.is_fault or is_exact_enough(each.check, each.error_deg)]

    def _finding_of(self, placing: Placing, body: Skeleton, form: Array) -> Finding:
        """A part's placing as a finding, in the words that best describe how it is off."""
        part, limit_deg = placing.part, _PLAINLY_OFF_DEG[placing.part.region][body.has_depth]
        # A hand or foot that bears weight cannot simply be raised or moved.
        is_free = part is not TRUNK and not on_the_floor(form)[part.bones[1][1]]
        offered = [*self._rules.placing[part.region], *self._rules.placing.get(f"free-{part.region}", ()) * is_free]
        check, *worded = (each if part.limb == "left" else each.mirrored() for each in offered)
        if placing.off_deg > limit_deg and worded:
            off_deg = [float(each.excess_deg(body.joints) - each.excess_deg(placing.corrected)) for each in worded]
            check = worded[int(np.argmax(off_deg))] if max(off_deg) > _DESCRIBED_SHARE * placing.off_deg else check
        check = check.model_copy(update={"limit_deg": check.sign * limit_deg})
        return Finding(check, check.sign * placing.off_deg, placing.error_deg, 0.0, is_of_placing=True)

    def _may_be_said(self, check: Check, knows_sides: bool) -> bool:
        """Whether a fault may be spoken. An easier form may put the arms anywhere, as on the hips or a chair."""
        if self._is_eased and check.region == "arms" and check.priority is not Priority.JOINT:
            return False
        return knows_sides or not names_a_side(check.say or "")

    def _range_percent(self, measured: dict[str, tuple[float, float]]) -> float | None:
        probe = self._template.pose.range
        if probe is None or probe.key not in measured or self._targets_deg.get(probe.key, 0) < _LEAST_RANGE_DEG:
            return None
        value_deg, error_deg = measured[probe.key]
        return max(100 * value_deg / self._targets_deg[probe.key], 0) if is_exact_enough(probe, error_deg) else None
