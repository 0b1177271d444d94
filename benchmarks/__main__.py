"""Runs the benchmarks and prints a Markdown table for each."""

import pkgutil
from importlib import import_module
from pathlib import Path

import click

import benchmarks

VERDICTS = {True: "met", False: "**missed**", None: ""}


@click.command()
@click.argument("names", nargs=-1)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A folder of public data. Without it, only generated inputs are used.",
)
def main(names: tuple[str, ...], data: Path | None) -> None:
    """Runs the named benchmarks, or all."""
    for name in names or [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]:
        if name == "__main__" or not hasattr(module := import_module(f"benchmarks.{name}"), "run"):
            continue
        click.echo(f"\n### {name}\n\n| work | Evenly | peer | target | |\n|---|---|---|---|---|")
        for figure in module.run(data):
            cells = [figure.work, figure.evenly, figure.peer, figure.target, VERDICTS[figure.met]]
            click.echo(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
