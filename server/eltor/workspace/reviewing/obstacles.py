"""Why a workspace has less to review than its user expects, each cause at the place where it is mended."""

from contextlib import suppress

from eltor.core.source import Code, EltorError, Problem, Span
from eltor.formats.text import decode
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.loading.notes import empty_files, unknown_kinds
from eltor.workspace.loading.settings import SETTINGS_FILE, line_of_setting
from eltor.workspace.loading.snapshot import Snapshot


def obstacles(snapshot: Snapshot) -> list[Problem]:
    """The likeliest cause first."""
    unreadable = [p for p in snapshot.problems if p.code is Code.UNREADABLE and not p.subject]
    return unreadable if snapshot.settings_problem else [*unreadable, *advice(snapshot, bool(unreadable))]


def advice(snapshot: Snapshot, is_explained: bool = False) -> list[Problem]:
    """What is no finding of a check. `is_explained` leaves out what an unreadable file may have caused."""

    def at(setting: str, message: str) -> Problem:
        line = 0
        with suppress(EltorError):
            line = line_of_setting(decode(read_bytes(snapshot.root / SETTINGS_FILE)), setting)
        return Problem(Code.SKIPPED, SETTINGS_FILE, message, Span(line, 0, line + 1, 0))

    found = [at("kinds", note.removeprefix(f"{SETTINGS_FILE}: ")) for note in unknown_kinds(snapshot)]
    levels = snapshot.levels
    if found or is_explained:
        return found
    if levels.are_declared:
        empty = [level for level in levels.names if not levels.members(level)]
        return [
            at(f"levels.{level}", f'the files of the level "{level}" hold nothing to link') for level in empty
        ]
    if not snapshot.requirements:
        why = "".join(f" ({note})" for note in empty_files(snapshot, discovered_too=False)[:1])
        found.append(
            at("requirements", f'no requirements were found{why}; name their files under "requirements"')
        )
    if not snapshot.graph.elements and not levels.members(levels.names[-1]):
        found.append(at("models", 'no model was found; name its files under "models"'))
    elif not levels.members(levels.names[-1]):
        found.append(
            at("kinds", 'no element of the model may be linked; name the kinds that may under "kinds"')
        )
    return found
