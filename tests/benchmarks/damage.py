"""Tracking under each kind of damage to depth, against colour alone and MediaPipe on the same simulated bodies.

    python tests/benchmarks/damage.py [--seed N] [--rounds N]

Seeds under 1000 are for tuning. The docs quote the default.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import harness
import numpy as np
from held_out import over_rooms, scenes, tracked

from kiosk.cli.options_and_output import print_table
from kiosk.content.assets import catalogue, grading_rules
from kiosk.content.starters import starter_template
from kiosk.simulation.demo_clip import write_clip
from kiosk.simulation.depth_damage import Damage
from kiosk.simulation.room import furniture_near, prop_beside
from poses.body.geometry import joint_angles_deg, length
from poses.body.skeleton import Joint, error_from_confidence, mirror_joints
from poses.grading.uncertainty import is_exact_enough
from poses.grading.uncertainty import measure as measure_probes
from poses.recognition.similarity import with_likely_z

DAMAGE = {"none": [], "outfit": [Damage.LEGGINGS, Damage.TOP]} | {kind.value: [kind] for kind in Damage}
THINGS = {"props": (prop_beside, 2), "furniture": (furniture_near, 1)}


def compare(kind, skeletons, attempt, scene):
    """The last skeleton against the truth. Each ratio is a miss over its forecast."""
    row, skeleton, truth = (
        {"kind": kind, "tracked": np.mean([bool(each) for each in skeletons])},
        skeletons[-1],
        scene.truth()[0],
    )
    if skeleton is None:
        return row
    row["angles"] = abs(joint_angles_deg(skeleton.joints) - joint_angles_deg(truth)).mean()
    if skeleton.details:
        true_details = scene.postures[0].details(scene.member.body.proportions)
        row["details"] = abs(skeleton.details.values - true_details) / skeleton.details.errors
    if skeleton.has_depth:
        # Without a floor, the room's origin is only a guess.
        misses = skeleton.joints - truth
        misses[:, 1] -= np.median(misses[:, 1]) if kind in ("cut-out", "shiny-floor") else 0
        row["joints"] = (length(misses) / error_from_confidence(skeleton.confidence))[Joint.HEAD :]
    if attempt.slug in catalogue():
        skeleton, truth = (skeleton, truth) if attempt.side == "left" else (skeleton.mirrored(), mirror_joints(truth))
        template = starter_template(attempt.slug)
        probes = {probe.key: probe for probe in template.pose.probes if not probe.reads_details}
        scales = grading_rules(attempt.slug).scales
        shown = measure_probes(probes.values(), with_likely_z(skeleton, template.forms), scales)
        measured = {key: pair for key, pair in shown.items() if is_exact_enough(probes[key], pair[1])}
        row["judged"] = [key in measured for key in probes]
        if kind != "colour alone":  # which knows nothing of these cameras' tilt
            row["checks"] = [
                abs(value - probes[key].value_deg(truth)) / error for key, (value, error) in measured.items()
            ]
    return row


def measure(job):
    rows, truths, rng = [], {}, np.random.default_rng(job[0])
    with tempfile.TemporaryDirectory() as folder:
        for number, (attempt, scene) in enumerate(scenes(*job)):
            joints = scene.member.joints(scene.postures[0])
            variants = {
                name: replace(scene, damage=dict.fromkeys(kinds, rng.random())) for name, kinds in DAMAGE.items()
            }
            variants |= {
                name: replace(scene, things=[make(joints, rng) for _ in range(count)])
                for name, (make, count) in THINGS.items()
            }
            rows += [compare(name, tracked(each.frames()), attempt, scene) for name, each in variants.items()]
            frames = list(scene.frames(with_depth=False))
            rows.append(compare("colour alone", tracked(frames), attempt, scene))
            write_clip(Path(path := f"{folder}/{number}.mp4"), frames)
            truths[path] = joint_angles_deg(joints)
        for path, peer in harness.peer(list(truths)).items():
            bodies = [harness.peer_joints(body) for _, body in peer["frames"]]
            rows.append({"kind": "MediaPipe", "tracked": np.mean([body is not None for body in bodies])})
            if bodies[-1] is not None:
                rows[-1]["angles"] = abs(joint_angles_deg(bodies[-1]) - truths[path]).mean()
    return rows


def summary(kind, rows):
    def within_twice(name):
        ratios = np.concatenate([row.get(name, []) for row in rows])
        return f"{(ratios[~np.isnan(ratios)] <= 2).mean():.0%}" if len(ratios) else ""

    angles_deg = np.mean([row["angles"] for row in rows if "angles" in row])
    tracked_share = np.mean([row["tracked"] for row in rows])
    judged = [each for row in rows for each in row.get("judged", [])]
    return [
        kind,
        f"{tracked_share:.1%}",
        f"{angles_deg:.1f}°",
        f"{np.mean(judged):.0%}" if judged else "",
        *map(within_twice, ("joints", "checks", "details")),
    ]


def main():
    rows = over_rooms(measure, __doc__, rounds=2)
    print_table(
        ["", "tracked", "angle error", "checks judged", "within twice the forecast: joints", "checks", "details"],
        (
            summary(kind, [row for row in rows if row["kind"] == kind])
            for kind in dict.fromkeys(row["kind"] for row in rows)
        ),
    )


if __name__ == "__main__":
    main()
