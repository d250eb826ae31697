import pytest

from eltor.formats.unreadable import UnreadableError
from eltor.workspace.loading.settings import Settings, parse_settings


def test_every_setting():
    text = r"""
        requirements = 'docs\*.md'
        models = ["a.xmi"]
        metamodels = ["../m.ecore"]
        issues = ["i.csv"]
        exclude = ["old/"]
        kinds = ["uml:Class"]
        encoder = "none"
        language = "DE"
        id_pattern = 'A\d+'
        minimum_coverage = 80
        [columns]
        id = "Nr"
        [glossary]
        "Stromabnehmer für AC" = ["Panto"]
    """
    expected = Settings(
        *(("docs/*.md",), ("a.xmi",), ("../m.ecore",), ("i.csv",), ("old/",), frozenset({"Class"})),
        *("none", "german", {"Stromabnehmer für AC": ("Panto",)}, r"A\d+", {"id": "Nr"}, 80),
    )
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        assert parse_settings(text.replace("\n", "\r\n").encode(encoding)) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('requirments = ["a"]', 'the nearest is "requirements"'),
        ("minimum-coverage = 80", 'the nearest is "minimum_coverage"'),
        ("minimum_coverage = 0.8", "write 80 for 80%"),
        ("minimum_coverage = nan", "percentage"),
        ('language = "germann"', 'the nearest is "german"'),
        ("models = [1]", "list of texts"),
        ("id_pattern = '('", "not a regular expression"),
        (r'id_pattern = "A\d"', "single quotes"),
        ('[columns]\ntxet = "a"', 'the nearest is "text"'),
        ('[glossary]\nlanguage = "de"', "move it above"),
        ('[glossary]\nmodels = ["m/*.xmi"]', "move it above"),
        ("models = [", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_line(line, message):
    with pytest.raises(UnreadableError, match=message) as caught:
        parse_settings(f'encoder = "none"\n{line}\n'.encode())
    assert caught.value.line == 1


def test_a_glossary_may_explain_a_word_that_is_also_a_setting():
    assert parse_settings(b'[glossary]\nencoder = ["odometer"]').glossary == {"encoder": ("odometer",)}
