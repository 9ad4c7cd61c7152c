"""Templates: their versions, who published each, and going back to one."""

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiosk.staff.figures import figure_png
from kiosk.staff.pages.context import account, db, refusals_shown
from kiosk.store.names import whole_number
from kiosk.store.templates import Templates

pages = Blueprint("poses", __name__, url_prefix="/templates")


@pages.get("")
def catalogue() -> str:
    store = Templates(db())
    newest = sorted(store.latest().values(), key=lambda template: template.pose.name.casefold())
    last = {each.pose.slug: store.publications(each.pose.slug)[-1:] for each in newest}
    return render_template(
        "poses.html", newest=newest, published=store.published(), last=last, newer=store.newer_starters()
    )


@pages.get("/<slug>")
def show(slug: str) -> str:
    store = Templates(db())
    versions = store.versions(slug) or abort(404, "There is no such pose.")
    live = store.published().get(slug)
    number = whole_number(
        request.args.get("version", str((live or versions[-1]).version)), 1, len(versions), "The version"
    )
    context: dict[str, object] = {"versions": versions, "live": live, "publications": store.publications(slug)}
    context["newer_starter"] = store.newer_starters().get(slug)
    return render_template("pose.html", shown=versions[number - 1], **context)


@pages.get("/<slug>/<int(max=1000000):version>.png")
def figure(slug: str, version: int) -> Response:
    return Response(figure_png(Templates(db()).version(slug, version)), mimetype="image/png")


@pages.post("/<slug>/<int(max=1000000):version>")
def publish(slug: str, version: int) -> ResponseReturnValue:
    with refusals_shown():
        Templates(db()).publish(slug, version, account().name)
        flash(f"Version {version} grades members from their next visit. Past scores do not change.")
    return redirect(url_for(".show", slug=slug))
