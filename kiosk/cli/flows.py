"""`flows`: the sequences, and what cautions make of them."""

from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.shared import AsJson, database_path, open_templates, print_json, print_table
from kiosk.errors import KioskError
from poses.cautions import Caution

if TYPE_CHECKING:
    from poses.template import Pose

app = typer.Typer(no_args_is_help=True, help="List the flows, and see how cautions change them.")


def _published_poses(context: typer.Context) -> dict[str, "Pose"]:
    with open_templates(database_path(context)) as store:
        return {slug: template.pose for slug, template in store.published().items()}


@app.command("list")
def list_flows(context: typer.Context, as_json: AsJson = False) -> None:
    """List the flows, each as it is written."""
    from kiosk.content import flows
    from poses.flows import minutes, plan

    poses, rows = _published_poses(context), []
    for flow in flows().values():
        steps = plan(flow, poses, level=3)
        level = max(step.pose.level for step in steps)
        rows.append([flow.slug, flow.name, f"{minutes(steps):.0f}", str(level), flow.about])
        if as_json:
            families = list(dict.fromkeys(step.pose.family for step in steps))
            summary = {"flow": flow.slug, "name": flow.name, "minutes": round(minutes(steps), 1), "level": level}
            print_json(summary | {"families": families, "poses": [slug for slug, _ in flow.steps]})
    if not as_json:
        print_table(["flow", "name", "minutes", "level", "about"], rows)


@app.command()
def show(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="FLOW", help="The flow, such as gentle.")],
    caution: Annotated[list[Caution] | None, typer.Option(case_sensitive=False, help="Repeat it for several.")] = None,
    level: Annotated[int, typer.Option(min=1, max=3, help="The member's level. Guests and new members are 1.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Show a flow's steps for a member with these cautions and this level."""
    from kiosk.content import flows
    from poses.flows import plan

    flow = flows().get(name.strip().lower())
    if flow is None:
        raise KioskError(f"There is no flow called {name!r}. The flows are {', '.join(flows())}.")
    for step in plan(flow, _published_poses(context), caution or (), level):
        if as_json:
            print_json(
                {
                    "pose": step.pose.slug,
                    "side": step.side,
                    "hold": step.hold_s,
                    "easier": step.easier,
                    "say": step.instructions,
                }
            )
        else:
            side = f", {step.side} side" if step.side else ""
            print(f"{step.pose.name}{side}, {step.hold_s} s\n  {' '.join(step.instructions)}")
