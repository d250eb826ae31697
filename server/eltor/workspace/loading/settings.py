"""`eltor.toml`."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any
from unicodedata import normalize

from eltor.core.end import STATEMENT
from eltor.core.level import Level
from eltor.formats.documents import ReadOptions
from eltor.formats.text import decode, split_lines
from eltor.formats.unreadable import UnreadableError
from eltor.text import stemming

SETTINGS_FILE = "eltor.toml"

_LANGUAGE_CODES = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian",
    "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian",
    "id": "indonesian", "it": "italian", "lt": "lithuanian", "ne": "nepali", "nl": "dutch", "no": "norwegian",
    "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "st": "sesotho",
    "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
_COLUMNS = ("id", "text", "title")


@dataclass(frozen=True)
class ReportSettings:
    """What the head of a report says."""

    title: str = ""
    number: str = ""
    version: str = ""
    signatures: tuple[tuple[str, str], ...] = ()
    """Each role, with the name of who signs if that is known."""


@dataclass(frozen=True)
class Settings:
    """docs/settings.md explains each."""

    requirements: tuple[str, ...] | None = None
    """Globs from the root. None leaves the files to discovery."""
    models: tuple[str, ...] | None = None
    metamodels: tuple[str, ...] = ()
    """Besides the Ecore files that discovery finds."""
    issues: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    """Patterns as in `.gitignore`."""
    kinds: frozenset[str] | None = None
    encoder: str | None = None
    """As written, and not to be trusted with a download."""
    language: str = "english"
    """The name of a Snowball stemmer."""
    glossary: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    id_pattern: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    minimum_coverage: float = 0.0
    """In percent."""
    unwatched: frozenset[str] = frozenset()
    """Case-folded."""
    link_types: tuple[str, ...] = ()
    sheets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By the name of the workbook, in Unicode form NFC."""
    levels: tuple[Level, ...] = ()
    """Each before those that it needs."""
    results: tuple[str, ...] = ()
    approvals: int = 0
    report: ReportSettings = ReportSettings()

    @property
    def globs(self) -> list[str]:
        """All that name files to read for a snapshot."""
        of_levels = (pattern for level in self.levels for pattern in level.files)
        return [*(self.requirements or ()), *(self.models or ()), *self.metamodels, *of_levels, *self.results]

    def read_options(self) -> ReadOptions:
        id_column, text_column, title_column = map(self.columns.get, _COLUMNS)
        return ReadOptions(self.id_pattern, id_column, text_column, title_column)


def parse_settings(data: bytes) -> Settings:
    """Raises `UnreadableError` with the line of the first mistake."""
    text = decode(data)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        number = int(line[1]) - 1 if line else text.rstrip().count("\n")
        hint = "; write a text that holds a backslash in 'single quotes'" if "\\" in str(error) else ""
        raise UnreadableError(f"not valid TOML: {error}{hint}", number) from error
    values = {}
    for name, value in table.items():
        try:
            _refuse_unknown(name, _READERS, "setting")
            values[name] = _READERS[name](name, value)
        except ValueError as error:
            level = re.search(r"\blevels\.([^\s.;\"]+)", str(error))
            line_of_level = line_of_setting(text, f"levels.{level[1]}") if level else 0
            raise UnreadableError(str(error), line_of_level or line_of_setting(text, name)) from error
    return Settings(**values)


def line_of_setting(text: str, name: str) -> int:
    start = re.compile(rf"""\s*\[*\s*["']?{re.escape(name)}["']?\s*[=.\]]""")
    return next((number for number, line in enumerate(split_lines(text)) if start.match(line)), 0)


def _refuse_unknown(name: str, known: Collection[str], what: str) -> None:
    if name not in known:
        nearest = get_close_matches(name.lower(), known, n=1, cutoff=0)[0]
        raise ValueError(f'unknown {what} "{name}"; the nearest is "{nearest}"')


def _text(name: str, value: object) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError(f"{name} must be a text in quotes")
    return value


def _texts(name: str, value: object) -> tuple[str, ...]:
    items: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) and item for item in items):
        raise ValueError(f'{name} must be a list of texts, such as ["a", "b"]')
    return tuple(items)


def _globs(name: str, value: object) -> tuple[str, ...]:
    return tuple(pattern.replace("\\", "/") for pattern in _texts(name, value))


def _table(name: str, value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise ValueError(
            f"{name} must be a table: write [{name}] on a line of its own, and its entries below"
        )
    return value


def _language(name: str, value: object) -> str:
    written = _text(name, value).lower()
    language = _LANGUAGE_CODES.get(written, written)
    _refuse_unknown(language, stemming.algorithms(), "language")
    return language


def _glossary(name: str, value: object) -> dict[str, tuple[str, ...]]:
    entries = _table(name, value)
    # TOML makes every line below a table's heading an entry of it. Yet "encoder" is a word of the trade too.
    for term, words in entries.items():
        is_word_list = isinstance(words, list) and not any(set("./*") & set(str(word)) for word in words)
        if (
            term in _READERS
            and term not in ("levels", "report")
            and (term in ("kinds", "unwatched", "link_types") or not is_word_list)
        ):
            raise ValueError(f"{term} is a setting; move it above [{name}]")
    return {term: _texts(f"{name}.{term}", synonyms) for term, synonyms in entries.items()}


def _columns(name: str, value: object) -> dict[str, str]:
    entries = _table(name, value)
    for column in entries:
        if column in _READERS:
            raise ValueError(f"{column} is a setting; move it above [{name}]")
        _refuse_unknown(column, _COLUMNS, "column")
    return {column: _text(f"{name}.{column}", heading) for column, heading in entries.items()}


def _pattern(name: str, value: object) -> str:
    try:
        pattern = re.compile(_text(name, value))
    except (re.error, OverflowError) as error:
        raise ValueError(f"{name} is not a regular expression: {error}") from error
    if pattern.fullmatch(""):
        raise ValueError(f"{name} must not match an empty text")
    return pattern.pattern


def _sheets(name: str, value: object) -> dict[str, tuple[str, ...]]:
    entries = _table(name, value)
    for file, sheets in entries.items():
        if file in _READERS:
            raise ValueError(f"{file} is a setting; move it above [{name}]")
        if isinstance(sheets, dict):
            raise ValueError(f'put the workbook in quotes, as in "{file}.xlsx" = ["Sheet1"]')
    return {
        normalize("NFC", file.replace("\\", "/").removeprefix("./")): _texts(f"{name}.{file}", sheets)
        for file, sheets in entries.items()
    }


def _unwatched(name: str, value: object) -> frozenset[str]:
    names = frozenset(text.strip().casefold() for text in _texts(name, value))
    if STATEMENT in names:
        raise ValueError(f"{name} names attributes; a requirement's {STATEMENT} is always watched")
    return names


def _percentage(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not (value == 0 or 1 < value <= 100):
        # 0.8 meant as 80% would make a gate that never closes.
        raise ValueError(f"{name} is a percentage above 1 and up to 100: write 80 for 80%")
    return float(value)


def _count(name: str, value: object) -> int:
    if type(value) is not int or value < 0:
        raise ValueError(f"{name} must be a whole number, 0 or more")
    return value


def _entries(name: str, value: object, readers: Mapping[str, Callable[[str, object], Any]]) -> dict[str, Any]:
    """Of a table with fixed keys."""
    entries = _table(name, value)
    for key in entries:
        if key in _READERS and key not in readers:
            raise ValueError(f"{key} is a setting; move it above the first [table]")
        _refuse_unknown(key, readers, f"key in {name}")
    return {key: readers[key](f"{name}.{key}", entry) for key, entry in entries.items()}


def _signatures(name: str, value: object) -> tuple[tuple[str, str], ...]:
    items = value if isinstance(value, list) else [value]
    tables = [item if isinstance(item, dict) else {"role": item} for item in items]
    signers = [_entries(name, table, {"role": _text, "name": _text}) for table in tables]
    return tuple((_text(f"{name}.role", signer.get("role")), signer.get("name", "")) for signer in signers)


def _report(name: str, value: object) -> ReportSettings:
    readers = {"title": _text, "number": _text, "version": _text}
    return ReportSettings(**_entries(name, value, {**readers, "signatures": _signatures}))


def _flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{name} must be true or false")
    return value


def _level(name: str, value: object) -> Level:
    readers = {
        "files": _globs,
        "needs": lambda name, value: tuple(dict.fromkeys(_texts(name, value))),
        "ids": _texts,
        "types": _texts,
        "allow_orphans": _flag,
        "minimum_coverage": _percentage,
    }
    level = Level(name, **_entries(f"levels.{name}", value, readers))
    if not level.files:
        raise ValueError(f'levels.{name} names no files; add a line such as files = ["docs/*.md"]')
    if level.minimum_coverage is not None and not level.needs:
        raise ValueError(f"levels.{name} needs nothing; move minimum_coverage above the first [table]")
    return level


def _levels(name: str, value: object) -> tuple[Level, ...]:
    entries = _table(name, value)
    if not all(isinstance(entry, dict) for entry in entries.values()):
        raise ValueError("give each level a table of its own, such as [levels.system]")
    waiting, ordered = [_level(*entry) for entry in entries.items()], []
    for level in waiting:
        for need in level.needs:
            _refuse_unknown(need, entries, f"level in levels.{level.name}.needs:")
    while waiting:
        needed = {need for level in waiting for need in level.needs}
        if (top := next((level for level in waiting if level.name not in needed), None)) is None:
            circle = ", ".join(f"levels.{level.name}" for level in waiting if level.needs)
            raise ValueError(f"the needs of {circle} run in a circle")
        ordered.append(top)
        waiting.remove(top)
    return tuple(ordered)


_READERS: dict[str, Callable[[str, object], Any]] = {
    "requirements": _globs,
    "models": _globs,
    "metamodels": _globs,
    "issues": _globs,
    "exclude": _globs,
    "kinds": lambda name, value: frozenset(kind.rpartition(":")[2] for kind in _texts(name, value)),
    "encoder": _text,
    "language": _language,
    "glossary": _glossary,
    "id_pattern": _pattern,
    "columns": _columns,
    "minimum_coverage": _percentage,
    "unwatched": _unwatched,
    "link_types": _texts,
    "sheets": _sheets,
    "levels": _levels,
    "results": _globs,
    "approvals": _count,
    "report": _report,
}
