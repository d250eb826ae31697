"""The command line. Each module of `commands` is one command, and imports what is heavy only when it runs."""

import sys

INTERRUPTED = 130

try:
    from eltor.cli.group import main
except (KeyboardInterrupt, RuntimeError) as error:
    # Python wraps an interrupt that arrives while a class is being made.
    if not isinstance(error.__cause__ or error, KeyboardInterrupt):
        raise
    sys.exit(INTERRUPTED)

__all__ = ["main"]
