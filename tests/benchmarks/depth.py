"""Tracking and recognition with depth, on simulated recordings of bodies that no network was trained on.

    python tests/benchmarks/depth.py [--seed N] [starts] [moves] [still] [crossings]

Seeds under 1000 are for tuning. The docs quote the default.
"""

import argparse
import contextlib
import itertools
import multiprocessing
import tempfile
from dataclasses import replace
from pathlib import Path

import harness
import numpy as np

from kiosk import pipeline
from kiosk.capture.sources import open_file
from kiosk.cli.options_and_output import print_table
from kiosk.coach.events import Named
from kiosk.content.assets import catalogue, stances
from kiosk.content.starters import starter_templates
from kiosk.pipeline import make_namer, observe
from kiosk.simulation.attempts import random_attempt
from kiosk.simulation.scene import PasserBy, Scene
from poses.body.geometry import angle_deg, joint_angles_deg, length
from poses.body.skeleton import JOINT_COUNT, JOINT_NAMES, TWINS, Joint
from poses.families import FAMILIES, Family, Phase
from poses.results import Hold

BATCH = 5
STAGING = {
    "starts": {"hold_s": 2.4, "drop_share": 0.02},
    "moves": {"hold_s": 3.0, "move_s": 2.0, "drop_share": 0.02},
    "still": {"hold_s": 2.0, "sway_deg": 0.0, "fps": 30},
    "crossings": {"hold_s": 5 * PasserBy.crossing_s, "passer_by": True, "mirror": True},
}


def scene_for(kind, slug, seed):
    """Either side, any range or variant, a fault three times in ten, and up to 30° from the advised view."""
    rng = np.random.default_rng([seed, 99])
    attempt = replace(random_attempt(slug, rng), looseness_deg=3.0, aligned=True, turn_deg=rng.uniform(-30, 30))
    return Scene.staged([attempt], seed, **STAGING[kind]), attempt


def by_frame(timed_joints, scene):
    """(frames, joints, 3), NaN where nobody was found. Frames that the camera dropped whole are left out of `sent`."""
    joints, sent = np.full((len(scene.phases), JOINT_COUNT, 3), np.nan), np.zeros(len(scene.phases), dtype=bool)
    for time_s, found in timed_joints:
        sent[round(time_s * scene.fps)] = True
        if found is not None:
            joints[round(time_s * scene.fps)] = found
    return joints, sent


def run_batch(cases):
    with tempfile.TemporaryDirectory() as folder:
        staged = {f"{folder}/{seed}.mkv": (kind, *scene_for(kind, slug, seed)) for kind, slug, seed in cases}
        for path, (_, scene, _) in staged.items():
            scene.record(Path(path))
        ours = {
            file: list(rows)
            for file, rows in itertools.groupby(harness.kiosk("track", *staged), lambda row: row["file"])
        }
        compared = [path for path, (kind, *_) in staged.items() if kind in ("starts", "moves")]
        theirs = harness.peer(compared) if compared else {}
        namer = make_namer(starter_templates())
        return [measure(path, *staged[path], ours[path], theirs.get(path), namer) for path in staged]


def measure(path, kind, scene, attempt, rows, peer, namer):
    truth, holding = scene.truth(), np.array(scene.phases) == Phase.HOLDING
    joints, sent = by_frame(
        ((row["time"], row["joints"] and [row["joints"][name] for name in JOINT_NAMES]) for row in rows), scene
    )
    found = ~np.isnan(joints[:, 0, 0])
    trunks = [each[:, Joint.NECK] - each[:, Joint.PELVIS] for each in (joints, truth)]
    legs = np.arange(Joint.LEFT_SHOULDER, Joint.LEFT_HEEL)
    swapped = length(joints[:, TWINS[legs]] - truth[:, legs]).mean(axis=1) < length(
        joints[:, legs] - truth[:, legs]
    ).mean(axis=1)
    result = {
        "kind": kind,
        "slug": attempt.slug,
        "family": stances()[attempt.slug].family or Family.OTHER,
        "error": np.nanmean(abs(joint_angles_deg(joints) - joint_angles_deg(truth))),
        "lean": np.nanmean(abs(np.subtract(*(angle_deg(trunk, np.array([0, 1, 0])) for trunk in trunks)))),
        "tracked": found[sent].mean(),
        "first_s": found.argmax() / scene.fps if found.any() else np.inf,
        "jitter": np.nanstd(joint_angles_deg(joints[scene.fps // 2 :]), axis=0).mean(),
        "swaps": np.count_nonzero(np.diff(swapped[holding & found])),
        "strays": int((length((joints - truth).mean(axis=1)) > 0.35).sum()),
    }
    if peer:
        points = ((time_s, harness.peer_joints(body)) for time_s, body in peer["frames"])
        errors = abs(joint_angles_deg(by_frame(points, scene)[0]) - joint_angles_deg(truth))
        result["peer"] = np.nan if np.isnan(errors).all() else np.nanmean(errors)
    if kind != "still" and attempt.slug in catalogue():
        result |= recognition(
            path, namer, attempt, holding.argmax() / scene.fps, np.flatnonzero(holding)[-1] / scene.fps
        )
    return result


def recognition(path, namer, attempt, start_s, end_s):
    with contextlib.closing(open_file(Path(path))) as source:
        events = list(pipeline.events(observe(source), namer))
    holds = [event for event in events if isinstance(event, Hold)]
    hold = max(holds, key=lambda each: min(each.end_s, end_s) - max(each.start_s, start_s), default=None)
    named_s = min(
        (event.time_s for event in events if isinstance(event, Named) and event.template.pose.slug == attempt.slug),
        default=np.inf,
    )
    pose = catalogue()[attempt.slug]
    return {
        "answer": hold and (hold.family, hold.pose),
        "right_family": bool(hold) and hold.family == pose.family,
        "right_pose": bool(hold) and hold.pose == pose.slug and hold.side == (attempt.side if pose.two_sided else None),
        "found_s": named_s - start_s,
        "ends_s": max(abs(hold.start_s - start_s), abs(hold.end_s - end_s)) if hold else np.inf,
        "extra_graded": sum(each.score is not None for each in holds if each is not hold),
    }


def report(results):
    def column(rows, name):
        return np.array([row.get(name, np.nan) for row in rows], dtype=float)

    for kind in STAGING:
        rows = [row for row in results if row["kind"] == kind]
        if not rows:
            continue
        print(f"\n{kind}: {len(rows)} recordings")
        names = [name for name in ("error", "peer", "lean", "tracked", "right_family", "right_pose") if name in rows[0]]
        names += ["jitter"] * (kind == "still")
        groups = {family: [row for row in rows if row["family"] == family] for family in FAMILIES} | {"all": rows}
        print_table(
            ["", *names],
            (
                [label, *(f"{np.nanmean(column(group, name)):.3f}" for name in names)]
                for label, group in groups.items()
                if group
            ),
        )
        print(f"latest first skeleton {column(rows, 'first_s').max():.2f} s")
        print(f"worst error {column(rows, 'error').max():.1f}°")
        print(f"left-right swaps {column(rows, 'swaps').sum():.0f}")
        print(f"frames on someone else {column(rows, 'strays').sum():.0f}")
        if kind == "still":
            print(f"worst jitter {column(rows, 'jitter').max():.2f}°")
        if kind == "moves":
            # Mountain is where every move starts and ends, so it has no edges to find.
            timed = [row for row in rows if row["slug"] != "mountain"]
            for name, limit_s in (("found_s", 1.0), ("ends_s", 0.5)):
                seconds = column(timed, name)
                share = (seconds <= limit_s + 1e-6).mean()
                print(f"{name}: median {np.median(seconds):.2f}, within {limit_s} s in {share:.1%}")
            print(f"transitions graded {column(rows, 'extra_graded').sum():.0f}")
        print(
            "missed:",
            [
                (row["slug"], *map(str, row["answer"] or ()))
                for row in rows
                if not row.get("right_pose", True) or not row.get("right_family", True)
            ],
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(STAGING))
    parser.add_argument("--seed", type=int, default=1000)
    arguments = parser.parse_args()
    slugs = list(catalogue())
    poses = {
        "starts": harness.CLASS_POSES * 2,
        "moves": slugs,
        "still": slugs[::2],
        "crossings": ["warrior-2", "downward-dog", "easy", "corpse"],
    }
    cases = [
        (kind, slug, arguments.seed * 1000 + 200 * number + index)
        for number, kind in enumerate(STAGING)
        if kind in arguments.kinds
        for index, slug in enumerate(poses[kind])
    ]
    long, short = ([case for case in cases if (case[0] == "crossings") == is_long] for is_long in (True, False))
    batches = [[case] for case in long] + [short[start : start + BATCH] for start in range(0, len(short), BATCH)]
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        report([result for batch in pool.imap(run_batch, batches) for result in batch])


if __name__ == "__main__":
    main()
