"""`members`: lists and changes members, through the same code as the staff pages."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.options_and_output import (
    COMMAND_LINE,
    AsJson,
    Out,
    Yes,
    open_records,
    print_json,
    print_table,
    write_csv,
)
from kiosk.errors import KioskError

app = typer.Typer(no_args_is_help=True, help="List, add, import, export and erase members.")
Number = Annotated[str, typer.Argument(metavar="NUMBER", help="The member's number, as on their card.")]


@app.command("list")
def list_members(context: typer.Context, as_json: AsJson = False) -> None:
    """List every member, by name."""

    with open_records(context) as store:
        members = list(store.members.search())
    if as_json:
        print_json(*({"number": m.number, "name": m.name, "level": m.level, "consented": m.consented} for m in members))
    elif members:
        rows = ([each.number, str(each.level), "yes" if each.consented else "no", each.name] for each in members)
        print_table(["number", "level", "consented", "name"], rows)
    else:
        print("No members yet.")


@app.command()
def add(
    context: typer.Context,
    number: Number,
    name: Annotated[list[str], typer.Argument(metavar="NAME...", help="Their name.")],
    consent: Annotated[bool, typer.Option("--consent", help="They have agreed to history under their name.")] = False,
) -> None:
    """Enrol a member. One who was erased starts afresh."""
    from kiosk.store.members import start_code_advice

    with open_records(context) as store:
        twin, member = store.members.find(number), store.members.add(number, " ".join(name))
        if twin:
            print(f"Note: {twin.number} is another member, whose number differs only in its zeros.", file=sys.stderr)
        if consent:
            store.members.set_consent(member, True)
            store.audit.add(COMMAND_LINE, "Recorded a member's consent.")
        print(f"Added {member.number}. {start_code_advice(store.members.give_start_code(member))}")


@app.command()
def code(context: typer.Context, number: Number) -> None:
    """Give a member a start code, for a first sign-in or a forgotten PIN. It replaces any PIN that they have."""
    from kiosk.store.members import start_code_advice

    with open_records(context) as store:
        print(start_code_advice(store.members.give_start_code(store.members.require(number, exactly=True))))
        store.audit.add(COMMAND_LINE, "Gave a member a start code.")


@app.command("set")
def change(
    context: typer.Context,
    number: Number,
    name: Annotated[str | None, typer.Option(help="Their new name.")] = None,
    level: Annotated[int | None, typer.Option(min=1, max=3, help="The hardest poses that they are offered.")] = None,
    pin: Annotated[bool, typer.Option("--pin", help="Ask for a new kiosk PIN. It takes no value.")] = False,
    consent: Annotated[
        bool | None, typer.Option("--consent/--no-consent", help="Whether they agree to history under their name.")
    ] = None,
) -> None:
    """Change a member's name, level, PIN or consent."""

    if name is None and level is None and consent is None and not pin:
        raise KioskError("Say what to change: --name, --level, --pin, --consent or --no-consent.")
    with open_records(context) as store:
        members = store.members
        member = members.require(number)
        new_pin = typer.prompt("New PIN", hide_input=True, confirmation_prompt=True) if pin else None
        with store.transaction():
            if name is not None:
                members.set_name(member, name)
            if level is not None:
                members.set_level(member, level)
            if new_pin is not None:
                members.set_pin(member, new_pin)
                store.audit.add(COMMAND_LINE, "Set a member's PIN.")
            if consent is not None:
                members.set_consent(member, consent)
                store.audit.add(COMMAND_LINE, f"Recorded {'a' if consent else 'the end of a'} member's consent.")
    print(f"Changed {member.number}.")


@app.command("import")
def import_file(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV file with a number and a name for each member.")],
    preview: Annotated[bool, typer.Option("--preview", help="Only say what it would change.")] = False,
) -> None:
    """Add and rename members from the gym system's list. Bad rows are reported, and the rest are taken."""
    from kiosk.staff import importing
    from kiosk.staff.member_file import MAX_BYTES, read_member_file

    try:
        with file.open("rb") as opened:
            listed = read_member_file(opened.read(MAX_BYTES + 1))
    except KioskError as error:
        raise KioskError(f"{file}: {error}") from error
    with open_records(context) as store:
        changes = importing.preview(store, listed) if preview else importing.import_members(store, listed, COMMAND_LINE)
    for line, reason in changes.problems:
        print(f"{file}, line {line}: {reason}", file=sys.stderr)
    for row in changes.erased:
        print(f"Line {row.line} has the number of a member who was erased. To enrol them, use `members add`.")
    for member, row in changes.renamed:
        print(f"{member.number}: {member.name} becomes {row.name}.")
    print(f"{changes.columns}\n{'It would give' if preview else 'Imported'}: {changes.counts}.")
    raise typer.Exit(int(bool(changes.problems)))


@app.command()
def export(
    context: typer.Context,
    number: Annotated[str | None, typer.Argument(metavar="[NUMBER]", help="With none, the list of members.")] = None,
    out: Out = None,
) -> None:
    """Write the list of members, or one member's history, as CSV."""
    from kiosk.staff.exports import history_csv, members_csv

    with open_records(context) as store:
        member = None if number is None else store.members.require(number)
        write_csv(lambda: history_csv(store, COMMAND_LINE, member) if member else members_csv(store, COMMAND_LINE), out)


@app.command()
def erase(
    context: typer.Context,
    number: Number,
    yes: Yes = False,
) -> None:
    """Erase a member and their history for good, from the backups too."""
    from kiosk.cli.progress_bar import progress_bar

    with open_records(context) as store:
        only_in_backups = None if store.members.find(number) else store.erasures.member_in_copies(number)
        member = only_in_backups or store.members.require(number, exactly=True)
        if not yes:
            typer.confirm(f"Erase {member.name} and all their history for good?", abort=True)
        store.erasures.erase(member, COMMAND_LINE)
        with progress_bar("Clearing the database and its backups"):
            store.erasures.purge()
    print("The member is erased, from the backups too. Delete any files that you have exported or copied yourself.")
