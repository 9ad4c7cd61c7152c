"""`history`: lists or exports the stored sessions."""

from typing import Annotated

import typer

from kiosk.cli.options_and_output import COMMAND_LINE, AsJson, Out, open_records, print_holds, print_json, write_csv
from kiosk.errors import KioskError

# Without --last, a terminal gets this many. JSON and CSV get everything.
_SCREENFUL = 50


def history(
    context: typer.Context,
    member: Annotated[str | None, typer.Option(metavar="NUMBER", help="Only this member's.")] = None,
    last: Annotated[int | None, typer.Option(min=1, max=10**9, metavar="N", help="Only the newest N sessions.")] = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Export every hold as CSV.")] = False,
    out: Out = None,
) -> None:
    """List the stored sessions and their holds, oldest first: the newest 50, or all with --json or --csv."""
    from kiosk.staff.exports import history_csv
    from kiosk.store.database import local

    if (as_csv or out) and (as_json or last):
        raise KioskError("--csv and --out export every hold, so they do not go with --json or --last.")
    count = 0
    with open_records(context) as store:
        only_member = None if member is None else store.members.require(member)
        if as_csv or out:
            write_csv(lambda: history_csv(store, COMMAND_LINE, only_member), out)
            return
        for session, holds in store.history.sessions(
            only_member.id if only_member else None, last or (None if as_json else _SCREENFUL)
        ):
            count += 1
            if as_json:
                fields = {"session": session.id, "member": session.member_number, "started": session.started}
                more = {
                    "flow": session.flow,
                    "left_at": session.left_at,
                    "effort": session.effort,
                    "load": session.load,
                }
                print_json(fields | more | {"holds": [hold.as_json() for hold in holds]})
            else:
                flow = f"  {session.flow}{', left early' if session.left_at else ''}" if session.flow else ""
                print(f"{local(session.started):%Y-%m-%d %H:%M}  {session.member_number or 'guest'}{flow}")
                print_holds(holds)
    if not as_json and not last and count in (0, _SCREENFUL):
        print(f"Those are the newest {count}. --last N shows more." if count else "No sessions yet.")
