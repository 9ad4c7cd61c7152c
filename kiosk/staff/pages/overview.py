"""The first page: how the kiosk is being used."""

from datetime import UTC, datetime

from flask import Blueprint, render_template

from kiosk.staff.charts import Chart
from kiosk.staff.pages.context import published, store
from kiosk.store.database import local
from kiosk.store.overview import RECENT_DAYS

pages = Blueprint("overview", __name__)


@pages.get("/")
def overview() -> str:
    poses, settings = {slug: template.pose for slug, template in published().items()}, store().backups.settings()
    figures = store().overview([slug for slug, pose in poses.items() if pose.rest])
    age = datetime.now(UTC) - local(settings.last_backup) if settings.last_backup else None
    return render_template(
        "overview.html",
        figures=figures,
        days=RECENT_DAYS,
        use=Chart.of({week.monday: week.sessions for week in figures.weeks}, weekly=True),
        names={slug: pose.name for slug, pose in poses.items()},
        flows=store().flows.all(),
        backup_hours=None if age is None else max(int(age.total_seconds() // 3600), 0),
        trouble=store().backups.trouble(),
        purging=store().erasures.is_purge_due(),
    )
