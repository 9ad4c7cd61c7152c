"""Each person's kiosk PIN and, for managers, backups and the log."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlite_utils import Database

from kiosk.staff.pages.context import account, db, page_number, refusals_shown, require_manager, run_job
from kiosk.store import audit, copies
from kiosk.store.accounts import Accounts
from kiosk.store.backups import BackupPlan, back_up, backup_trouble
from kiosk.store.settings import read_settings

pages = Blueprint("settings", __name__, url_prefix="/settings")
_A_PAGE, _BACKUPS_LISTED = 25, 3


@pages.get("")
def show() -> str:
    page = page_number()
    log = audit.entries(db(), _A_PAGE + 1, (page - 1) * _A_PAGE)
    settings = read_settings(db())
    newest = copies.backups(settings)[::-1][:_BACKUPS_LISTED]
    return render_template(
        "settings.html",
        settings=settings,
        trouble=backup_trouble(settings),
        newest=newest,
        log=log[:_A_PAGE],
        page=page,
        more=len(log) > _A_PAGE,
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
        settings, actor = read_settings(db()), account().name
        plan = BackupPlan.typed(settings, request.form.get("folder"), request.form.get("days"))
        if (warning := plan.warning(settings)) and "confirmed" not in request.form:
            return render_template("fewer_backups.html", warning=warning, plan=plan)

        def adopt(own: Database) -> None:
            back_up(own, plan)
            audit.log(own, actor, f"Sent backups to {plan.folder}, to be kept for {plan.keep_days} days.")

        run_job(adopt, "Saved, and a backup was made and checked.", "A backup is being made. The log will say when.")
    return redirect(url_for(".show"))
