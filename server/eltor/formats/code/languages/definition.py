"""What a language's outline consists of."""

from collections.abc import Callable
from typing import NamedTuple

from eltor.formats.code.tokens import Extent, Tokens

VALUE = "value"
"""A constant, macro or initialised variable. It is no artifact, but is watched with those that name it."""
FIELD = "field"
"""Of a record, struct or class, or a variable of a file that has no initial value. Likewise."""
IMPORT = "import"
"""A name that stands for something in another module. Likewise."""
NO_ARTIFACTS = (VALUE, FIELD, IMPORT)


class Definition(NamedTuple):
    """One place that declares or defines something. Those of one path and signature make one artifact."""

    kind: str
    path: tuple[str, ...]
    """The names of what encloses it, then its own."""
    extent: Extent
    name_extent: Extent
    signature: str = ""
    """What tells it from its overloads. Of an enumerator, how far it counts on. Of an import, its module."""
    context: tuple[Extent, ...] = ()
    """The heads of what encloses it and is no artifact, such as a namespace or an `#if`."""
    attributes: tuple[tuple[str, str], ...] = ()
    is_declaration: bool = False
    """Whether its body is elsewhere."""


class Language(NamedTuple):
    """How one language is read."""

    scan: Callable[[str], Tokens]
    outline: Callable[[str, Tokens], list[Definition]] | None = None
    """From a file's name and tokens. None without a grammar."""
    ignores_case: bool = False
    comments_follow: bool = False
    """Whether it is the custom to describe a declaration below it."""
    is_indented: bool = False
    """Whether only indentation ends a block."""
    is_known: bool = True
    """False where it is a guess what is a comment, and whether a space has meaning."""
