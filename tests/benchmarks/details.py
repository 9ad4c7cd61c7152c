"""The back's curve, the shoulders, the head and the feet, on simulated bodies, with depth and without.

    python tests/benchmarks/details.py [--seed N] [--rounds N]

Seeds under 1000 are for tuning. The docs quote the default.
"""

from dataclasses import replace

import numpy as np
from held_out import over_rooms, scenes, tracked

from kiosk.cli.options_and_output import print_table
from poses.body.details import MOST_ERROR, Detail
from poses.body.geometry import angle_deg, joint_angles_deg
from poses.body.skeleton import Joint

HEELS, TOES = [Joint.LEFT_HEEL, Joint.RIGHT_HEEL], [Joint.LEFT_TOE, Joint.RIGHT_TOE]


def measure(job):
    rows = []
    for attempt, scene in scenes(*job):
        body, joints, frames = scene.member.body.proportions, scene.truth()[0], list(scene.frames())
        truth = scene.postures[0].details(body)
        plain = replace(attempt, looseness_deg=0, offsets_deg={}).posture(body, np.random.default_rng(0))
        for has_depth in (True, False):
            skeleton = tracked(frames if has_depth else [replace(frame, depth=None) for frame in frames])[-1]
            row = {"depth": has_depth, "loose": scene.member.drape is not None, "guess": plain.details(body) - truth}
            if skeleton and skeleton.details:
                found = skeleton.joints
                row |= {
                    "miss": skeleton.details.values - truth,
                    "error": skeleton.details.errors,
                    "feet": angle_deg(found[TOES] - found[HEELS], joints[TOES] - joints[HEELS]),
                    "limbs": joint_angles_deg(found) - joint_angles_deg(joints),
                }
            rows.append(row)
    return rows


def report(title, rows):
    read = [row for row in rows if "miss" in row]
    miss, error, guess, feet, limbs = (
        np.array([row[name] for row in read]) for name in ("miss", "error", "guess", "feet", "limbs")
    )
    known = error <= MOST_ERROR
    # The slope of the reading against the truth, each less the pose's own value. A guess from the pose gives 0.
    followed = (known * guess * (guess - miss)).sum(axis=0) / ((known * guess**2).sum(axis=0) + 1e-9)
    miss, guess, limbs = abs(miss), abs(guess), abs(limbs)
    print(
        f"\n{title}: {len(read)} of {len(rows)} read. Limb angles {limbs.mean():.1f}°, heel to toe {feet.mean():.1f}°"
    )
    print_table(
        [
            "",
            "miss",
            "known",
            "miss when known",
            "share of a bend read",
            "within twice the error",
            "miss of the pose's own value",
        ],
        (
            [
                detail.name.lower(),
                f"{miss[:, detail].mean():.1f}",
                f"{known[:, detail].mean():.0%}",
                f"{miss[known[:, detail], detail].mean():.1f}" if known[:, detail].any() else "",
                f"{followed[detail]:.0%}",
                f"{(miss <= 2 * error)[:, detail].mean():.0%}",
                f"{guess[:, detail].mean():.1f}",
            ]
            for detail in Detail
        ),
    )


def main():
    rows = over_rooms(measure, __doc__, rounds=6)
    for has_depth in (True, False):
        for loose in (False, True):
            title = f"{'With' if has_depth else 'Without'} depth, in {'loose' if loose else 'fitted'} clothes"
            report(title, [row for row in rows if (row["depth"], row["loose"]) == (has_depth, loose)])


if __name__ == "__main__":
    main()
