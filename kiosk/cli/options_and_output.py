"""Options and output that several commands have in common."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.errors import KioskError
from kiosk.locations import default_database
from kiosk.system.atomic_write import atomic_write

if TYPE_CHECKING:
    from kiosk.store.store import Store
    from kiosk.store.templates import Templates
    from poses.results import Hold

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
SOURCE_HELP = "kinect, realsense, webcam, webcam:N, a file or a folder of frames. By default, as in Set-up."
SourceName = Annotated[str | None, typer.Option("--source", metavar="SOURCE", help=SOURCE_HELP)]
Mirrored = Annotated[
    bool, typer.Option("--mirrored", help="The picture is mirrored, so that writing reads backwards. Flip it back.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write a CSV file that Excel opens, in place of printing.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]
_EXTRAS = {"sim": ("anny", "embreex"), "train": ("torch", "onnx")}
COMMAND_LINE = "the command line"  # the actor's name in the audit log


def database_path(context: typer.Context) -> Path:
    return context.obj or default_database()


def open_records(context: typer.Context) -> contextlib.AbstractContextManager["Store"]:
    from kiosk.store.store import open_store

    return open_store(database_path(context))


@contextlib.contextmanager
def open_templates(context: typer.Context) -> Iterator["Templates"]:

    with open_records(context) as store:
        store.templates.update_starters()
        yield store.templates


def print_json(*rows: object) -> None:
    print("".join(f"{json.dumps(row)}\n" for row in rows), end="", flush=True)


def write_csv(export: Callable[[], Iterable[str]], out: Path | None) -> None:
    """Print a CSV export, or write it to `out`. A file is never replaced, and is readable by its owner alone."""
    from kiosk.cli.progress_bar import progress_bar
    from kiosk.staff.exports import BYTE_ORDER_MARK

    if out is None:
        sys.stdout.writelines(export())
        return
    if out.exists():
        raise KioskError(f"{out} already exists. Choose a new name for the export.")
    with progress_bar("Exporting"), atomic_write(out, mode=0o600) as file:
        file.writelines(piece.encode() for piece in chain([BYTE_ORDER_MARK], export()))
    print(f"Wrote {out}.")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def print_holds(holds: Iterable["Hold"]) -> None:
    from kiosk.app.describing import describe_cue, describe_hold

    for hold in holds:
        print(f"  {describe_hold(hold)}")
        for cue in hold.cues:
            print(f"    {describe_cue(cue)}")


def has_extra(extra: str) -> bool:
    return all(map(find_spec, _EXTRAS[extra]))


def require_extra(extra: str) -> None:
    if not has_extra(extra):
        raise KioskError(f"This needs the `{extra}` extra. Run `make develop`, or install yoga-kiosk[{extra}].")
