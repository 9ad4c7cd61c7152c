"""Each person's kiosk PIN and, for managers, the studio's settings, backups and the log."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiosk.staff.pages.context import account, flash_errors, page_number, require_manager, run_job, store
from kiosk.store.backups import BackupPlan
from kiosk.store.store import Store

pages = Blueprint("settings", __name__, url_prefix="/settings")
_PAGE_SIZE = 25
_BACKUPS_LISTED = 3


@pages.get("")
def show() -> str:
    page = page_number()
    log = store().audit.entries(_PAGE_SIZE + 1, (page - 1) * _PAGE_SIZE)
    settings = store().backups.settings()
    newest = store().backups.all()[::-1][:_BACKUPS_LISTED]
    return render_template(
        "settings.html",
        settings=settings,
        studio=store().studio(),
        trouble=store().backups.trouble(),
        newest=newest,
        log=log[:_PAGE_SIZE],
        page=page,
        more=len(log) > _PAGE_SIZE,
    )


@pages.post("/pin")
def set_pin() -> ResponseReturnValue:
    with flash_errors():
        store().accounts.set_pin(account(), request.form.get("pin", ""))
        flash("Your kiosk PIN is set.")
    return redirect(url_for(".show"))


@pages.post("/backups")
def backups() -> ResponseReturnValue:
    require_manager()
    with flash_errors():
        settings, actor = store().backups.settings(), account().name
        plan = BackupPlan.typed(settings, request.form.get("folder"), request.form.get("days"))
        if (warning := plan.warning(settings)) and "confirmed" not in request.form:
            return render_template("fewer_backups.html", warning=warning, plan=plan)

        def adopt(job_store: Store) -> None:
            job_store.backups.make(plan)
            job_store.audit.add(actor, f"Sent backups to {plan.folder}, to be kept for {plan.keep_days} days.")

        run_job(adopt, "Saved, and a backup was made and checked.", "A backup is being made. The log will say when.")
    return redirect(url_for(".show"))
