"""The table of subcommands. A first word that names no subcommand is a file for the editor."""

import difflib
import importlib
import os

import click

from hitbox_editor import __version__
from hitbox_editor.cli.common import report_error
from hitbox_editor.runtime.errors import HitboxError

SUBCOMMANDS = {
    "edit": "edit",
    "import": "import_",
    "trace": "trace",
    "export": "export",
    "check": "check",
    "accept": "accept",
    "render": "render",
    "runtime": "runtime",
}
"""The module in this package that holds each subcommand's `command`. It is imported only when needed."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = importlib.import_module(f"hitbox_editor.cli.{SUBCOMMANDS[cmd_name]}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or not (args[0] in SUBCOMMANDS or args[0].startswith("-")):
            is_word = args and args[0].isalpha() and not os.path.lexists(args[0])
            if is_word and (meant := difflib.get_close_matches(args[0].lower(), SUBCOMMANDS, 1)):
                raise click.UsageError(f"no command or file {args[0]!r}; did you mean {meant[0]}?", ctx)
            args = ["edit", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            report_error("stopped; no file is left half written")
            ctx.exit(1)
        except BrokenPipeError:
            raise
        except OSError as error:
            # Without this, Python would try the same output again as it exits, and print a second error.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            report_error(f"{error.filename or 'cannot write the output'}: {error.strerror or error}")
            ctx.exit(1)
        except HitboxError as error:
            report_error(error)
            ctx.exit(1)
        except MemoryError:
            report_error("not enough memory; no file is left half written")
            ctx.exit(1)


@click.group(
    "hitbox-editor",
    cls=_Commands,
    subcommand_metavar="[FILE...] | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="hitbox-editor")
def cli() -> None:
    """Draw named hit zones on sprites. With files or with nothing, opens the editor.

    Exits 0 for success, 1 for bad input or a failed check, and 2 for a usage error.
    """
