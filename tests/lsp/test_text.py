import re
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from eltor.core.source import Span
from eltor.lsp.connection.files import Files, path_of
from eltor.lsp.connection.text import Text

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
texts = st.text("aé€😀\n\r\f\u2028\x85", max_size=12)


def position(source, offset, encoding):
    *above, before = re.split(r"\r\n|\r|\n", source[:offset])
    codec, unit = UNITS[encoding]
    return types.Position(len(above), len(before.encode(codec)) // unit)


@given(texts, st.sampled_from(list(UNITS)), st.data())
def test_edits_give_the_text_that_the_editor_has(source, encoding, data):
    text = Text.of(source, encoding)
    for _ in range(6):
        offsets = st.sampled_from(
            [at for at in range(len(source) + 1) if source[max(at - 1, 0) : at + 1] != "\r\n" or not at]
        )
        start, end = sorted([data.draw(offsets), data.draw(offsets)])
        new = data.draw(texts)
        span = types.Range(position(source, start, encoding), position(source, end, encoding))
        text = text.edited(types.TextDocumentContentChangePartial(span, new))
        source = source[:start] + new + source[end:]
        assert text.lines == Text.of(source, encoding).lines


def test_a_position_past_the_end_is_at_the_end():
    text = Text.of("ab\r\ncd", "utf-16")
    for line, expected in [(0, "ab!\r\ncd"), (7, "ab\r\ncd!")]:
        far = types.Position(line, 99)
        assert (
            text.edited(types.TextDocumentContentChangePartial(types.Range(far, far), "!")).source == expected
        )


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_columns_in_a_file_that_is_not_open(tmp_path, encoding, column):
    (tmp_path / "a.md").write_bytes("\ufefffirst\r\né😀 R-1\r\n".encode())
    files = Files()
    files.encoding = encoding
    found = files.text(tmp_path / "a.md").range(Span(1, 3, 1, 6))
    assert found == types.Range(types.Position(1, column), types.Position(1, column + 3))


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/My%20Sp%C3%A9cs/a.md", r"C:\My Spécs\a.md"),
        ("file:///C:/My Spécs/a;b.md", r"C:\My Spécs\a;b.md"),
        ("file://server/share/a%23b.md", r"\\server\share\a#b.md"),
    ],
)
def test_windows_uris(uri, path):
    assert str(PureWindowsPath(str(path_of(uri)))) == path


def test_a_version_from_git_is_no_file():
    assert path_of("git:/spec.md?ref=HEAD") is None
