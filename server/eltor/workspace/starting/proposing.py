"""The levels that `eltor init` proposes, worked out from the links that the files state."""

import glob
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from posixpath import basename
from typing import NamedTuple

from eltor.core.artifact import Artifact
from eltor.core.end import CODE, REQUIREMENTS, Ref
from eltor.core.grouping import grouped
from eltor.core.level import Level
from eltor.core.link import VERIFIES
from eltor.formats.code import is_source_name
from eltor.formats.code.origin import is_test_path, why_foreign
from eltor.formats.unreadable import UnreadableError
from eltor.links.ends.naming import item_type
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.loading.loader import Loader
from eltor.workspace.loading.paths import IgnoreRules, files_below
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.loading.walking import FolderWalker

_DESIGN, _CODE, _TESTS = "design", "code", "tests"
_LEAST_SHARE = 0.2
"""Of the links into a level. A level with fewer only reaches it now and then, and does not need it."""
_MOST = 0.8
_MOST_FOLDERS = 3
_MOST_GLOBS = 8
_TEST_FOLDER = re.compile(r"(?i)(?:unit|integration|[ui])?[-_]?test(?:s|ing)?")
_TEST_NAMES = ("test_*", "*_test", "*_tests", "*Test", "*Tests", "*.test", "*.spec")
_HEADERS = {".c": (".h",), ".cc": (".h",), ".cpp": (".h", ".hpp"), ".adb": (".ads",), ".ads": (".adb",)}


class Proposal(NamedTuple):
    """Levels for a workspace that has none."""

    levels: Sequence[Level] = ()
    is_stated: bool = False
    """Whether the files state links that count only with these levels. Else they are a guess."""


class _Series(NamedTuple):
    """Requirements that surely are of one level."""

    place: str
    """A file, or a folder and the start of their ids."""
    ids: str = ""
    """A pattern, where their files hold other series too."""


def propose_levels(snapshot: Snapshot) -> Proposal:
    if snapshot.settings.levels or not snapshot.requirements:
        return Proposal()
    sources = _source_files(snapshot)
    named = sorted(_named_files(snapshot).difference(sources))
    trial = _with_all_links(snapshot, [*_maybe_linked(snapshot, sources), *named])
    stated = {(upper, lower): link for (upper, lower), link in trial.stated.placed.items() if upper and lower}
    undirected = trial.stated.undirected
    pairs = [pair for pair in (*stated, *undirected) if pair[0].group == pair[1].group == REQUIREMENTS]
    series = _series(trial.requirements, [(upper.number, lower.number) for upper, lower in pairs])
    name_of = _names(
        trial.requirements, series, Counter((series[u.number], series[v.number]) for u, v in pairs)
    )

    def level_of(ref: Ref, type: str = "") -> str:
        if ref.group == CODE:
            return _TESTS if type == VERIFIES else _CODE
        return name_of[series[ref.number]] if ref.group == REQUIREMENTS else _DESIGN

    tagged = {trial.artifacts[lower].file for _, lower in stated if lower.group == CODE}
    code, tests = _code_globs(sources, tagged.difference(named) or sources)
    for file in named:
        (tests if is_test_path(file) else code).append(glob.escape(file))
    links = Counter((level_of(upper), level_of(lower, link.type)) for (upper, lower), link in stated.items())
    links.update((level_of(upper), level_of(lower)) for upper, lower in undirected if lower.group != CODE)
    if not tests and any(lower == _TESTS for _, lower in links):
        tests = code
    models = _linkable_models(snapshot)
    others = {
        _DESIGN: _globs(models) if len(_globs(models)) <= _MOST_GLOBS else wide_globs(models),
        _CODE: code,
        _TESTS: tests,
    }
    counted = sum(
        link.covers and link.lower.group != REQUIREMENTS
        for link in snapshot.links
        if link.lower and link.stated_in
    )
    is_stated = len(stated) + len(undirected) > counted
    if is_stated and not tagged:
        others = {_DESIGN: others[_DESIGN]}
    levels = _requirement_levels(trial.requirements, series, name_of)
    lowest = levels[-1].name
    holders = {requirement.file for requirement in trial.requirements}
    if len(levels) == 1 and holders & models:
        # A requirement that is added to any of the models then has these needs too.
        levels[0] = levels[0]._replace(files=(*_globs(holders - models), *others[_DESIGN]))
    levels += [Level(name, tuple(files)) for name, files in others.items() if files]
    return Proposal(_with_needs(levels, links, lowest), is_stated) if is_stated or sources else Proposal()


def _source_files(snapshot: Snapshot) -> list[str]:
    excluded, is_ignored = IgnoreRules(snapshot.settings.exclude), FolderWalker(snapshot.root).ignoring()
    files = filter(is_source_name, files_below(snapshot.root, ""))
    return [file for file in files if not (why_foreign(file) or excluded.verdict(file) or is_ignored(file))]


def _named_files(snapshot: Snapshot) -> set[str]:
    """Those on disk that documents link to, such as a build script, and that nothing reads yet."""
    excluded = IgnoreRules(snapshot.settings.exclude)

    def exists(file: str) -> bool:
        return os.path.isfile(snapshot.root / file)  # noqa: PTH113

    links = (link for document in snapshot.documents for link in document.links if link.lower.file)
    paths = (next(filter(exists, link.lower.paths(link.file)), "") for link in links)
    return {
        path
        for path in paths
        if path
        and not (path in snapshot.sources.files or excluded.verdict(path) or path.startswith(("/", "..")))
    }


def _maybe_linked(snapshot: Snapshot, files: Iterable[str]) -> list[str]:
    """Those that a document names, or that name a requirement. A plain search spares parsing the others."""
    named = {basename(link.lower.file) for document in snapshot.documents for link in document.links}
    starts = {_prefix(r.id) or r.id for r in snapshot.requirements if not r.id[:1].isdigit()}
    wanted = re.compile("|".join([*map(re.escape, starts), "@relation", "lobster-trace"]).encode())
    found = []
    for file in files:
        with suppress(UnreadableError):
            data = read_bytes(snapshot.root / file)
            if (basename(file) in named or wanted.search(data.replace(b"\0", b""))) and not why_foreign(
                file, data
            ):
                found.append(file)
    return found


def _with_all_links(snapshot: Snapshot, code: Sequence[str]) -> Snapshot:
    documents = [document.file for document in snapshot.documents if document.requirements]
    models = [
        *snapshot.sources.models,
        *(file for files in snapshot.sources.others.values() for file in files),
    ]
    levels = (Level("all", (*documents, *models), (_CODE,)), Level(_CODE, tuple(code)))
    return Loader(snapshot.root, settings=replace(snapshot.settings, levels=levels)).from_disk({})


def _prefix(id: str) -> str:
    """What the ids of a series share. Nothing for a name, such as SysML's."""
    if type := item_type(id):
        return f"{type}~"
    start = re.match(r"\D*(?=\d)|[A-Za-z]+[-_.]", "" if "::" in id else id)
    return start[0] if start else ""


def _series(requirements: Sequence[Artifact], links: Sequence[tuple[int, int]]) -> list[_Series]:
    """Of each requirement. A file is one, unless its links join ids of two kinds, or all its folder's ids are alike."""
    prefixes = [_prefix(requirement.id) for requirement in requirements]
    by_file = grouped(zip((requirement.file for requirement in requirements), prefixes, strict=True))
    crossing = grouped(
        (requirements[a].file, prefixes[a] != prefixes[b])
        for a, b in links
        if requirements[a].file == requirements[b].file
    )
    mixed = {file for file, crosses in crossing.items() if 2 * sum(crosses) > len(crosses)}
    apart = {
        prefixes[a]
        for a, b in links
        if prefixes[a] == prefixes[b] and requirements[a].file != requirements[b].file
    }
    apart -= {prefixes[at] for a, b in links if prefixes[a] != prefixes[b] for at in (a, b)}
    usual = {file: Counter(own).most_common(1)[0][0] for file, own in by_file.items()}
    found = []
    for requirement, prefix in zip(requirements, prefixes, strict=True):
        file = requirement.file
        if item_type(requirement.id) or (file in mixed and prefix):
            found.append(_Series(prefix, f"{glob.escape(prefix)}*"))
        elif usual[file] in apart or not usual[file]:
            found.append(_Series(file if len(by_file[file]) > 1 else str(PurePosixPath(file).parent)))
        else:
            found.append(_Series(usual[file]))
    return found


def _names(
    requirements: Sequence[Artifact], series: Sequence[_Series], links: Counter[tuple[_Series, _Series]]
) -> dict[_Series, str]:
    """The level of each series, from the top down. Those that links join at the same depth share one."""
    depth = dict.fromkeys(series, 0)
    below: dict[_Series, set[_Series]] = {one: {one} for one in depth}
    family = {one: one for one in depth}
    # The commonest direction comes first, so that a few links the wrong way round make no circle.
    edges = []
    for (upper, lower), _ in links.most_common():
        if upper not in below[lower]:
            edges.append((upper, lower))
            below = {one: own | below[lower] if upper in own else own for one, own in below.items()}
            family = {one: family[upper] if own == family[lower] else own for one, own in family.items()}
    for upper, lower in sorted(edges, key=lambda edge: -len(below[edge[0]])):
        depth[lower] = max(depth[lower], depth[upper] + 1)
    linked = {one for edge in edges for one in edge}
    first = next((one for one in depth if one in linked), series[0])
    keys = {
        one: (depth[one], one if one.ids.endswith("~*") else family[one if one in linked else first])
        for one in depth
    }
    members = grouped((keys[one], requirement) for one, requirement in zip(series, requirements, strict=True))
    shared = Counter(file for own in members.values() for file in {requirement.file for requirement in own})
    names: dict[tuple[int, _Series], str] = {}
    for key in sorted(members, key=lambda key: key[0]):
        name = _name(members[key], is_in_shared_file=shared[members[key][0].file] > 1)
        names[key] = f"{name}{len(names) + 1}" if name in (*names.values(), _DESIGN, _CODE, _TESTS) else name
    return {one: names[keys[one]] for one in sorted(depth, key=depth.__getitem__)}


def _name(requirements: Sequence[Artifact], is_in_shared_file: bool) -> str:
    """From what their ids, or else their files, have in common."""
    paths = {PurePosixPath(requirement.file) for requirement in requirements}
    words = Counter(
        "".join(re.findall(r"[^\W_]+", _prefix(requirement.id))[-1:]) for requirement in requirements
    )
    choices = (
        {word for word, uses in words.items() if uses >= _MOST * len(requirements)},
        {path.stem for path in paths},
        {path.parent.name for path in paths},
    )
    names = (re.sub(r"[^a-z0-9]+", "-", one.pop().lower()).strip("-") for one in choices if len(one) == 1)
    return next((name for name in names if len(name) > 1 or (name and is_in_shared_file)), "requirements")


def _requirement_levels(
    requirements: Sequence[Artifact], series: Sequence[_Series], name_of: Mapping[_Series, str]
) -> list[Level]:
    held = grouped((name_of[one], (one, r.file)) for one, r in zip(series, requirements, strict=True))
    every = {requirement.file for requirement in requirements}
    levels = []
    for name in dict.fromkeys(name_of.values()):
        files = {file for _, file in held[name]}
        is_shared = any(file in files for other in held.keys() - {name} for _, file in held[other])
        ids = sorted({one.ids for one, _ in held[name]})
        levels.append(
            Level(name, tuple(_globs(files, every)), ids=tuple(ids) if is_shared and all(ids) else ())
        )
    return levels


def _linkable_models(snapshot: Snapshot) -> set[str]:
    """All, if any has linkable elements: the others may hold what those refer to."""
    graphs = [group.index.graph for group in snapshot.groups.values()]
    is_any = any(graph.linkable for graph in graphs)
    return {element.file for graph in graphs for element in graph.elements} if is_any else set()


def _globs(files: Collection[str], among: Collection[str] = ()) -> list[str]:
    """A folder's files of one suffix go by a glob, unless that would take in others of `among`."""

    def of(file: str) -> str:
        path = PurePosixPath(glob.escape(file))
        return str(path.with_name(f"*{path.suffix}"))

    taken = {of(file) for file in among if file not in files}
    by_glob = grouped((of(file), file) for file in sorted(files))
    return [
        pattern
        for wide, own in by_glob.items()
        for pattern in ([wide] if len(own) > 1 and wide not in taken else own)
    ]


def wide_globs(files: Iterable[str]) -> list[str]:
    """One for each top folder and suffix."""
    return sorted({f"{_top(path)}*{path.suffix}" for path in map(PurePosixPath, files)})


def _top(path: PurePosixPath) -> str:
    return f"{glob.escape(path.parts[0])}/**/" if path.parts[1:] else ""


def _code_globs(sources: Sequence[str], tagged: Collection[str]) -> tuple[list[str], list[str]]:
    """Of the code and of the tests, in the languages and top folders that have tags."""
    present = {PurePosixPath(file).suffix for file in sources}
    suffixes = {PurePosixPath(file).suffix for file in tagged}
    suffixes |= present.intersection(header for suffix in suffixes for header in _HEADERS.get(suffix, ()))
    paths = [path for path in map(PurePosixPath, sources) if path.suffix in suffixes]
    tests = {path: pattern for path in paths if (pattern := _test_glob(path))}
    tops = {_top(path) for path in map(PurePosixPath, tagged) if path not in tests}
    is_spread = len(tops) > _MOST_FOLDERS
    code = {
        f"{'**/' if is_spread else _top(path)}*{path.suffix}"
        for path in paths
        if path not in tests and (_top(path) in tops or not tops)
    }
    return sorted(code), sorted(set(tests.values()))


def _test_glob(path: PurePosixPath) -> str:
    for depth, folder in enumerate(path.parts[:-1]):
        if _TEST_FOLDER.fullmatch(folder):
            return f"{'**/' * bool(depth)}{folder}/**/*{path.suffix}"
    return next((f"**/{name}{path.suffix}" for name in _TEST_NAMES if path.match(name + path.suffix)), "")


def _with_needs(levels: Sequence[Level], links: Counter[tuple[str, str]], lowest: str) -> list[Level]:
    """What no link reaches is needed by the lowest requirements, if it is no requirement itself."""
    names = [level.name for level in levels]
    needs: dict[str, list[str]] = {name: [] for name in names}
    for place, lower in enumerate(names):
        into = {upper: links[upper, lower] for upper in names[:place] if links[upper, lower]}
        least = min(_LEAST_SHARE * sum(into.values()), max(into.values(), default=0))
        uppers = [upper for upper, count in into.items() if count >= least and upper not in (_CODE, _TESTS)]
        for upper in uppers or ([lowest] if lower in (_DESIGN, _CODE, _TESTS) else []):
            needs[upper].append(lower)
    return [level._replace(needs=tuple(needs[level.name])) for level in levels]
