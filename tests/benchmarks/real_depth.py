"""Tracking on real colour and depth, against colour alone on the same frames.

    python tests/benchmarks/real_depth.py FOLDER [OVERLAYS]

FOLDER holds folders of colour and depth, at any depth. OVERLAYS gets a picture of each, from the front and the side.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from kiosk.capture.sources import open_file
from kiosk.cli.options_and_output import print_table
from kiosk.content.starters import starter_templates
from kiosk.pipeline import holds, make_namer, skeletons
from kiosk.tracking.depth_patch import sample_mm
from kiosk.tracking.ground import Ground
from kiosk.tracking.mat import in_zone
from poses.body.geometry import length
from poses.body.skeleton import CORE_JOINTS, PARENTS, Joint

TILE_PX, TILES = 200, 6


class ColourOf:
    """A source less its depth."""

    def __init__(self, source):
        self.source, self.still = source, source.still

    def __iter__(self):
        return (replace(frame, depth=None) for frame in self.source)


def is_seen(body):
    return body is not None and body.skeleton.confidence.any()


def is_in_zone(frame, body):
    """Whether the depth under the body that colour found lies in the zone. With none under it, it is taken to."""
    calibration, image_mm = frame.depth.calibration, frame.depth.image_mm
    rays = calibration.colour.rays(body.pixels[[Joint.PELVIS, Joint.MID_SPINE, Joint.NECK, *CORE_JOINTS]])
    points = (rays * 3 - calibration.offset_m) @ calibration.colour_from_depth
    z_m = sample_mm(image_mm, calibration.depth, points) / 1000
    if not z_m.any():
        return True
    middle = (points / points[:, 2:]).mean(axis=0) * np.quantile(z_m[z_m > 0], 0.3)
    return bool(in_zone(Ground.from_depth(frame.depth, image_mm).to_room(middle)))


def overlay(frame, body):
    """The skeleton on the picture, and on the point cloud from the side."""
    joints, lens, image_mm = body.skeleton.joints, frame.depth.calibration.depth, frame.depth.image_mm
    y, x = np.nonzero(image_mm[::2, ::2])
    rays = lens.rays(2.0 * np.stack([x, y], axis=1))
    cloud = Ground.from_depth(frame.depth, image_mm).to_room(rays * image_mm[2 * y, 2 * x, None] / 1000)
    middle = (joints.min(axis=0) + joints.max(axis=0)) / 2
    cloud = cloud[abs(cloud[:, 0] - middle[0]) < np.ptp(joints[:, 0]) / 2 + 0.1]

    def from_side(points):
        return ((points - middle)[:, [2, 1]] * [1, -1] / 2.1 + 0.5) * TILE_PX

    side = np.zeros((TILE_PX, TILE_PX, 3), np.uint8)
    x, y = from_side(cloud).clip(0, TILE_PX - 1).astype(int).T
    side[y, x] = 150
    scale = TILE_PX / (1.25 * np.ptp(body.pixels, axis=0).max())
    shift = TILE_PX / 2 - scale * (body.pixels.min(axis=0) + body.pixels.max(axis=0)) / 2
    front = cv2.warpAffine(frame.colour[..., ::-1], np.column_stack([np.eye(2) * scale, shift]), side.shape[:2])
    for tile, points in ((front, body.pixels * scale + shift), (side, from_side(joints))):
        for joint, parent in enumerate(PARENTS):
            colour = (0, 255, 0) if body.skeleton.seen[joint] else (0, 0, 255)
            cv2.line(tile, *points[[joint, parent]].astype(int).tolist(), colour, 1, cv2.LINE_AA)
    return np.vstack([front, side])


def main(folder, overlays=None):
    namer, groups = make_namer(starter_templates()), defaultdict(lambda: defaultdict(list))
    for path in sorted(each.parent for each in Path(folder).rglob("camera.json")):
        group = groups[path.relative_to(folder).parts[0]]
        both = zip(skeletons(open_file(path)), skeletons(ColourOf(open_file(path))), strict=True)
        for (frame, body), (_, in_colour) in both:
            if is_seen(in_colour) and is_in_zone(frame, in_colour):
                group["kept"].append(is_seen(body))
            if is_seen(body):
                bones = length(body.skeleton.joints - body.skeleton.joints[PARENTS])
                group["legs"].append(bones[Joint.LEFT_KNEE : Joint.LEFT_HEEL].reshape(2, 2).mean(axis=1))
                group["tiles"] += [overlay(frame, body)] if overlays else []
        group["cues"] += [cue.text for hold in holds(open_file(path), namer) for cue in hold.cues]
    groups["all"] = {
        key: [each for group in groups.values() for each in group[key]] for key in ("kept", "legs", "cues")
    }
    print_table(
        ["", "frames in the zone", "tracked", "thigh, shin (cm)", "cues"],
        (
            [
                name,
                str(len(group["kept"])),
                f"{np.mean(group['kept']):.1%}" if group["kept"] else "",
                str(np.rint(100 * np.median(group["legs"], axis=0))) if group["legs"] else "",
                "; ".join(group["cues"]),
            ]
            for name, group in groups.items()
        ),
    )
    for name, group in groups.items():
        if tiles := group.get("tiles"):
            chosen = np.linspace(0, len(tiles) - 1, min(TILES, len(tiles))).astype(int)
            cv2.imwrite(f"{overlays}/{name}.png", np.hstack([tiles[each] for each in chosen]))


if __name__ == "__main__":
    main(*sys.argv[1:])
