"""`staff` and `serve`: the staff's accounts, and the server of their pages."""

import contextlib
import sys
from typing import Annotated

import typer

from kiosk.cli.options_and_output import COMMAND_LINE, database_path, open_records, print_table
from kiosk.errors import KioskError
from kiosk.store.roles import Role

app = typer.Typer(no_args_is_help=True, help="Add, list and remove staff accounts.")
Whose = Annotated[list[str], typer.Argument(metavar="NAME...", help="Whose account.")]
_LOOPBACK = "127.0.0.1"
# A download that waits for a slow browser holds this much, and never spills the rest to a temporary file.
_BUFFER_BYTES = 500_000


@app.command()
def add(
    context: typer.Context,
    name: Annotated[list[str] | None, typer.Argument(metavar="[NAME...]", help="What they log in with.")] = None,
    role: Annotated[
        Role | None,
        typer.Option(case_sensitive=False, help="By default a manager while there is none, and then an instructor."),
    ] = None,
    pin: Annotated[bool, typer.Option("--pin", help="Also ask for a PIN for the kiosk's instructor screens.")] = False,
) -> None:
    """Add an account for the staff pages. It asks for the password."""

    with open_records(context) as store:
        accounts, chosen_name = store.accounts, " ".join(name) if name else typer.prompt("Name")
        accounts.require_free(chosen_name)
        role = role or (Role.INSTRUCTOR if any(each.role is Role.MANAGER for each in accounts.all()) else Role.MANAGER)
        account = accounts.add(chosen_name, role, _read_secret("Password"), _read_secret("Kiosk PIN") if pin else None)
        store.audit.add(COMMAND_LINE, f"Added the {role} {account.name}.")
    print(
        f"Added the {role} {account.name}."
        + ("" if pin else " They can set a kiosk PIN on the staff pages, under Settings.")
    )


@app.command("list")
def list_staff(context: typer.Context) -> None:
    """List the accounts."""

    with open_records(context) as store:
        rows = [[each.role, "yes" if each.pin_hash else "no", each.name] for each in store.accounts.all()]
    print_table(["role", "kiosk PIN", "name"], rows)


@app.command()
def password(context: typer.Context, name: Whose) -> None:
    """Give an account a new password, which logs it out. It asks for the password."""

    with open_records(context) as store:
        account = store.accounts.require(" ".join(name))
        store.accounts.set_password(account, _read_secret("Password"))
        store.audit.add(COMMAND_LINE, f"Changed the password of {account.name}.")
    print(f"Changed the password of {account.name}.")


@app.command()
def remove(context: typer.Context, name: Whose) -> None:
    """Remove an account, which logs it out at once."""

    with open_records(context) as store:
        account = store.accounts.remove(" ".join(name))
        store.audit.add(COMMAND_LINE, f"Removed the {account.role} {account.name}.")
    print(f"Removed {account.name}.")


def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="The address to listen on. The default is this PC alone.")] = _LOOPBACK,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8080,
) -> None:
    """Serve the staff pages, beside the running kiosk. Ctrl-C ends it."""
    import ipaddress
    import logging

    from waitress import create_server

    from kiosk.staff.site import LARGEST_REQUEST, make_site
    from kiosk.store.maintenance import Maintenance

    site = make_site(database_path(context))
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(
            site,
            host=_LOOPBACK if host == "localhost" else host,
            port=port,
            threads=8,
            trusted_proxy=_LOOPBACK,
            trusted_proxy_headers={"x-forwarded-proto"},
            max_request_body_size=10 * LARGEST_REQUEST,  # up to this, the page itself says why a file is too large
            outbuf_high_watermark=_BUFFER_BYTES,
            ident="",
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise KioskError(
            f"The staff pages cannot listen on {host}:{port} ({cause}). Choose another --port or --host."
        ) from error
    # A name with several addresses gives another kind of server.
    address, port = (getattr(server, "effective_listen", None) or [(server.effective_host, server.effective_port)])[0]
    print(f"The staff pages are at http://{f'[{address}]' if ':' in address else address}:{port}/", flush=True)
    if not ipaddress.ip_address(address).is_loopback:
        print(
            "Passwords and records cross the network unencrypted. `setup/install-kiosk.sh --https` mends that.",
            file=sys.stderr,
        )
    with contextlib.closing(Maintenance(database_path(context))):
        server.run()


def _read_secret(what: str) -> str:
    """Read a password or PIN. A terminal asks twice; a script that pipes it in gives it once."""
    if sys.stdin.isatty():
        return typer.prompt(what, hide_input=True, confirmation_prompt=True)
    return sys.stdin.readline().rstrip("\r\n")
