from pathlib import Path

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from eltor.core.strings.phrases import percent
from eltor.lsp.connection.markup import Markdown, one_line

PARSER = MarkdownIt().enable(["strikethrough", "table"])
PARSER.validateLink = lambda address: True
texts = st.text("ab1é _*`[]()<>&;#!\\|~$:/\n-", min_size=1).filter(one_line)


@given(texts)
@example("<script>alert(1)</script> ![x](http://example.org/x.png) &amp; __init__")
def test_users_text_stays_text(text):
    markup = Markdown()
    link = markup.link(text, Path("/a (b)/c.xmi").absolute(), 3)
    for piece, around in [
        (markup.text(text), []),
        (markup.strong(text), ["strong"]),
        (markup.aside(text), ["em"]),
        (link, ["a"]),
    ]:
        _, inline, _ = PARSER.parse(f"x {piece}")
        assert [token.tag for token in inline.children if token.type != "text"] == around * 2
        assert "".join(token.content for token in inline.children) == f"x {one_line(text)}"


def test_addresses_do_not_become_links():
    assert Markdown().text("https://a.b www.c.d e@f.g") == r"https\://a.b www\.c.d e\@f.g"


def test_ordinary_names_get_no_backslashes():
    assert Markdown().text("Door.max_speed (5 km/h), HV-1") == "Door.max_speed (5 km/h), HV-1"


def test_a_message_holds_no_command_link_icon_or_escape_sequence():
    assert one_line("[go](command:x) $(bug)\x1b[2J\nend") == "[go] (command:x) $ (bug) [2J end"


def test_a_confidence_never_shows_above_its_value():
    assert [percent(value) for value in (0.799, 0.8, 0.29, 0.999)] == ["79%", "80%", "29%", "99%"]
