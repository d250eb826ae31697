from textwrap import dedent

import pytest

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
    """The id and text of each requirement of a file that has no problem."""

    def statements(file, content, **options):
        document = read(file, content, **options)
        assert document.problems == ()
        return [(requirement.id, requirement.text) for requirement in document.requirements]

    return statements
