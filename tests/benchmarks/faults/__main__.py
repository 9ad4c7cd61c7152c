"""How many of the faults that teachers correct the kiosk catches, and how often it corrects a right form."""

import argparse
import json
import multiprocessing
import os
import sys
from pathlib import Path

from .cases import RIGHT_KINDS, SEED, jobs
from .report import print_report
from .rows import rows, slugs
from .running import run_job
from .sheets import write_sheets

_PARTS = {"depth": ["depth"], "colour": ["colour"], "right": [*RIGHT_KINDS, "range"]}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.faults", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=_PARTS, default=list(_PARTS))
    parser.add_argument("--seed", type=int, default=SEED, help="those under 1000 are for tuning")
    parser.add_argument("--rounds", type=int, default=1, help="bodies for each row and right form")
    parser.add_argument("--only", nargs="+", metavar="POSE[/FAULT]", help="run just these")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=Path, metavar="FILE.jsonl", help="save each case with its holds")
    parser.add_argument("--report", type=Path, metavar="FILE.jsonl", help="print the figures of a saved run")
    parser.add_argument("--caught", action="store_true", help="also print each caught row beside its cue")
    parser.add_argument("--sheets", type=Path, metavar="FOLDER", help="only draw the faulty bodies")
    arguments = parser.parse_args()
    only, kinds = arguments.only, [kind for part in arguments.parts for kind in _PARTS[part]]
    if unknown := set(only or ()) - {*slugs(), *rows()}:
        parser.error(f"rows.toml has no {', '.join(sorted(unknown))}")
    if arguments.sheets:
        write_sheets(arguments.sheets, [row for row in rows().values() if not only or {row.pose, row.name} & {*only}])
        return
    if arguments.report:
        records = map(json.loads, arguments.report.read_text(encoding="utf-8").splitlines())
    else:
        every = [job for kind in kinds for job in jobs(kind, arguments.seed, arguments.rounds, only)]
        records = _run(every, arguments.workers, arguments.keep or Path(os.devnull))
    print_report([record for record in records if record["case"]["kind"] in kinds], arguments.caught)


def _run(every, workers, keep):
    """Yields each case's record. They are saved as they come, so that a run that is stopped can still be read."""
    os.environ["OMP_NUM_THREADS"] = "1"
    with multiprocessing.get_context("spawn").Pool(workers) as pool, keep.open("w", encoding="utf-8") as file:
        for done, records in enumerate(pool.imap_unordered(run_job, every), start=1):
            print(*map(json.dumps, records), sep="\n", file=file, flush=True)
            print(f"{done} of {len(every)} rooms", file=sys.stderr)
            yield from records


if __name__ == "__main__":
    main()
