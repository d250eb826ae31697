from textwrap import dedent

import pytest

from eltor.core.source import Code
from eltor.formats.documents import ReadOptions, read_document


@pytest.fixture(scope="session")
def read():
    """Reads text, dedented, or bytes as the given file."""

    def read(file, content, **options):
        data = dedent(content).lstrip("\n").encode() if isinstance(content, str) else content
        return read_document(file, data, ReadOptions(**options))

    return read


@pytest.fixture(scope="session")
def statements(read):
    """The id and text of each requirement of a file that has no problem but so many strays."""

    def statements(file, content, strays=0, **options):
        document = read(file, content, **options)
        assert [problem.code for problem in document.problems] == [Code.STRAY] * strays
        return [(requirement.id, requirement.text) for requirement in document.requirements]

    return statements
