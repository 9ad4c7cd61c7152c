"""Building flows, and putting them in order."""

from typing import TypeVar

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from kiosk.content import assets
from kiosk.errors import KioskError
from kiosk.staff.pages.context import flash_errors, published, store
from kiosk.system.typed_text import whole_number
from poses.classes.flows import LONGEST_STEP_S, MOST_STEPS, SHORTEST_STEP_S, Flow, minutes
from poses.classes.planning import is_worth_offering, plan
from poses.side_slots import LONGEST_NAME, LONGEST_SENTENCE
from poses.template import TOP_LEVEL, Pose, slug_for

pages = Blueprint("flows", __name__, url_prefix="/flows")
_Item = TypeVar("_Item")


def _poses() -> dict[str, Pose]:
    poses = sorted((template.pose for template in published().values()), key=lambda pose: pose.name.casefold())
    return {pose.slug: pose for pose in poses}


@pages.get("")
def catalogue() -> str:
    stored_flows, poses = store().flows, _poses()
    flows = stored_flows.all()
    lengths = {slug: minutes(plan(flow, poses, level=TOP_LEVEL)) for slug, flow in flows.items()}
    levels = {
        slug: next(
            (level for level in range(1, TOP_LEVEL + 1) if is_worth_offering(flow, plan(flow, poses, level=level))),
            None,
        )
        for slug, flow in flows.items()
    }
    return render_template("flows.html", flows=flows, hidden=stored_flows.hidden(), lengths=lengths, levels=levels)


@pages.post("")
def arrange() -> ResponseReturnValue:
    stored_flows = store().flows
    action, _, slug = request.form.get("do", "").partition(" ")
    with flash_errors():
        slugs = list(stored_flows.all())
        if action == "new":
            name = request.form.get("name", "")
            stored_flows.save(flow := _flow(slug_for(name, slugs), name, "", []))
            return redirect(url_for(".edit", slug=flow.slug))
        if slug in slugs and action in ("hide", "offer"):
            stored_flows.set_hidden(slug, action == "hide")
        elif slug in slugs:
            stored_flows.reorder(_moved(slugs, slugs.index(slug), action))
    return redirect(url_for(".catalogue"))


@pages.route("/<slug>", methods=["GET", "POST"])
def edit(slug: str) -> ResponseReturnValue:
    """Show or save a flow's form. Every button saves the whole form, and a refused one comes back as it was typed."""
    stored_flows, poses, form = store().flows, _poses(), request.form
    flow = stored_flows.all().get(slug) or abort(404, "There is no such flow.")
    name, about, rows = flow.name, flow.about, [(pose, str(seconds)) for pose, seconds in flow.steps]
    if form.get("do") == "delete":
        stored_flows.delete(slug)
        return redirect(url_for(".catalogue"))
    if request.method == "POST":
        name, about = form.get("name", ""), form.get("about", "")
        rows = list(zip(form.getlist("pose"), form.getlist("seconds"), strict=False))[: MOST_STEPS + 2]
        with flash_errors():
            stored_flows.save(_flow(slug, name, about, _steps(rows, form.get("do", ""), poses)))
            flash("Saved.")
            return redirect(url_for(".edit", slug=slug))
    length = minutes(plan(flow, poses, level=TOP_LEVEL))
    context = {
        "poses": poses,
        "length": length,
        "ships": slug in assets.flows(),
        "limits": (SHORTEST_STEP_S, LONGEST_STEP_S),
    }
    return render_template("flow.html", name=name, about=about, rows=[row for row in rows if row[0]], **context)


def _steps(rows: list[tuple[str, str]], command: str, poses: dict[str, Pose]) -> list[tuple[str, int]]:
    action, _, place = command.partition(" ")
    if place:
        rows = _moved(rows, whole_number(place, 0, max(len(rows) - 1, 0), "The step"), action)
    if any(pose and pose not in poses for pose, _ in rows):
        raise KioskError("One of the poses is not published.")
    return [
        (pose, whole_number(text, SHORTEST_STEP_S, LONGEST_STEP_S, "A hold's seconds")) for pose, text in rows if pose
    ]


def _moved(items: list[_Item], place: int, action: str) -> list[_Item]:
    """A copy of `items` in which the one at `place` is moved "up" or "down", or left out for "remove"."""
    rest, to = items[:place] + items[place + 1 :], max(place + {"up": -1, "down": 1}.get(action, 0), 0)
    return rest if action == "remove" else [*rest[:to], *items[place : place + 1], *rest[to:]]


def _flow(slug: str, name: str, about: str, steps: list[tuple[str, int]]) -> Flow:
    try:
        return Flow(slug=slug, name=name, about=about, steps=tuple(steps))
    except ValidationError as error:
        raise KioskError(
            f"A flow needs a name of up to {LONGEST_NAME} letters. "
            f"It may have a description of {LONGEST_SENTENCE}, and {MOST_STEPS} steps."
        ) from error
