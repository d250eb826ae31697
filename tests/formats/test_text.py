import pytest
from hypothesis import given
from hypothesis import strategies as st

from eltor.formats.text import decode, refuse_merge_conflict, split_lines
from eltor.formats.unreadable import UnreadableError

TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"))


@given(TEXTS, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_unicode_is_never_misread(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text",
    ["é", "R-1 ±5 °C µs", "Die Tür “schließt” – 5 €", "ID;Text\nR-1;The tank shall hold 2 m³ of water"],
)
def test_windows_1252(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "R-1: Дверь должна закрываться при скорости выше 3 км/ч."),
        ("cp932", "R-1: 走行中はドアを施錠しなければならない。"),
        ("gb18030", "R-1: 列车运行时车门必须保持锁闭。"),
    ],
)
def test_other_alphabets_are_refused_not_garbled(encoding, text):
    with pytest.raises(UnreadableError, match="save it as UTF-8"):
        decode(text.encode(encoding))


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "door".encode("utf-16-le")])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(UnreadableError, match="as UTF-8"):
        decode(data)


def test_lines_end_as_in_an_editor():
    assert split_lines("a\r\nb\rc\x0c\u2028d\n") == ["a", "b", "c\x0c\u2028d", ""]


def test_a_merge_conflict_has_its_line():
    with pytest.raises(UnreadableError) as caught:
        refuse_merge_conflict("Title\n=======\n<<<<<<< HEAD\n")
    assert caught.value.line == 2
