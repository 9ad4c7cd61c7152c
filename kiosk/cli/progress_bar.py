"""A progress bar for long commands. It shows on a terminal only, and is erased at the end."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TypeVar

_Item = TypeVar("_Item")


@contextlib.contextmanager
def progress_bar(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a progress bar while the block runs. Yields a function that takes how much of `total` is done."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    console = Console(stderr=True, soft_wrap=True)
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=4, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.update(task, completed=done)


def with_progress(items: Iterable[_Item], description: str, total: int | None = None) -> Iterator[_Item]:
    with progress_bar(description, len(items) if isinstance(items, Sized) else total) as advance:
        for done, item in enumerate(items):
            advance(done)
            yield item
