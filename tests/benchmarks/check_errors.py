"""Measures each check's error with depth and without, and prints `assets/check-errors.toml`.

Run it again whenever the tracker, a measure or the catalogue changes.
"""

from collections import defaultdict

import numpy as np
from tracked_samples import MEASURING, tracked_samples

from kiosk.content.assets import catalogue
from kiosk.content.starters import starter_template
from poses.body.skeleton import mirror_joints
from poses.grading.uncertainty import forecast
from poses.recognition.similarity import difference_deg, with_likely_z

# Views in which a measure is forecast to be far worse than this never speak, so they are not what is measured.
PLAUSIBLE_DEG = 12.0
# A skeleton this far from the truth would not be named as the pose, and so would not be graded.
NAMEABLE_DEG = 30.0
ENOUGH = 15
# A forecast is never scaled below this, as (without depth, with depth). Real people are not measured here, and
# without depth a check that is blind looks exact, since most members are near the reference.
LEAST_SCALE = (0.85, 0.6)


def scales(pair, fallbacks):
    """Such that nine errors in ten are within 1.645 scaled forecasts, as for a normal distribution."""
    return [
        max(round(float(np.quantile(ratios, 0.9)) / 1.645, 2), least) if len(ratios) >= ENOUGH else fallback
        for ratios, least, fallback in zip(pair, LEAST_SCALE, fallbacks, strict=True)
    ]


def main():
    ratios = defaultdict(lambda: ([], []))
    for slug, truth, *skeletons in tracked_samples(MEASURING):
        pose, forms = catalogue()[slug], starter_template(slug).forms
        is_right = difference_deg(mirror_joints(truth), forms).min() < difference_deg(truth, forms).min()
        for has_depth, skeleton in enumerate(skeletons):
            if difference_deg(skeleton.joints, truth) > NAMEABLE_DEG:
                continue
            results = forecast(pose.probes, with_likely_z(skeleton.mirrored() if is_right else skeleton, forms))
            for key, probe in {probe.key: probe for probe in pose.probes if probe.key in results}.items():
                value_deg, error_deg, _ = results[key]
                miss_deg = abs(value_deg - probe.value_deg(mirror_joints(truth) if is_right else truth))
                if error_deg < PLAUSIBLE_DEG and not np.isnan(miss_deg):
                    for group in (slug, "any"):
                        ratios[group, probe.measure][has_depth].append(miss_deg / error_deg)

    print("# Each measure's error in each pose, as a multiple of its forecast: [without depth, with depth].")
    print("# Measured on simulated members by tests/benchmarks/check_errors.py, which writes this file.")
    pooled = {name: scales(pair, (1.0, 1.0)) for (group, name), pair in ratios.items() if group == "any"}
    for group in ("any", *catalogue()):
        print(f"\n[{group}]")
        for name in sorted(name for its_group, name in ratios if its_group == group):
            print(f"{name} = {scales(ratios[group, name], pooled[name])}")


if __name__ == "__main__":
    main()
