"""Runs Typst on eltor's own template. Users' text reaches it only as data, never as markup."""

import json
import re
from collections.abc import Iterable
from importlib.resources import files
from unicodedata import category

import typst

_TEMPLATE = (files("eltor.report") / "assets" / "report.typ").read_bytes()
_CACHED_RUNS = 11
_IN_NO_FONT = "\U000dfffd"
# Fonts draw what they like for private characters, and an override of direction can make one text look like another.
_NEVER_DRAWN = re.compile("[\u202a-\u202e\u2066-\u2069\u2028\u2029\ufffe\uffff]")
_NOT_LETTERS = ("Cc", "Cs", "Co")


class Typesetter:
    """It uses Typst's own fonts, and those of this machine only for characters that these lack."""

    def __init__(self, characters: Iterable[str]) -> None:
        wanted = {c for c in characters if not (" " <= c <= "~" or c in "\n\t\r")}
        refused = {c for c in wanted if category(c) in _NOT_LETTERS or _NEVER_DRAWN.match(c)}
        self._fonts = typst.Fonts(include_system_fonts=False)
        if lacking := self._lacking(wanted - refused):
            self._fonts = typst.Fonts()
            lacking = self._lacking(lacking)
        self.spelt_out = sorted(refused | lacking)
        """The characters that are written as their code points."""
        self._spelling = str.maketrans(
            {"\t": "    ", "\r": ""} | {c: f"[U+{ord(c):04X}]" for c in self.spelt_out}
        )

    def drawable(self, text: str) -> str:
        return text if text.isascii() and text.isprintable() else text.translate(self._spelling)

    def pdf(self, part: str, data: object) -> bytes:
        """`part` is a function of the template."""
        made = typst.compile(_project(part, data), font_paths=self._fonts, pdf_tags=False)  # type: ignore[call-overload]
        # Typst keeps each layout for so many runs, which for a long report comes to gigabytes.
        for _ in range(_CACHED_RUNS):
            typst.compile(b"", font_paths=self._fonts)
        assert isinstance(made, bytes)
        return made

    def _lacking(self, characters: set[str]) -> set[str]:
        """Those that are drawn with the size of the empty box."""
        if not characters:
            return set()
        probed = [_IN_NO_FONT, *characters]
        answer = typst.query(_project("sizes", probed), "<sizes>", "value", True, font_paths=self._fonts)  # type: ignore[type-var]
        box, *sizes = json.loads(answer)
        return {character for character, size in zip(probed[1:], sizes, strict=True) if size == box}


def _project(part: str, data: object) -> dict[str, bytes]:
    return {
        "main.typ": f'#import "report.typ": {part}\n#{part}(json("data.json"))'.encode(),
        "report.typ": _TEMPLATE,
        "data.json": json.dumps(data, ensure_ascii=False).encode(),
    }
