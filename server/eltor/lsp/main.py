"""Puts the server together and runs it on standard input and output."""

import ctypes
import os
import sys
from contextlib import suppress
from typing import NoReturn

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
    # What a library prints must not end up among the messages.
    messages = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    server.start_io(stdout=messages)
    lifecycle.end_process(server)
