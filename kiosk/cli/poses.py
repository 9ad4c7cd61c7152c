"""`poses`: the catalogue and its templates."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from kiosk.cli.options_and_output import (
    COMMAND_LINE,
    SOURCE_HELP,
    AsJson,
    Mirrored,
    open_templates,
    print_json,
    print_table,
)
from kiosk.errors import KioskError
from poses.families import Family

if TYPE_CHECKING:
    from poses.template import Pose, Template

app = typer.Typer(no_args_is_help=True, help="List, record and publish the poses' templates.")
Slug = Annotated[
    str, typer.Argument(metavar="SLUG", help="The pose, such as warrior-2.", callback=lambda slug: slug.strip().lower())
]


def announce_draft(template: "Template") -> None:
    slug = template.pose.slug
    print(f"Saved {slug} version {template.version} as a draft. To use it: yoga-kiosk poses publish {slug}")


def _status(template: "Template", published: dict[str, "Template"]) -> str:
    live = published.get(template.pose.slug)
    state = "published" if live and live.version == template.version else "not published"
    return f"{state}; starter, not yet approved by an instructor" if template.starter else state


def _announce_newer_starters(versions: dict[str, int]) -> None:
    for slug, version in versions.items():
        print(f"A newer starter of {slug} exists. To use it: yoga-kiosk poses publish {slug} --version {version}")


@app.command("list")
def list_poses(context: typer.Context, as_json: AsJson = False) -> None:
    """List every pose, with the version that grades it."""
    with open_templates(context) as stored:
        published = stored.published()
        templates = [*published.values(), *(each for slug, each in stored.latest().items() if slug not in published)]
        newer = stored.newer_starters()
    if as_json:
        for each in templates:
            pose = each.pose
            print_json(
                {
                    "pose": pose.slug,
                    "name": pose.name,
                    "family": pose.family,
                    "version": each.version,
                    "published": pose.slug in published,
                    "starter": each.starter,
                    "newer_starter": newer.get(pose.slug),
                }
            )
    else:
        rows = (
            [each.pose.slug, each.pose.name, each.pose.family, str(each.version), _status(each, published)]
            for each in templates
        )
        print_table(["pose", "name", "family", "version", "status"], rows)
        _announce_newer_starters(newer)


@app.command()
def show(context: typer.Context, slug: Slug, as_json: AsJson = False) -> None:
    """Show a pose's versions, and the latest one's words, cautions and checks."""
    from poses.authoring.side_words import pose_as_typed
    from poses.side_slots import fill_sides

    with open_templates(context) as stored:
        versions, published = stored.require(slug), stored.published()
        template, newer = stored.version(slug), stored.newer_starters()
    pose = template.pose
    if as_json:
        dumped = template.model_dump(mode="json")
        print_json(dumped | {"pose": pose_as_typed(dumped["pose"])})
        return
    print(f"{pose.name} ({pose.family}, level {pose.level}), seen from the {pose.faces}")
    for version in versions:
        print(f"  version {version.version}: {_status(version, published)}")
    _announce_newer_starters({slug: newer[slug]} if slug in newer else {})
    lines = {
        "Enter": pose.enter,
        "Leave": pose.leave,
        "Easier": pose.easier,
        "Enter, easier": pose.enter_easier,
        "Leave, easier": pose.leave_easier,
        "Skip for": ", ".join(pose.skip),
        "Take care with": ", ".join(pose.care),
        "Instead": pose.instead,
    }
    print("".join(f"{label}: {fill_sides(text)}\n" for label, text in lines.items() if text))
    rows = (
        [
            str(row),
            check.name,
            f"{template.targets_deg[check.key]:z.0f}°",
            f"{check.fault} {check.limit_deg:.0f}°",
            check.as_typed or "(silent)",
        ]
        for row, check in enumerate(pose.checks, start=1)
        if check.key in template.targets_deg
    )
    print_table(["row", "check", "target", "fault", "cue"], rows)


@app.command()
def record(
    context: typer.Context,
    slug: Slug,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="SOURCE", help=f"{SOURCE_HELP} Repeat it to combine takes."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="What members see and hear. A new pose needs it.")] = None,
    family: Annotated[Family | None, typer.Option(case_sensitive=False, help="A new pose needs it.")] = None,
    two_sided: Annotated[bool, typer.Option("--two-sided", help="A new pose that is done on each side.")] = False,
    mirrored: Mirrored = False,
) -> None:
    """Record a draft template from the steady part of a take. It grades nobody until it is published."""
    from kiosk.takes.from_source import template_from
    from poses.authoring.suggestions import with_guesses

    with open_templates(context) as stored:
        known = stored.latest()
    previous = known.get(slug)
    changes = {key: value for key, value in {"name": name, "family": family, "two_sided": two_sided}.items() if value}
    pose = _pose_to_record(slug, previous, changes)
    template = template_from(source or [None], pose, known, typer.echo, mirrored)
    if previous is None:
        template = with_guesses(template, known.values())
        print(f"Guessed unfit for: {', '.join(template.pose.skip) or 'nobody'}. Change that with `poses edit`.")
    with open_templates(context) as stored:
        template = stored.add(template)
    announce_draft(template)


@app.command()
def publish(
    context: typer.Context,
    slug: Slug,
    version: Annotated[int | None, typer.Option(help="An older version to go back to, in place of the newest.")] = None,
) -> None:
    """Grade members against a version from their next session. Past scores do not change."""
    with open_templates(context) as stored:
        print(f"Published {slug} version {stored.publish(slug, version, COMMAND_LINE).version}.")


def _pose_to_record(slug: str, previous: "Template | None", changes: dict[str, Any]) -> "Pose":
    from pydantic import ValidationError

    from poses.template import Pose

    if previous is None and not {"name", "family"} <= changes.keys():
        raise KioskError(
            f"There is no pose called {slug!r} yet. Check `yoga-kiosk poses list`, or add it with --name and --family."
        )
    try:
        return Pose.model_validate((previous.pose.model_dump() if previous else {"slug": slug}) | changes)
    except ValidationError as error:
        raise KioskError(
            "A slug is letters and digits joined by hyphens, such as high-plank. It and the name may have 60 letters."
        ) from error
