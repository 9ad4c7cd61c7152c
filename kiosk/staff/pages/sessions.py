"""The list of sessions, and one session with its holds and cues."""

from datetime import date
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiosk.errors import KioskError
from kiosk.staff.figures import figure_png
from kiosk.staff.pages.context import account, pose_names, store
from kiosk.store.session_search import Filter
from poses.families import Family

pages = Blueprint("sessions", __name__, url_prefix="/sessions")
_PAGE_SIZE = 50
_NO_SUCH_SESSION = "There is no such session. Its member may have been erased."


@pages.get("")
def search() -> str:
    asked = {name: request.args.get(name, "").strip() for name in ("member", "from", "to", "pose", "family", "flagged")}
    last = store().history.session_with_id(request.args.get("after", ""))
    wanted = Filter(
        asked["member"],
        _parse_date(asked["from"]),
        _parse_date(asked["to"]),
        asked["pose"],
        asked["family"],
        bool(asked["flagged"]),
        (last.started, last.id) if last else None,
    )
    found = store().find_sessions(wanted, _PAGE_SIZE + 1)
    kept: dict[str, Any] = {name: value for name, value in asked.items() if value}
    older = url_for(".search", after=found[_PAGE_SIZE - 1].session.id, **kept) if len(found) > _PAGE_SIZE else None
    context = {"names": pose_names(), "families": Family, "flows": store().flows.all()}
    return render_template("sessions.html", found=found[:_PAGE_SIZE], asked=asked, older=older, **context)


@pages.get("/<session_id>")
def show(session_id: str) -> str:
    session = store().history.session_with_id(session_id) or abort(404, _NO_SUCH_SESSION)
    holds = store().history.holds_of(session_id)
    flags = {key: store().history.cue_flags(key) for key, hold in holds.items() if hold.cues}
    context = {"names": pose_names(), "flows": store().flows.all()}
    return render_template("session.html", visit=session, holds=holds, flags=flags, **context)


@pages.get("/<session_id>/<hold_id>/<int:number>.png")
def figure(session_id: str, hold_id: str, number: int) -> Response:
    hold = store().history.holds_of(session_id).get(hold_id)
    if hold is None or hold.pose is None or hold.template_version is None or number >= len(hold.cues):
        abort(404, _NO_SUCH_SESSION)
    template = store().templates.version(hold.pose, hold.template_version)
    return Response(figure_png(template, hold.side, hold.cues[number]), mimetype="image/png")


@pages.post("/<session_id>/flags/<cue_id>")
def flag(session_id: str, cue_id: str) -> ResponseReturnValue:
    store().history.flag_cue(cue_id, account().name if request.form.get("wrong") else None)
    return redirect(url_for(".show", session_id=session_id, _anchor=cue_id))


def _parse_date(text: str) -> date | None:
    try:
        day = date.fromisoformat(text) if text else None
    except ValueError:
        day = date.min
    if day and not 2000 <= day.year < 3000:
        raise KioskError(f"{text[:40]!r} is not a date. Write it as year-month-day, such as 2027-01-31.")
    return day
