"""Finding a command, and turning its failures into messages and exit statuses."""

import atexit
import contextlib
import errno
import gc
import glob
import io
import os
import pkgutil
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from eltor.cli import INTERRUPTED, commands
from eltor.cli.output import tell
from eltor.core.source import EltorError

COULD_NOT_RUN = 2


class _Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *more: Any, **keywords: Any) -> Any:
        if args is None and os.name == "nt":
            args = [expanded for argument in sys.argv[1:] for expanded in _expanded(argument)]
        return super().main(args, *more, **keywords)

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
            if error.errno == errno.EINVAL and _output_is_closed():
                # That is how Windows reports a broken pipe. What is still buffered would fail again at the exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
                raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error
            tell(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        except (Exception, KeyboardInterrupt) as error:
            # An interrupt inside an import can arrive wrapped in another error.
            if any(
                isinstance(cause, KeyboardInterrupt) for cause in (error, error.__cause__, error.__context__)
            ):
                raise click.exceptions.Exit(INTERRUPTED) from None
            traceback.print_exc()
        raise click.exceptions.Exit(COULD_NOT_RUN)


def _output_is_closed() -> bool:
    try:
        os.write(1, b"\n")
    except OSError:
        return True
    return False


def _expanded(argument: str) -> list[str]:
    """Windows' shells leave wildcards and `~` to the program. click's own expansion would change texts too.

    It takes "~5 km/h" for a user's home folder, and halves every %% and $$.
    """
    if argument.startswith(("~/", "~\\")):
        argument = str(Path.home() / argument[2:])
    is_pattern = set(argument) & set("*?") and set(argument) & set("./\\")
    files = glob.glob(argument, recursive=True) if is_pattern else []  # noqa: PTH207
    return sorted(files) or [argument]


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
    # Our products are small. Sharing them out costs more than it saves, and takes cores from the encoder.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Libraries start Python workers and system tools, which must not come from the current folder.
    os.environ.update(PYTHONSAFEPATH="1", NoDefaultCurrentDirectoryInExePath="1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
