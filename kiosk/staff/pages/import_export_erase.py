"""Importing, exporting and erasing, which only managers may do."""

import base64
import binascii
import contextlib
from collections.abc import Callable, Iterator
from datetime import date

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiosk.staff.exports import BYTE_ORDER_MARK, history_csv, members_csv
from kiosk.staff.importing import import_members, preview
from kiosk.staff.member_file import read_member_file
from kiosk.staff.pages.context import account, database_path, flash_errors, require_manager, run_job, store
from kiosk.staff.pages.members import member_or_404
from kiosk.store.store import Store, open_store
from kiosk.system.typed_text import normalise_text

pages = Blueprint("records", __name__, url_prefix="/records")
pages.before_request(require_manager)


@pages.post("/preview")
def preview_import() -> ResponseReturnValue:
    """Show what a member file would change.

    The file travels in the preview's form, so that no copy of it is left on the kiosk.
    """
    content = request.files["file"].read()
    with flash_errors():
        changes = preview(store(), read_member_file(content))
        return render_template("preview.html", changes=changes, content=base64.b64encode(content).decode())
    return redirect(url_for("members.search"))


@pages.post("/import")
def confirm_import() -> ResponseReturnValue:
    try:
        content = base64.b64decode(request.form["content"], validate=True)
    except (binascii.Error, ValueError):
        abort(400, "The file did not arrive whole. Choose it again.")
    with flash_errors():
        flash(f"Imported: {import_members(store(), read_member_file(content), account().name).counts}.")
    return redirect(url_for("members.search"))


@pages.post("/members.csv")
def export_members() -> Response:
    return _download("members", members_csv)


@pages.post("/history.csv")
def export_history() -> Response:
    member = member_or_404(request.form["member"]) if "member" in request.form else None
    return _download(
        f"history-{member.number.replace('/', '-')}" if member else "history",
        lambda export_store, actor: history_csv(export_store, actor, member),
    )


@pages.route("/erase/<member_id>", methods=["GET", "POST"])
def erase_member(member_id: str) -> ResponseReturnValue:
    member = member_or_404(member_id)
    if request.method == "POST":
        if normalise_text(request.form.get("number", "")).upper() == member.number.upper():
            store().erasures.erase(member, account().name)
            going_on = (
                "The member is erased. Their traces are being cleared from the backups, which the overview shows."
            )
            run_job(
                lambda job_store: job_store.erasures.purge(), "The member is erased, from the backups too.", going_on
            )
            return redirect(url_for("members.search"))
        flash("That is not their number, so nothing was erased.", "error")
    return render_template("erase.html", member=member)


def _download(what: str, export: Callable[[Store, str], Iterator[str]]) -> Response:
    """Stream a CSV export, over a database connection of its own that lasts as long as the download."""
    with contextlib.ExitStack() as stack:
        pieces = export(stack.enter_context(open_store(database_path())), account().name)
        first = BYTE_ORDER_MARK + next(pieces)
        response = Response((piece for part in ([first], pieces) for piece in part), mimetype="text/csv")
        response.call_on_close(stack.pop_all().close)
    response.headers.set("Content-Disposition", "attachment", filename=f"yoga-{what}-{date.today()}.csv")
    return response
