"""The settings that belong to an editor rather than to a workspace."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lsprotocol.types import DiagnosticSeverity

from eltor.core.source import Code

_SEVERITIES = {severity.name.lower(): severity for severity in DiagnosticSeverity} | {"off": None}
# Editors keep hints out of their list of problems.
_DEFAULT_SEVERITY = {
    Code.SUGGESTION: "hint",
    Code.UNTRACED: "off",
    Code.SUSPECT: "warning",
    **dict.fromkeys((Code.STRAY, Code.SKIPPED, Code.UNADOPTED, Code.OUTDATED, Code.ORPHAN), "warning"),
    Code.UNAPPROVED: "information",
}


@dataclass(frozen=True)
class Options:
    """docs/editors.md explains each."""

    in_background: bool = True
    accept_all_above: float = 0.8
    max_diagnostics: int = 100
    severity_names: Mapping[str, str] = field(default_factory=dict)

    def severity(self, code: Code) -> DiagnosticSeverity | None:
        return _SEVERITIES[self.severity_names.get(code) or _DEFAULT_SEVERITY.get(code, "error")]


def _one_of(*words: str) -> tuple[str, Callable[[Any], bool]]:
    return f"one of {', '.join(words)}", lambda value: value in words


_RULES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "suggest": _one_of("background", "onRequest"),
    "acceptAllAbove": ("a number from 0 to 1", lambda value: type(value) in (int, float) and 0 <= value <= 1),
    "maxDiagnostics": ("a whole number above 0", lambda value: type(value) is int and value > 0),
    **{f"severity.{code}": _one_of(*_SEVERITIES) for code in Code},
}
_READ_ELSEWHERE = ("serverPath", "sendStatus", "trace")


def read_options(settings: Mapping[str, Any], complain: Callable[[str], None]) -> Options:
    """A wrong setting gets a complaint and its default."""
    flat = {name: value for name, value in settings.items() if name not in _READ_ELSEWHERE}
    if isinstance(flat.get("severity"), dict):
        flat |= {f"severity.{code}": name for code, name in flat.pop("severity").items()}
    valid = {}
    for name, value in flat.items():
        if name not in _RULES:
            complain(f"There is no setting eltor.{name}. The settings are {', '.join(_RULES)}.")
        elif not _RULES[name][1](value):
            complain(f"The setting eltor.{name} must be {_RULES[name][0]}, not {value!r}.")
        else:
            valid[name] = value
    return Options(
        valid.get("suggest") != "onRequest",
        valid.get("acceptAllAbove", Options.accept_all_above),
        valid.get("maxDiagnostics", Options.max_diagnostics),
        {code: valid[f"severity.{code}"] for code in Code if f"severity.{code}" in valid},
    )
