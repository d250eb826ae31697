"""The counts behind an editor's status bar and its tree of requirements."""

from collections import Counter
from collections.abc import Iterator

from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.grouping import grouped
from eltor.core.link import Link
from eltor.core.state import State
from eltor.lsp.connection.files import page_uri
from eltor.lsp.connection.markup import one_line
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout

_MOST_OBSTACLES = 10


def status_of(folder: Folder, layout: Layout) -> dict[str, object]:
    """Slow in a large workspace."""
    return {
        "root": folder.uri,
        "name": folder.base.name,
        "levels": list(_levels(layout)),
        "obstacles": [
            {
                "message": one_line(problem.message[:1].upper() + problem.message[1:]),
                "file": problem.file,
                "place": {"uri": path.as_uri(), "line": problem.span.line} if path.is_file() else None,
            }
            for problem in layout.obstacles[:_MOST_OBSTACLES]
            for path in [folder.path(problem.file)]
        ],
        "readable": [
            {"file": path.as_uri(), "document": page_uri(path), "isBinary": not layout.is_text(file)}
            for file in filter(layout.has_page, layout.subjects_in)
            for path in [folder.path(file)]
        ],
    }


def listed_level(layout: Layout, ref: Ref) -> str:
    """Empty unless the settings declare levels."""
    return layout.levels.of(ref) if layout.levels.are_declared else ""


def lost_level(layout: Layout, link: Link) -> str:
    stored = link.standing and link.standing.latest.upper
    return (
        (stored and layout.levels.of_end(stored)) or layout.levels.names[0]
        if layout.levels.are_declared
        else ""
    )


def _levels(layout: Layout) -> Iterator[dict[str, object]]:
    subjects = grouped((listed_level(layout, ref), ref) for ref in layout.states)
    lost = Counter(lost_level(layout, links[0]) for links in layout.lost.values())
    for level in (*layout.levels.names, ""):
        refs = subjects.get(level, [])
        if lost[level] or any(ref.group != REQUIREMENTS or layout.levels.needs(ref) for ref in refs):
            counts = Counter(layout.states[ref] for ref in refs) + Counter({State.BROKEN: lost[level]})
            coverage = layout.snapshot.chain.overall(refs)
            yield {
                "name": level,
                "counts": counts,
                "traced": coverage.traced,
                "needed": coverage.traced + coverage.untraced,
            }
