"""The command line, from its own definitions."""

import inspect

import click

from mlconform.cli import main
from mlconform.site.markup import anchor, table


def option_anchor(command: str, option: click.Parameter) -> str:
    return f"{command}-{option.opts[0].lstrip('-')}"


def _section(name: str, command: click.Command) -> str:
    context = click.Context(command)
    usage = " ".join(["mlconform", name, *command.collect_usage_pieces(context)])
    rows = [
        (
            f"`{record[0]}`{anchor(option_anchor(name, option))}",
            record[1] + " May be repeated." * option.multiple,
        )
        for option in command.params
        if isinstance(option, click.Option) and (record := option.get_help_record(context))
    ]
    parts = [f"## {name}", f"```text\n{usage}\n```", inspect.cleandoc(command.help or "")]
    return "\n\n".join([*parts, table(["Option", "Effect"], rows)] if rows else parts)


def render() -> str:
    return "\n\n".join(_section(name, command) for name, command in main.commands.items())
