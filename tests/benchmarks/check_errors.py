"""Measures each check's error with depth and without, and prints `assets/check-errors.toml`.

    python tests/benchmarks/check_errors.py PHOTOS

Errors are measured on simulated members. Without depth they are then widened until few of the real, labelled photos
in PHOTOS are corrected, since real bodies, clothes and cameras mislead in ways that simulated ones do not.
Run it again whenever the tracker, a measure or the checks change.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from tracked_samples import tracked_samples

from kiosk.content.assets import catalogue, checks_of, grading_rules
from kiosk.content.starters import starter_template, starter_templates
from kiosk.pipeline import make_namer
from kiosk.training.evaluation import answer
from kiosk.training.labelled_files import list_files
from poses.body.skeleton import mirror_joints
from poses.grading.grader import Grader
from poses.grading.uncertainty import forecast
from poses.recognition.similarity import difference_deg, with_likely_z

# Views in which a measure is forecast to be far worse than this never speak, so they are not what is measured.
PLAUSIBLE_DEG = 14.0
# A skeleton this far from the truth would not be named as the pose, and so would not be graded.
NAMEABLE_DEG = 30.0
ENOUGH = 15
# A forecast is never scaled below this, as (without depth, with depth). Real depth is not measured here, and
# without depth a check that is blind looks exact, since most members are near the reference.
LEAST_SCALE = (0.7, 0.6)
# Most real photos show right forms. One measure may correct this share of a pose's, or else one of them.
CORRECTED_SHARE = 0.04
WIDENING = 1.15
WIDEST_SCALE = 8.0


def scales(pair, fallbacks):
    """Such that four errors in five are within 1.28 scaled forecasts, as for a normal distribution."""
    return [
        max(float(np.quantile(ratios, 0.8)) / 1.28, least) if len(ratios) >= ENOUGH else fallback
        for ratios, least, fallback in zip(pair, LEAST_SCALE, fallbacks, strict=True)
    ]


def simulated_scales():
    """By pose, or "any", and then by measure."""
    ratios = defaultdict(lambda: ([], []))
    for slug, truth, *skeletons in tracked_samples():
        pose, forms = catalogue()[slug], starter_template(slug).right_forms
        probes = {probe.key: probe for probe in (*checks_of(pose), *pose.probes)}
        if difference_deg(mirror_joints(truth.joints), forms).min() < difference_deg(truth.joints, forms).min():
            truth, skeletons = truth.mirrored(), [each.mirrored() for each in skeletons]
        for has_depth, skeleton in enumerate(skeletons):
            if difference_deg(skeleton.joints, truth.joints) > NAMEABLE_DEG:
                continue
            for key, (value_deg, error_deg, _) in forecast(probes.values(), with_likely_z(skeleton, forms)).items():
                miss_deg = abs(value_deg - probes[key].value_deg(truth.joints, truth.details.values))
                for group in (slug, "any") * (error_deg < PLAUSIBLE_DEG):
                    ratios[group, probes[key].measure][has_depth].append(miss_deg / error_deg)
    pooled = {name: scales(pair, (1.0, 1.0)) for (group, name), pair in ratios.items() if group == "any"}
    table = {"any": pooled}
    for slug, pose in catalogue().items():
        checks = (*pose.probes, *grading_rules(slug).general_checks(starter_template(slug)))
        names = {check.measure for check in checks if not pose.rest}
        table[slug] = {name: scales(ratios[slug, name], pooled.setdefault(name, [1.0, 1.0])) for name in names}
    return table


def real_skeletons(folder):
    """By pose, the skeleton and side of each photo that is named as it is labelled."""
    namer, found = make_namer(starter_templates()), defaultdict(list)
    for each in (answer(file, namer) for file in list_files(folder) if file.pose in catalogue()):
        if each.pose == each.truth.pose:
            found[each.pose].append((each.skeleton, each.hold.side))
    return found


def widen(slug, table, photos):
    """Widen a pose's errors without depth, in place, until no measure corrects too many of its photos."""
    grader = Grader(starter_template(slug), replace(grading_rules(slug), scales=table))
    allowed = max(CORRECTED_SHARE * len(photos), 1)
    while photos:
        findings = [grader.grade(*photo).findings for photo in photos]
        faulty = [{each.check.measure for each in own if each.is_fault and not each.is_of_placing} for own in findings]
        too_many = [name for name in table if sum(name in own for own in faulty) > allowed]
        too_many = [name for name in too_many if table[name][0] < WIDEST_SCALE]
        for name in too_many:
            table[name][0] *= WIDENING
        photos = [photo for photo, own in zip(photos, faulty, strict=True) if own.intersection(too_many)]


def main():
    table = simulated_scales()
    for slug, photos in real_skeletons(Path(sys.argv[1])).items():
        widen(slug, table[slug], photos)
    print("# Each measure's error in each pose, as a multiple of its forecast: [without depth, with depth].")
    print("# Measured by tests/benchmarks/check_errors.py, which writes this file.")
    for group, rows in table.items():
        print(f"\n[{group}]", *(f"{name} = [{a:.2f}, {b:.2f}]" for name, (a, b) in sorted(rows.items())), sep="\n")


if __name__ == "__main__":
    main()
