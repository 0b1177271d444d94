"""The `evenly` command. Each subcommand is a module that parses, calls and prints."""

import pkgutil
from importlib import import_module

import click


class Job(click.Group):
    """The commands in one package: module `plan` holds command `plan`, and loads on use."""

    def __init__(self, name: str) -> None:
        self.package = import_module(f"{__name__}.{name}")
        super().__init__(name, help=self.package.__doc__)

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(self.package.__path__)
        return [module.name for module in modules if not module.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(
            import_module(f"{self.package.__name__}.{cmd_name}"), cmd_name
        )
        return command


@click.group(commands=[Job("oncall"), Job("shard")])
def main() -> None:
    """Fair on-call schedules and balanced test shards."""
