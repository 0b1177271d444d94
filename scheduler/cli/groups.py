"""How the command finds its subcommands, and how it prints warnings and errors."""

import pkgutil
import re
import warnings
from importlib import import_module
from typing import Any

import click

import reports
from scheduler.cli.interrupts import Interrupts
from scheduler.errors import InputError, InputWarning

BAD_INPUT = 2
# A URL that was taken for a path has only one slash.
URL_PASSWORD = re.compile(r"(\b\w\w+:/+[^\s:@/]*:)\S+@")


class Evenly(click.Group):
    """Turns warnings and errors into plain lines on standard error."""

    def invoke(self, ctx: click.Context) -> Any:
        interrupts = ctx.ensure_object(Interrupts)
        with warnings.catch_warnings(action="default", category=InputWarning):
            warnings.filterwarnings("ignore", module="openpyxl")  # About parts that it skips.
            warnings.showwarning = lambda message, *_: print_message(f"Warning: {message}")
            try:
                with reports.on_stop_signal(interrupts.stop):
                    return super().invoke(ctx)
            except (InputError, reports.OutputError) as error:
                print_message(f"Error: {error}")
                ctx.exit(BAD_INPUT)
            except KeyboardInterrupt:
                print_message(f"\n{interrupts.message}")
                ctx.exit(interrupts.exit_code)


class Job(click.Group):
    """The commands in one package: module `plan` holds command `plan`, and loads on use."""

    def __init__(self, name: str) -> None:
        self.package = import_module(f"{__package__}.{name}")
        super().__init__(name, help=self.package.__doc__)

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(self.package.__path__)
        return [module.name for module in modules if not module.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"{self.package.__name__}.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command


def print_message(message: str) -> None:
    """Prints on standard error. Control characters in users' text take no effect.

    A queue's URL that is given in the wrong place may be quoted, so passwords are hidden.
    """
    for line in URL_PASSWORD.sub(r"\1***@", message).split("\n"):
        click.echo(reports.visible(line), err=True)
