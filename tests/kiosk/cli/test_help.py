from pathlib import Path

import typer

from kiosk.cli.main import app


def commands(group, words=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def test_every_command_and_option_has_help_and_is_in_the_manual():
    manual = (Path(__file__).parents[3] / "docs/commands.md").read_text()
    for name, command in commands(typer.main.get_command(app)):
        assert command.help and f"`{name}" in manual, name
        for parameter in command.params:
            assert parameter.help, (name, parameter.name)
            assert not parameter.opts[0].startswith("--") or parameter.opts[0] in manual, (name, parameter.name)
