import io
import zipfile

import pytest

from eltor.formats import limits
from eltor.formats.archive import Archive, read_members
from eltor.formats.unreadable import UnreadableError


@pytest.fixture
def data():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.xml", b"a")
        archive.writestr("large.png", b"0" * 5000)
    return buffer.getvalue()


def test_only_wanted_members_count(data, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", 1000)
    assert read_members(data, lambda name: name.endswith(".xml")) == {"a.xml": b"a"}
    with pytest.raises(UnreadableError, match="expands"):
        Archive(data)


def test_the_number_of_members_is_limited(data, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_MEMBERS", 1)
    with pytest.raises(UnreadableError, match="members"):
        Archive(data)


def test_a_member_that_understates_its_size_is_refused(data):
    with pytest.raises(UnreadableError, match="damaged"):
        read_members(data.replace((5000).to_bytes(4, "little"), (10).to_bytes(4, "little")), bool)


def test_file_size_is_limited():
    with pytest.raises(UnreadableError, match="512 MiB"):
        limits.check_size(limits.MAX_FILE_BYTES + 1)
