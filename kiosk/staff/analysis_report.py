"""`analyze`'s report: one HTML file, with a timeline for each file and the member drawn against the reference."""

import base64
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from kiosk.coach.observation import Observation
from kiosk.errors import KioskError
from kiosk.system.atomic_write import atomic_write
from poses.body.skeleton import Skeleton
from poses.results import Hold
from poses.template import Template

_SIGNATURE = b"<!doctype html><!-- yoga-kiosk report -->"
_SAMPLE_S = 0.5
# Later holds are listed without a figure, which keeps the page under about 10 MB.
_MOST_FIGURES = 300


@dataclass
class Analysis:
    """The holds found in one file, with a skeleton to draw for each."""

    name: str
    error: str | None = None
    length_s: float = 0.0
    holds: list[Hold] = field(default_factory=list)
    bodies: list[Skeleton | None] = field(default_factory=list)  # for each hold: at its first cue, or in its middle
    _samples: list[Skeleton] = field(default_factory=list)

    def watch(self, observations: Iterable[Observation]) -> Iterator[Observation]:
        """Pass `observations` through, keeping some of their skeletons for the figures."""
        for observation in observations:
            self.length_s = observation.time_s
            if observation.skeleton and (
                not self._samples or observation.time_s - self._samples[-1].time_s >= _SAMPLE_S
            ):
                self._samples.append(observation.skeleton)
            yield observation

    def add(self, hold: Hold) -> None:
        time_s = hold.cues[0].time_s if hold.cues else (hold.start_s + hold.end_s) / 2
        self.holds.append(hold)
        self.bodies.append(min(self._samples, key=lambda body: abs(body.time_s - time_s), default=None))
        self._samples = [body for body in self._samples if body.time_s > hold.end_s]


def require_replaceable(path: Path) -> None:
    """Raise unless `path` is new or an earlier report, so that `--report *.mp4` cannot overwrite a video."""
    if path.exists():
        with path.open("rb") as file:
            if file.read(len(_SIGNATURE)) != _SIGNATURE:
                raise KioskError(f"{path} already exists, and is not a report. Choose a new name, such as report.html.")
    elif not path.parent.is_dir():
        raise KioskError(f"{path}: there is no such folder. Choose another place for the report.")


def write_report(path: Path, analyses: Sequence[Analysis], templates: Mapping[str, Template]) -> None:
    from jinja2 import Environment, PackageLoader

    from kiosk.staff.figures import comparison_png
    from kiosk.staff.template_filters import add_filters

    figures: dict[tuple[int, int], str] = {}
    for number, analysis in enumerate(analyses):
        for place, (hold, body) in enumerate(zip(analysis.holds, analysis.bodies, strict=True)):
            if hold.pose and body and len(figures) < _MOST_FIGURES:
                png = comparison_png(templates[hold.pose], hold.side, body, hold.cues[0].joints if hold.cues else ())
                figures[number, place] = base64.b64encode(png).decode()
    page = add_filters(Environment(loader=PackageLoader("kiosk.staff"), autoescape=True)).get_template("report.html")
    style = files("kiosk.staff").joinpath("static/staff.css").read_text(encoding="utf-8")
    with atomic_write(path) as file:
        html = page.render(analyses=analyses, templates=templates, figures=figures, style=style)
        file.write(_SIGNATURE + html.encode(errors="replace"))
