"""`poses edit`, `poses export` and `poses import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kiosk.cli.options_and_output import COMMAND_LINE, open_templates
from kiosk.cli.poses import Slug, announce_draft
from kiosk.errors import KioskError
from poses.cautions import Caution

if TYPE_CHECKING:
    from poses.template import Check, Template

Pack = Annotated[Path, typer.Argument(metavar="FILE", help="The pose pack, a JSON file.")]


def edit(
    context: typer.Context,
    slug: Slug,
    row: Annotated[int | None, typer.Option(help="The check to change, as `poses show` numbers them.")] = None,
    limit: Annotated[float | None, typer.Option(help="That row's new limit, in degrees.")] = None,
    say: Annotated[str | None, typer.Option(help="That row's new cue. An empty one makes it silent.")] = None,
    add: Annotated[list[str] | None, typer.Option(metavar="POSE/CHECK", help="Take a check from another pose.")] = None,
    drop: Annotated[list[str] | None, typer.Option(metavar="CHECK", help="Switch a check off.")] = None,
    level: Annotated[int | None, typer.Option(min=1, max=3, help="1 is for beginners.")] = None,
    enter: Annotated[str | None, typer.Option(help="The words for getting in, on the left side.")] = None,
    leave: Annotated[str | None, typer.Option(help="The words for getting out.")] = None,
    easier: Annotated[str | None, typer.Option(help="The cue for the easier form.")] = None,
    enter_easier: Annotated[str | None, typer.Option(help="The words for getting into the easier form.")] = None,
    leave_easier: Annotated[str | None, typer.Option(help="The words for getting out of it, if they differ.")] = None,
    skip: Annotated[
        list[Caution] | None, typer.Option(case_sensitive=False, help="Add a caution that rules it out.")
    ] = None,
    care: Annotated[list[Caution] | None, typer.Option(case_sensitive=False, help="Add one that softens it.")] = None,
    approve: Annotated[bool, typer.Option("--approve", help="Vouch for a starter template as an instructor.")] = False,
) -> None:
    """Change a pose's checks, words or cautions. The result is a new draft."""

    from poses.authoring.editing import RefusedEdit, apply_edit

    with open_templates(context) as stored:
        template = stored.version(slug)
        checks = _with_row_changed(list(template.pose.checks), row, limit, say)
        for name in drop or []:
            dropped = _checks_named(template, name)
            checks = [check for check in checks if check["name"] != dropped[0].name]
        for name in add or []:
            donor, _, check_name = name.strip().lower().partition("/")
            added = _checks_named(stored.version(donor), check_name)
            checks = [check for check in checks if check["name"] != check_name] + [
                check.model_dump() for check in added
            ]
        words = {"level": level, "enter": enter, "leave": leave, "easier": easier}
        words |= {"enter_easier": enter_easier, "leave_easier": leave_easier}
        changes: dict[str, Any] = {key: value for key, value in words.items() if value is not None}
        changes["skip"] = tuple(dict.fromkeys([*template.pose.skip, *(skip or [])]))
        changes["care"] = tuple(dict.fromkeys([*template.pose.care, *(care or [])]))
        try:
            result = apply_edit(template, changes | {"checks": checks})
        except RefusedEdit as refusal:
            raise KioskError(f"{slug} was not changed: {refusal}.") from refusal
        result = result.model_copy(update={"starter": result.starter and not approve})
        if result == template:
            raise KioskError(
                f"That changes nothing in {slug}. `yoga-kiosk poses edit --help` shows what can be changed."
            )
        announce_draft(stored.add(result))


def export_pack(
    context: typer.Context,
    file: Pack,
    slugs: Annotated[
        list[str] | None, typer.Argument(metavar="[SLUG...]", help="With none, every published pose.")
    ] = None,
) -> None:
    """Write published templates to a pose pack."""
    from kiosk.content.pose_packs import write_pack

    with open_templates(context) as stored:
        published = stored.published()
    wanted = list(dict.fromkeys(slug.strip().lower() for slug in slugs or published))
    if missing := [slug for slug in wanted if slug not in published]:
        raise KioskError(f"There is no published pose called {missing[0]!r}. `yoga-kiosk poses list` shows them all.")
    write_pack(file, [published[slug] for slug in wanted])
    print(f"Wrote {len(wanted)} poses to {file}.")


def import_pack(
    context: typer.Context,
    file: Pack,
    publish: Annotated[bool, typer.Option("--publish", help="Publish them too, in place of leaving drafts.")] = False,
) -> None:
    """Add a pose pack's templates as new versions. One that is here already is not added again."""
    from kiosk.content.pose_packs import read_pack

    templates = read_pack(file)
    with open_templates(context) as stored:
        merged = stored.merge(templates, COMMAND_LINE if publish else None)
    drafts = "; they are drafts until `yoga-kiosk poses publish`" if merged.added and not publish else ""
    print(f"Added {len(merged.added)} of the pack's {len(templates)} poses{drafts}.")
    if publish:
        print(f"Published {', '.join(merged.published) or 'none: no pose in use has changed'}.")
    if merged.held_back:
        print(f"Left the approved {', '.join(merged.held_back)} in use: no instructor has approved the pack's.")


def _checks_named(template: "Template", name: str) -> list["Check"]:
    if checks := [check for check in template.pose.checks if check.name == name.strip().lower()]:
        return checks
    raise KioskError(
        f"{template.pose.slug} has no check called {name!r}. `yoga-kiosk poses show {template.pose.slug}` lists them."
    )


def _with_row_changed(
    checks: list["Check"], row: int | None, limit: float | None, say: str | None
) -> list[dict[str, Any]]:
    rows = [check.model_dump() for check in checks]
    changes = {key: value for key, value in {"limit_deg": limit, "say": say}.items() if value is not None}
    if changes:
        if row is None or not 1 <= row <= len(rows):
            raise KioskError(
                f"--limit and --say need a --row from 1 to {len(rows)}, as `yoga-kiosk poses show` numbers them."
            )
        rows[row - 1] |= changes
    return rows
