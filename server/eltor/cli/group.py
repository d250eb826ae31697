"""Finding a command, and turning its failures into messages and exit statuses."""

import atexit
import contextlib
import gc
import io
import os
import pkgutil
import sys
import traceback
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from eltor.cli import INTERRUPTED, commands
from eltor.cli.output import tell
from eltor.core.source import EltorError

COULD_NOT_RUN = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # Python and click would end with 1, which `eltor check` keeps for findings.
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except EltorError as error:
            tell(f"error: {error}")
        except OSError as error:
            tell(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        except (Exception, KeyboardInterrupt) as error:
            # An interrupt inside an import can arrive wrapped in another error.
            if any(
                isinstance(cause, KeyboardInterrupt) for cause in (error, error.__cause__, error.__context__)
            ):
                raise click.exceptions.Exit(INTERRUPTED) from None
            traceback.print_exc()
        raise click.exceptions.Exit(COULD_NOT_RUN)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.option(
    "-C",
    "folder",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Run as if started in DIR.",
)
@click.version_option(package_name="eltor", message="%(prog)s %(version)s")
@click.pass_context
def main(ctx: click.Context, folder: Path | None) -> None:
    """Find trace links between requirements and models, and keep them true."""
    if folder:
        ctx.with_resource(contextlib.chdir(folder))
    # A model is millions of small objects without cycles, which the collector would scan again and again.
    gc.set_threshold(200_000, 20, 100)
    # Freeing them one by one at the exit would take a sixth of a command's time.
    atexit.register(gc.freeze)
    # Between our many small products, numpy's idle threads would spin and double the processor time.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
