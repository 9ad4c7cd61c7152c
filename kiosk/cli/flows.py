"""`flows`: lists the flows, and shows how cautions change them."""

from typing import Annotated

import typer

from kiosk.cli.options_and_output import AsJson, open_records, print_json, print_table
from poses.cautions import Caution

app = typer.Typer(no_args_is_help=True, help="List the flows, and see how cautions change them.")


@app.command("list")
def list_flows(context: typer.Context, as_json: AsJson = False) -> None:
    """List the flows, each as it is written."""
    from poses.classes.flows import minutes
    from poses.classes.planning import plan
    from poses.template import TOP_LEVEL

    with open_records(context) as store:
        library, rows = store.library(), []
    for flow in library.offered_flows:
        steps = plan(flow, library.poses, level=TOP_LEVEL)
        level = max((step.pose.level for step in steps), default=1)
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
    from kiosk.app.describing import describe_pose
    from kiosk.coach.what_to_say import instructions
    from poses.classes.planning import plan

    with open_records(context) as store:
        library = store.library()
    for step in plan(library.flow_called(name), library.poses, caution or (), level):
        said = [message.text for message in instructions(step)]
        if as_json:
            print_json(
                {
                    "pose": step.pose.slug,
                    "side": step.side,
                    "hold": step.hold_s,
                    "easier": step.easier,
                    "say": said,
                }
            )
        else:
            print(f"{describe_pose(step.pose, step.side)}, {step.hold_s} s\n  {' '.join(said)}")
