"""Whether the right cue is given, and no other, on simulated bodies that no network was trained on.

    python tests/benchmarks/coaching.py [--seed N] [sweep] [depth] [colour]

`sweep` adds the tracker's measured errors to skeletons. `depth` and `colour` render files and run `analyze`.
Seeds under 1000 are for tuning. The docs quote the default.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import harness
import numpy as np
from PIL import Image
from tracked_samples import SWEEPING, tracked_samples

from gcn.recogniser import classify_photo
from kiosk.capture.frame import Frame
from kiosk.coach.hold_detector import HoldDetector
from kiosk.coach.observation import Observation
from kiosk.content.assets import catalogue, error_scales
from kiosk.content.starters import starter_templates
from kiosk.models.loading import resgcn
from kiosk.pipeline import make_namer
from kiosk.simulation.anny_bank import load_bank
from kiosk.simulation.attempts import Attempt, named_fault
from kiosk.simulation.body import Body
from kiosk.simulation.camera import Mount
from kiosk.simulation.scene import UNSEEN_BANK, Scene
from poses.body.geometry import angle_deg
from poses.body.skeleton import mirror_joints
from poses.recognition.similarity import line_directions

LIMB_JOINTS = ("ELBOW", "WRIST", "KNEE", "ANKLE", "HEEL")
GRADED = [slug for slug, pose in catalogue().items() if not pose.rest]
FAULTS = [(slug, check) for slug in GRADED for check in catalogue()[slug].checks if check.say]


def attempt(slug, rng, **changes):
    """An aligned member, on either side, at any range, within about 10° of the advised view."""
    side = "right" if catalogue()[slug].two_sided and rng.random() < 0.5 else "left"
    tried = Attempt(slug, side, rng.uniform(0, 0.8), looseness_deg=2, turn_deg=rng.normal(0, 7))
    return replace(tried, exact_fault=False, **changes)  # a fault that falls short counts against the grader


def beginner(slug, rng):
    """Less range, a looser shape, and half the time one fault of up to 15°."""
    checks = catalogue()[slug].checks
    fault = {"fault": checks[rng.integers(len(checks))], "fault_deg": rng.uniform(0, 15)} if rng.random() < 0.5 else {}
    return attempt(slug, rng, ease=rng.uniform(0.5, 1), looseness_deg=6, aligned=False, **fault)


def own_side(tried):
    return tried.fault if tried.side == "left" else tried.fault.mirrored()


def names_the_fault(hold, tried):
    side = tried.side if catalogue()[tried.slug].two_sided else None
    first = hold["cues"][0] if hold and hold["cues"] else {}
    return (first.get("check"), first.get("text")) == (tried.fault.name, own_side(tried).as_typed) and hold[
        "side"
    ] == side


def share(label, outcomes, wanted=True):
    """`outcomes` are (what, whether)."""
    misses = Counter(what for what, whether in outcomes if whether != wanted)
    print(f"{label}: {np.mean([whether for _, whether in outcomes]):.1%} of {len(outcomes)}")
    print("   ", ", ".join(f"{what} {count}" for what, count in misses.most_common(25)))


class Sweep:
    def __init__(self, rng):
        self.rng, self.coach, self.samples = (
            rng,
            HoldDetector(make_namer(starter_templates()), error_scales),
            defaultdict(list),
        )
        for slug, truth, _, depth in tracked_samples(SWEEPING):
            self.samples[slug] += [(truth, depth), (mirror_joints(truth), depth.mirrored())]
        self.directions = {
            slug: line_directions(np.array([truth for truth, _ in pairs])) for slug, pairs in self.samples.items()
        }

    def hold(self, tried, height_m=None):
        """The tracker's error is borrowed from one of the ten frames most like this one, view included."""
        body = Body.random(load_bank(UNSEEN_BANK), self.rng, height_m).proportions
        joints = tried.posture(body, self.rng).joints(body)
        alike = np.argsort(angle_deg(self.directions[tried.slug], line_directions(joints)).mean(axis=1))[:10]
        truth, tracked = self.samples[tried.slug][self.rng.choice(alike)]
        skeleton = replace(tracked, joints=joints + tracked.joints - truth)
        [hold] = self.coach.see(Observation(Frame(0), skeleton, of_photo=classify_photo(resgcn(), skeleton)))
        return hold.as_json(), skeleton

    def score(self, slugs, height_m=None, repeats=6, **changes):
        holds = [self.hold(attempt(slug, self.rng, **changes), height_m)[0] for slug in slugs for _ in range(repeats)]
        return np.mean([hold["score"] for hold in holds if hold["score"] is not None])


def sweep(rng):
    run, seen, everything = Sweep(rng), [], []
    for slug, check in FAULTS * 4:
        tried = attempt(slug, rng, fault=check)
        hold, skeleton = run.hold(tried)
        everything.append((f"{slug}/{check.name}", names_the_fault(hold, tried)))
        seen += everything[-1:] * bool(skeleton.seen[list(own_side(tried).joints)].all())
    share("faults named by the first cue, limb in view", seen)
    print(f"with hidden limbs too: {np.mean([named for _, named in everything]):.1%} of {len(everything)}")
    aligned = [run.hold(attempt(slug, rng))[0] for slug in GRADED * 15]
    share(
        "aligned holds corrected",
        [(f"{hold['pose']}/{hold['cues'] and hold['cues'][0]['check']}", bool(hold["cues"])) for hold in aligned],
        False,
    )
    for size in (0, 8, 15, 25):
        holds = [run.hold(attempt(slug, rng, fault=check, fault_deg=size))[0] for slug, check in FAULTS[::2]]
        print(f"mean score {size}° past the limit: {np.mean([hold['score'] for hold in holds if hold['score']]):.1f}")
    for label, pair in {
        "half range against full": ({"ease": 0.5}, {"ease": 0}),
        "easier form against full": ({"ease": 1}, {"ease": 0}),
        "1.5 m against 2.0 m": ({"height_m": 1.5}, {"height_m": 2.0}),
    }.items():
        gaps = [run.score([slug], **pair[0]) - run.score([slug], **pair[1]) for slug in GRADED]
        widest = GRADED[np.nanargmax(np.abs(gaps))]
        print(f"{label}: mean gap {np.nanmean(gaps):+.1f}, widest {np.nanmax(np.abs(gaps)):.1f} in {widest}")
    for family in dict.fromkeys(pose.family for pose in catalogue().values()):
        slugs = [slug for slug in GRADED if catalogue()[slug].family is family]
        beginners = [run.hold(beginner(slug, rng))[0]["score"] for slug in slugs * 10]
        print(f"{family}: experienced {run.score(slugs):.1f}, beginners {np.mean(list(filter(None, beginners))):.1f}")


def analyze(attempts, rng, write):
    """Each attempt's longest hold. `write` makes a file from an attempt, a seed and a stem, and returns its path."""
    holds = []
    for start in range(0, len(attempts), 20):
        with tempfile.TemporaryDirectory() as folder:
            files = [
                write(each, int(rng.integers(2**31)), Path(folder, str(number)))
                for number, each in enumerate(attempts[start : start + 20])
            ]
            rows = harness.kiosk("--db", Path(folder, "kiosk.db"), "analyze", *files, "--json")
        holds += [max(row["holds"], key=lambda hold: hold["held"], default=None) for row in rows]
    return holds


def depth(rng):
    def write(tried, seed, stem):
        scene = Scene.staged([tried], seed, hold_s=3.2, sway_deg=0.5)
        scene.record(stem.with_suffix(".mkv"))
        if tried.fault:
            truth = scene.member.joints(scene.postures[0])
            in_view.append(
                scene.camera.sees([scene.member.mesh(scene.postures[0])], truth)[
                    [joint for joint in own_side(tried).joints if joint.name.endswith(LIMB_JOINTS)]
                ].all()
            )
        return stem.with_suffix(".mkv")

    in_view = []
    faulty = [
        attempt(FAULTS[row][0], rng, fault=FAULTS[row][1])
        for row in np.linspace(rng.random(), len(FAULTS) - 1, 66).astype(int)
    ]
    outcomes = [
        (f"{tried.slug}/{tried.fault.name}", names_the_fault(hold, tried))
        for tried, hold in zip(faulty, analyze(faulty, rng, write), strict=True)
    ]
    share(
        "faults named by the first cue, limb in view",
        [each for each, seen in zip(outcomes, in_view, strict=True) if seen],
    )
    print(f"with hidden limbs too: {np.mean([named for _, named in outcomes]):.1%} of {len(outcomes)}")
    holds = analyze([attempt(slug, rng) for slug in GRADED], rng, write)
    share(
        "aligned holds corrected",
        [(slug, bool(hold and hold["cues"])) for slug, hold in zip(GRADED, holds, strict=True)],
        False,
    )


def colour(rng):
    def write(tried, seed, stem):
        mount = Mount(roll_deg=0 if tried.fault else rng.choice([-5, 5]))
        Image.fromarray(
            next(Scene.staged([tried], seed, hold_s=0.2, mount=mount).frames(with_depth=False)).colour
        ).save(stem.with_suffix(".jpg"))
        return stem.with_suffix(".jpg")

    across = ["mountain", "tree", "warrior-1", "warrior-2", "bound-angle", "wide-angle-seated", "easy-twist"]
    leaning = [attempt(slug, rng, fault=named_fault(slug, "trunk-lean")) for slug in across * 6]
    holds = analyze(leaning, rng, write)
    share(
        "leans across the picture named",
        [(tried.slug, names_the_fault(hold, tried)) for tried, hold in zip(leaning, holds, strict=True)],
    )
    holds = analyze([attempt(slug, rng) for slug in GRADED * 2], rng, write)
    share(
        "corrected under a camera rolled 5°",
        [(f"{hold['pose']}/{hold['cues'] and hold['cues'][0]['check']}", bool(hold["cues"])) for hold in holds],
        False,
    )


if __name__ == "__main__":
    parts = {"sweep": sweep, "depth": depth, "colour": colour}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seed", type=int, default=2000)
    arguments = parser.parse_args()
    for name in arguments.parts:
        print(f"\n{name}")
        parts[name](np.random.default_rng(arguments.seed))
