"""CPU time a frame for the whole of `analyze` against MediaPipe's decoding and tracking, and how fast commands answer.

python tests/benchmarks/speed.py FILE...
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness

from kiosk.capture.sources import open_file
from kiosk.cli.shared import print_table
from kiosk.networks import blazepose, body_fit
from kiosk.pipeline import make_namer, moments
from kiosk.starters import starter_templates

COMMANDS = (["--help"], ["history"], ["poses", "list"], ["flows", "list"])


def main(files):
    namer, theirs, rows = make_namer(starter_templates()), harness.peer(files), []
    blazepose(), body_fit()
    for file in files:
        with contextlib.closing(open_file(Path(file))) as source:
            start = time.process_time()
            frames = sum(1 for _ in moments(source, namer)) - 1
            rows.append((Path(file).name, frames, time.process_time() - start, theirs[file]["cpu_s"]))
    rows.append(("all", *map(sum, list(zip(*rows, strict=True))[1:])))
    cells = (
        [name, f"{1000 * ours / frames:.1f}", f"{1000 * peer / frames:.1f}", f"{ours / peer:.2f}"]
        for name, frames, ours, peer in rows
    )
    print_table(["ms a frame", "analyze", "MediaPipe", "ratio"], cells)

    with tempfile.TemporaryDirectory() as folder:
        program = [Path(sys.executable).with_name("yoga-kiosk"), "--db", Path(folder, "kiosk.db")]
        for words in (["poses", "list"], *COMMANDS, ["analyze", files[0]]):
            start = time.perf_counter()
            subprocess.run([*program, *words], check=True, capture_output=True)
            print(f"{' '.join(words)}: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
