"""Whether the back's curve alone tells cat from cow in real photos.

    python tests/benchmarks/cat_and_cow.py FOLDER

FOLDER holds folders called `cat` and `cow`, at any depth. `cat_and_cow_labels.toml` lists the photos set aside.
"""

import sys
import tomllib
from pathlib import Path

from kiosk.capture.sources import open_file
from kiosk.pipeline import skeletons
from poses.body.details import Detail

SET_ASIDE = tomllib.loads(Path(__file__).with_name("cat_and_cow_labels.toml").read_text(encoding="utf-8"))


def main(folder):
    results = []
    for path in sorted(path for pose in ("cat", "cow") for path in Path(folder).rglob(f"{pose}/*")):
        name = path.relative_to(folder).as_posix()
        if any(name in names for names in SET_ASIDE.values()):
            continue
        [(_, body)] = skeletons(open_file(path))
        details = body and body.skeleton.details
        curve_deg = details.values[Detail.BACK_FORWARD_DEG] if details else 0.0
        is_right = curve_deg > 0 if path.parent.name == "cat" else curve_deg < 0
        results.append((is_right, bool(details and details.known[Detail.BACK_FORWARD_DEG])))
        if not is_right:
            print(f"{name}: {curve_deg:+.0f}°" if details else f"{name}: nobody found")
    known = [is_right for is_right, is_known in results if is_known]
    print(f"By the curve's sign, {sum(is_right for is_right, _ in results)} of {len(results)} are right.")
    print(f"Where the curve counts as known, {sum(known)} of {len(known)} are.")


if __name__ == "__main__":
    main(*sys.argv[1:])
