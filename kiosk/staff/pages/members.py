"""The list of members, and one member's progress."""

from datetime import date
from functools import partial

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiosk.errors import KioskError
from kiosk.staff.charts import Chart
from kiosk.staff.pages.context import (
    account,
    flash_errors,
    page_number,
    pose_names,
    require_manager,
    store,
)
from kiosk.store.members import Member, start_code_advice
from kiosk.system.typed_text import whole_number
from poses.template import TOP_LEVEL

pages = Blueprint("members", __name__, url_prefix="/members")
_PAGE_SIZE = 50


def member_or_404(member_id: str) -> Member:
    return store().members.with_id(member_id) or abort(404, "There is no such member. They may have been erased.")


@pages.get("")
def search() -> str:
    text, page = request.args.get("q", ""), page_number()
    found = list(store().members.search(text, _PAGE_SIZE + 1, (page - 1) * _PAGE_SIZE))
    return render_template("members.html", found=found[:_PAGE_SIZE], text=text, page=page, more=len(found) > _PAGE_SIZE)


@pages.post("")
def add() -> ResponseReturnValue:
    require_manager()
    with flash_errors():
        if twin := store().members.find(request.form.get("number", "")):
            raise KioskError(f"There is already a member with the number {twin.number}.")
        member = store().members.add(request.form.get("number", ""), request.form.get("name", ""))
        flash(f"Added. {start_code_advice(store().members.give_start_code(member))}")
        return redirect(url_for(".show", member_id=member.id))
    return redirect(url_for(".search"))


@pages.get("/<member_id>")
def show(member_id: str) -> str:
    member, family, pose = member_or_404(member_id), request.args.get("family", ""), request.args.get("pose", "")
    family = "" if pose else family
    progress = store().progress(member.id, family, pose)
    days, partly_seen = progress.days.items(), {day for day, each in progress.days.items() if each.partial}
    marked = partial(Chart.of, changes=[day for day, *_ in progress.changes], regraded=progress.regraded)
    charts = {
        "Alignment, from 0 to 100": marked({day: each.score for day, each in days}, 100, partial=partly_seen),
        "Range, as % of the reference": marked({day: each.range_percent for day, each in days}, 100),
        "Seconds a hold": marked({day: each.held_s for day, each in days}),
        "Weekly load: effort × minutes": Chart.of(progress.weekly_load, weekly=True),
    }
    context = {"family": family, "pose": pose, "names": pose_names(), "today": date.today()}
    return render_template("member.html", member=member, progress=progress, charts=charts, **context)


@pages.post("/<member_id>")
def change(member_id: str) -> ResponseReturnValue:
    member, members, form = member_or_404(member_id), store().members, request.form
    with flash_errors():
        if "level" in form:
            members.set_level(member, whole_number(form["level"], 1, TOP_LEVEL, "The level"))
        elif "withdraw" in form:
            members.set_consent(member, False)
            store().audit.add(account().name, "Recorded the end of a member's consent.")
        elif "name" in form:
            require_manager()
            members.set_name(member, form["name"])
        else:
            require_manager()
            members.set_pin(member, form.get("pin", ""))
            store().audit.add(account().name, "Set a member's PIN.")
        flash("Saved.")
    return redirect(url_for(".show", member_id=member.id))


@pages.post("/<member_id>/code")
def give_start_code(member_id: str) -> ResponseReturnValue:
    """Give the member a start code. Any staff may do so for a newcomer, but only a manager may replace a PIN."""
    member = member_or_404(member_id)
    if member.has_pin and not member.has_start_code:
        require_manager()
    flash(start_code_advice(store().members.give_start_code(member)))
    store().audit.add(account().name, "Gave a member a start code.")
    return redirect(url_for(".show", member_id=member.id))
