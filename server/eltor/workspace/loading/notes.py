"""Why a workspace holds less than its user expects. None of this fails a check."""

from difflib import get_close_matches

from eltor.core.grouping import grouped
from eltor.workspace.loading.settings import SETTINGS_FILE
from eltor.workspace.loading.snapshot import Snapshot

_MOST_IDS = 5


def empty_files(snapshot: Snapshot, discovered_too: bool) -> list[str]:
    """Why each readable file that should hold requirements or elements gave none."""
    empty = (
        document for document in snapshot.documents if not document.requirements and not document.problems
    )
    notes = [
        f"{model.file}: no elements: {model.why_empty}" for model in snapshot.model_files if model.why_empty
    ]
    if discovered_too or snapshot.sources.documents_are_named:
        notes += [f"{document.file}: no requirements: {document.why_empty}" for document in empty]
    return notes


def unknown_kinds(snapshot: Snapshot) -> list[str]:
    """Each of the `kinds` that no element has and that looks like a slip for one that some have."""
    wanted = snapshot.settings.kinds or frozenset()
    present = {kind for resource in snapshot.models.resources.values() for kind in resource.all_kinds}
    spare = {kind.casefold(): kind for kind in sorted(present - wanted)}
    # A list may hold kinds that the models do not use yet, unless nothing at all is linkable.
    cutoff = 0.9 if snapshot.graph.linkable else 0
    return [
        f'{SETTINGS_FILE}: no element has the kind "{kind}"; the nearest is "{spare[nearest]}"'
        for kind in sorted(wanted - present)
        for nearest in get_close_matches(kind.casefold(), spare, n=1, cutoff=cutoff)
    ]


def uncounted_links(snapshot: Snapshot) -> list[str]:
    """For each type of stated link that is not known to mean a trace, and for ids in comments that name nothing."""
    notes = [
        f'Links of the type "{type}" are not read ({count:,}); link_types = ["{type}"] makes them count.'
        for type, count in snapshot.stated.unknown_types.most_common()
    ]
    missed = snapshot.stated.near_misses()
    notes += [
        f"{link.file}:{link.span.line + 1}: no requirement has the id {link.upper.id}, so this comment is no link"
        for link in missed[:_MOST_IDS]
    ]
    more = len(missed) - _MOST_IDS
    return notes + [f"Nor are {more:,} more comments with such ids."] * (more > 0)


def passed_over_code(snapshot: Snapshot) -> list[str]:
    """For each reason, how many files among the code are not read, with the first."""
    by_reason = grouped((why, file) for file, why in sorted(snapshot.sources.passed_over.items()))
    return [
        f"{why}: {files[0]}" + (f" and {len(files) - 1:,} more" if files[1:] else "")
        for why, files in by_reason.items()
    ]
