"""Each person's kiosk PIN and, for managers, backups and the log."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiosk.staff.pages.context import account, db, page_number, refusals_shown, require_manager, run_job
from kiosk.store import audit, copies
from kiosk.store.accounts import Accounts
from kiosk.store.backups import back_up
from kiosk.store.settings import choose_backups, read_settings

pages = Blueprint("settings", __name__, url_prefix="/settings")
_A_PAGE, _BACKUPS_LISTED = 25, 3


@pages.get("")
def show() -> str:
    page = page_number()
    log = audit.entries(db(), _A_PAGE + 1, (page - 1) * _A_PAGE)
    settings = read_settings(db())
    newest = copies.backups(settings)[::-1][:_BACKUPS_LISTED]
    return render_template(
        "settings.html", settings=settings, newest=newest, log=log[:_A_PAGE], page=page, more=len(log) > _A_PAGE
    )


@pages.post("/pin")
def set_pin() -> ResponseReturnValue:
    with refusals_shown():
        Accounts(db()).set_pin(account(), request.form.get("pin", ""))
        flash("Your kiosk PIN is set.")
    return redirect(url_for(".show"))


@pages.post("/backups")
def backups() -> ResponseReturnValue:
    require_manager()
    with refusals_shown():
        choose_backups(db(), request.form.get("folder"), request.form.get("days"))
        audit.log(db(), account().name, f"Sent backups to {read_settings(db()).backup_folder}.")
        run_job(back_up, "Saved, and a backup was made and checked.", "Saved. A backup is being made.")
    return redirect(url_for(".show"))
