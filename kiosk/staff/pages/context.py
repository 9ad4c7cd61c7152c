"""What every staff page works with: the database, who is logged in, and the form that they sent."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from flask import Flask, abort, current_app, flash, g, request

from kiosk.errors import KioskError
from kiosk.store.accounts import Account
from kiosk.store.database import DatabaseTrouble
from kiosk.store.roles import Role
from kiosk.store.store import Store, open_store
from kiosk.system.typed_text import whole_number
from poses.template import Template

_LOCK_WAIT_S = 10.0
# A job on a small studio's records ends within this long. A longer one goes on in the background.
_JOB_WAIT_S = 2.0


def open_site(site: Flask, database: Path) -> None:
    site.extensions.update(database=database, jobs=ThreadPoolExecutor(1, "jobs"), logins={})
    try:
        with open_store(database) as opened:
            opened.templates.update_starters()
    except DatabaseTrouble as trouble:  # the pages then say so, and work again once it is mended
        print(trouble, file=sys.stderr)


def database_path() -> Path:
    return current_app.extensions["database"]


def store() -> Store:
    if "store" not in g:
        g.opened = contextlib.ExitStack()
        g.store = g.opened.enter_context(open_store(database_path(), _LOCK_WAIT_S))
    return g.store


def close_database(_: BaseException | None) -> None:
    if "opened" in g:
        g.opened.close()


def account() -> Account:
    return g.account


def require_manager() -> None:
    if account().role is not Role.MANAGER:
        abort(403, "Only a manager can do that.")


def published() -> dict[str, Template]:
    return store().templates.published()


def pose_names() -> dict[str, str]:
    """Every pose's name by slug, drafts included, sorted by name."""
    names = {slug: template.pose.name for slug, template in store().templates.latest().items()}
    return dict(sorted(names.items(), key=lambda pair: pair[1].casefold()))


def page_number() -> int:
    return whole_number(request.args.get("page", "1"), 1, 10**6, "The page")


@contextlib.contextmanager
def flash_errors() -> Iterator[None]:
    """Catch a `KioskError`, and flash it on the next page. Database trouble is raised as usual."""
    try:
        yield
    except DatabaseTrouble:
        raise
    except KioskError as error:
        flash(str(error), "error")


def run_job(job: Callable[[Store], object], done: str, going_on: str) -> None:
    """Run `job` in the background. Flashes `done` or its error if it ends soon, and `going_on` if not."""
    path = database_path()

    def run() -> str | None:
        try:
            with open_store(path) as job_store:
                job(job_store)
        except (KioskError, OSError) as error:
            print(error, file=sys.stderr)
            return str(error)
        return None

    try:
        trouble = current_app.extensions["jobs"].submit(run).result(_JOB_WAIT_S)
        flash(trouble or done, "error" if trouble else "message")
    except TimeoutError:
        flash(going_on)
