"""The readers besides those of documents and of XMI models, which the settings configure.

This is imported by every command, so a reader imports its parser only when it first reads.
"""

from eltor.formats import code, sysml
from eltor.formats.reader import AnyReader

READERS: list[AnyReader] = [code.READER, sysml.READER]
