"""The first page: how the kiosk is being used."""

from datetime import UTC, datetime

from flask import Blueprint, render_template

from kiosk.staff.charts import Chart
from kiosk.staff.pages.context import db, published
from kiosk.store.backups import backup_trouble
from kiosk.store.database import local
from kiosk.store.erasure import is_purge_due
from kiosk.store.flows import Flows
from kiosk.store.overview import RECENT_DAYS, Overview
from kiosk.store.settings import read_settings

pages = Blueprint("overview", __name__)


@pages.get("/")
def overview() -> str:
    poses, settings = {slug: template.pose for slug, template in published().items()}, read_settings(db())
    figures = Overview.read(db(), [slug for slug, pose in poses.items() if pose.rest])
    age = datetime.now(UTC) - local(settings.last_backup) if settings.last_backup else None
    return render_template(
        "overview.html",
        figures=figures,
        days=RECENT_DAYS,
        use=Chart.of({week.monday: week.sessions for week in figures.weeks}, weekly=True),
        names={slug: pose.name for slug, pose in poses.items()},
        flows=Flows(db()).all(),
        backup_hours=None if age is None else max(int(age.total_seconds() // 3600), 0),
        trouble=backup_trouble(settings),
        purging=is_purge_due(db()),
    )
