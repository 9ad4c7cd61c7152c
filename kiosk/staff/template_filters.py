"""What the HTML templates can call, on the staff pages and in a report."""

from jinja2 import Environment

from kiosk.staff import charts
from kiosk.store.database import local
from kiosk.system.colours import hex_colour
from poses.results import GRADING
from poses.side_slots import fill_sides


def add_filters(templates: Environment) -> Environment:
    templates.globals.update(layout=charts, GRADING=GRADING)
    templates.filters.update(
        when=lambda stamped: f"{local(stamped):%-d %b %Y, %H:%M}",
        whole=lambda value: "–" if value is None else f"{value:z,.0f}",
        words=lambda slug: slug.replace("-", " ").capitalize(),
        hex=hex_colour,
        as_typed=fill_sides,
        clock=lambda seconds: "{:.0f}:{:02.0f}".format(*divmod(round(seconds), 60)),
    )
    templates.trim_blocks = templates.lstrip_blocks = True
    return templates
