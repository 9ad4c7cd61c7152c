"""`flows`: the sequences, and what cautions make of them."""

from typing import Annotated

import typer

from kiosk.cli.shared import AsJson, open_db, print_json, print_table
from poses.cautions import Caution

app = typer.Typer(no_args_is_help=True, help="List the flows, and see how cautions change them.")


@app.command("list")
def list_flows(context: typer.Context, as_json: AsJson = False) -> None:
    """List the flows, each as it is written."""
    from kiosk.store.library import Library
    from poses.flows import minutes, plan
    from poses.template import TOP_LEVEL

    with open_db(context) as db:
        library, rows = Library.read(db), []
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
    from kiosk.store.library import Library
    from poses.flows import plan

    with open_db(context) as db:
        library = Library.read(db)
    for step in plan(library.flow_called(name), library.poses, caution or (), level):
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
            print(f"{step.title}, {step.hold_s} s\n  {' '.join(step.instructions)}")
