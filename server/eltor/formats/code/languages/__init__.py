"""The languages, by the suffix of a file. Each is imported when it is first needed."""

from importlib import import_module
from posixpath import splitext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eltor.formats.code.languages.definition import Language

_SUFFIXES = {
    "c": ".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tpp .tcc .cppm .ixx .cu .cuh .ino",
    "ada": ".adb .ads .ada",
    "python": ".py .pyi .pyw",
    "java": ".java",
    "rust": ".rs",
}
_MODULES = {suffix: module for module, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BRACED = frozenset(
    ".js .mjs .cjs .jsx .ts .tsx .cs .go .kt .kts .swift .dart .groovy .proto .json .idl".split()  # noqa: SIM905
)

SUFFIXES = frozenset(_MODULES)
"""Of the languages whose functions, types and tests are read."""


_SCRIPTS = frozenset(
    ".sh .bat .ps1 .rb .lua .pl .php .m .st .scl .vhd .v .sv .f90 .s .asm .robot .feature .sql".split()  # noqa: SIM905
)


def is_source_name(file: str) -> bool:
    """Whether its suffix is that of a programming language."""
    suffix = splitext(file)[1].lower()
    return suffix != ".json" and (suffix in _MODULES or suffix in _BRACED or suffix in _SCRIPTS)


def family_of(file: str) -> str:
    """The same for files that can name each other's constants. Empty without a grammar."""
    return _MODULES.get(splitext(file)[1].lower(), "")


def language_of(file: str) -> "Language":
    suffix = splitext(file)[1].lower()
    if family := family_of(file):
        language: Language = import_module(f"{__name__}.{family}").LANGUAGE
        return language
    from eltor.formats.code.languages import other

    return other.BRACED if suffix in _BRACED else other.UNKNOWN
