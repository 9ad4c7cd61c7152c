"""Templates: their versions, who published each, and going back to one."""

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiosk.staff.figures import figure_png
from kiosk.staff.pages.context import account, flash_errors, store
from kiosk.system.typed_text import whole_number

pages = Blueprint("poses", __name__, url_prefix="/templates")


@pages.get("")
def catalogue() -> str:
    templates = store().templates
    newest = sorted(templates.latest().values(), key=lambda template: template.pose.name.casefold())
    last = {each.pose.slug: templates.publications(each.pose.slug)[-1:] for each in newest}
    return render_template(
        "poses.html", newest=newest, published=templates.published(), last=last, newer=templates.newer_starters()
    )


@pages.get("/<slug>")
def show(slug: str) -> str:
    templates = store().templates
    versions = templates.versions(slug) or abort(404, "There is no such pose.")
    live = templates.published().get(slug)
    number = whole_number(
        request.args.get("version", str((live or versions[-1]).version)), 1, len(versions), "The version"
    )
    context: dict[str, object] = {"versions": versions, "live": live, "publications": templates.publications(slug)}
    context["newer_starter"] = templates.newer_starters().get(slug)
    return render_template("pose.html", shown=versions[number - 1], **context)


@pages.get("/<slug>/<int(max=1000000):version>.png")
def figure(slug: str, version: int) -> Response:
    return Response(figure_png(store().templates.version(slug, version)), mimetype="image/png")


@pages.post("/<slug>/<int(max=1000000):version>")
def publish(slug: str, version: int) -> ResponseReturnValue:
    with flash_errors():
        store().templates.publish(slug, version, account().name)
        flash(f"Version {version} grades members from their next visit. Past scores do not change.")
    return redirect(url_for(".show", slug=slug))
