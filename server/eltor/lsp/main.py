"""Puts the server together and runs it on standard input and output."""

import ctypes
import os
import sys
from contextlib import suppress
from typing import BinaryIO, NoReturn

from eltor.lsp.requests import (
    code_action,
    code_lens,
    commands,
    documents,
    hover,
    lifecycle,
    navigation,
    outline,
    symbols,
    views,
)
from eltor.lsp.server import Server

_M_ARENA_MAX = -8


def serve() -> NoReturn:
    server = Server()
    features = (hover, code_lens, code_action, navigation, outline, symbols, commands, views)
    for module in (lifecycle, documents, *features):
        module.register(server)
    # A reply passes between threads several times, and each time waits this long for a busy search.
    sys.setswitchinterval(0.0005)
    if sys.platform == "linux":
        # glibc gives each thread a heap of its own, and each would grow to the size of a whole index.
        with suppress(AttributeError):
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    server.start_io(*take_standard_streams())
    lifecycle.end_process(server)


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Input and output for the protocol alone. Libraries and child processes get no input, and print to stderr.

    Windows runs one operation at a time on a pipe. A library or a child process that inspects standard input as
    it starts, as numpy does, would wait behind the server's pending read until the editor next wrote.
    """
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, sys.stdin.fileno())
    os.close(nothing)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return requests, replies
