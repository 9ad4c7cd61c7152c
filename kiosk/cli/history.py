"""`history`."""

from datetime import datetime

import typer

from kiosk.cli.shared import AsJson, database_path, print_holds, print_json


def history(context: typer.Context, as_json: AsJson = False) -> None:
    """List the stored sessions and their holds, oldest first."""
    from kiosk.store.database import open_database
    from kiosk.store.history import sessions

    session = None
    with open_database(database_path(context)) as db:
        for session, holds in sessions(db):
            if as_json:
                print_json(
                    {
                        "session": session.id,
                        "member": session.member_number,
                        "started": session.started,
                        "holds": [hold.as_json() for hold in holds],
                    }
                )
            else:
                started = datetime.fromisoformat(session.started).astimezone()
                print(f"{started:%Y-%m-%d %H:%M}  {session.member_number or 'guest'}")
                print_holds(holds)
    if session is None and not as_json:
        print("No sessions yet.")
