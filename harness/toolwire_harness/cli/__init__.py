"""The `toolwire-harness` command. It exits 0 when clean, 1 on findings, 2 on bad input, 3 on its own crash."""

import traceback
from importlib import import_module
from typing import Any

import click

from toolwire.cli.program import Program

# Modules load on use, as most need the `harness` extra. Each has its command's name, but for these.
_MODULES = {"differential": "running", "nightly": "running", "pull-request": "pull_request"}
_STUDIES = ("exhaustive", "mutation", "outside", "power")
_COMMANDS = ("capture", "corpus", "engines", "grade", "probe", "replay", "verify", *_MODULES)
_SECTIONS = {"Commands": sorted(_COMMANDS), "Studies of toolwire itself": sorted(_STUDIES)}


class _MissingExtra(click.ClickException):
    exit_code = 2


class _Commands(Program):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception:  # noqa: BLE001 - Python's own status would be 1, which means findings
            click.echo(f"{traceback.format_exc()}error: the harness itself crashed", err=True)
            ctx.exit(3)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted((*_COMMANDS, *_STUDIES))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in _SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(heading):
                formatter.write_dl(
                    [(name, it.get_short_help_str(200)) for name, it in commands.items() if it]
                )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module, attribute = _MODULES.get(cmd_name, cmd_name), cmd_name.replace("-", "_")
        try:
            command: click.Command = getattr(import_module(f"{__name__}.{module}"), attribute)
        except ModuleNotFoundError as error:
            if (error.name or "").startswith("toolwire"):
                raise
            raise _MissingExtra(
                f"the `harness` extra is missing (no module {error.name}): pip install 'toolwire[harness]'"
            ) from None
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="toolwire")
def main() -> None:
    """Test a schema normalizer against the laws, on random and on real schemas."""
