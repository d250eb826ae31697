"""The links that files state, placed among today's artifacts."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain

from eltor.core.artifact import Part
from eltor.core.end import CODE, REQUIREMENTS, Ref
from eltor.core.grouping import grouped
from eltor.core.link import MODELLERS_TYPES, TYPES, Link, Status, realises
from eltor.core.source import Code, Problem
from eltor.core.stated import Mention, StatedLink
from eltor.links.chain.levels import Levels
from eltor.links.ends.catalogue import Catalogue, Pair
from eltor.links.ends.naming import repetition

_UNDIRECTED = re.compile(r"(?:doors |spec ?)?(?:links?|relation)(?: ?type)?|trac\w+(?: to| link)?|specifies|")
"""Words that say that two things are traced to each other, and not how."""
_DIGITS = re.compile(r"\d+")


class StatedLinks:
    """For one snapshot."""

    def __init__(
        self, levels: Levels, artifacts: Catalogue, links: Iterable[StatedLink], types: Collection[str]
    ) -> None:
        """`types` are those that the settings declare."""
        self._levels, self._artifacts = levels, artifacts
        self._types = {type.casefold(): type for type in (*types, *MODELLERS_TYPES, *TYPES)}
        self._found: dict[Mention, Sequence[Ref]] = {}
        self.placed: dict[Pair, StatedLink] = {}
        self.ambiguous: list[Link] = []
        """Those with an end whose id is repeated."""
        self.dangling: list[tuple[StatedLink, Mention]] = []
        """Each with its end that is nowhere."""
        self.outdated: list[tuple[StatedLink, Mention, Ref]] = []
        """Each with the end that it names by another revision."""
        self.unknown_types: Counter[str] = Counter()
        """How many are left out because their type is not known to mean a trace."""
        self.undirected: list[tuple[Ref, Ref]] = []
        """The ends of those left out because neither their type nor the levels say which is the upper."""
        self._unknown_ids: list[StatedLink] = []
        for link in links:
            self._add(link)

    def near_misses(self) -> list[StatedLink]:
        """The ids in comments that no requirement has, of a series that other comments do name requirements of."""
        tags = (link for link in self.placed.values() if link.is_tentative and self._unknown_ids)
        series = {_DIGITS.sub("0", link.upper.id) for link in tags}
        return [link for link in self._unknown_ids if _DIGITS.sub("0", link.upper.id) in series]

    def problems(self) -> list[Problem]:
        found = []
        for link, mention, ref in self.outdated:
            message = (
                f"this names {mention.id}, which is now {self._artifacts[ref].id}; review it, and write that"
            )
            found.append(Problem(Code.OUTDATED, link.file, message, link.span))
        for link, mention in self.dangling:
            subject = " -> ".join(self._name(end, link.file) for end in (link.upper, link.lower))
            if mention.file:
                side = "upper" if mention == link.upper else "lower"
                cause = f"the {side} end is missing, or in a file that is not read"
                cause = cause if mention.id else "that file is missing, or in no level"
            else:
                hint = self._artifacts.requirements.names.hint(mention.id) if len(self.dangling) < 50 else ""
                cause = f"no requirement has the id {mention.id}{hint}"
            found.append(Problem(Code.DANGLING, link.file, f"{subject}: {cause}", link.span, subject))
        return list(dict.fromkeys(found))

    def _name(self, mention: Mention, stating: str) -> str:
        found = self._mentioned(mention, stating)
        return self._artifacts.name_of(found[0]) if found else _written(mention)

    def _add(self, link: StatedLink) -> None:
        uppers = self._mentioned(link.upper, link.file)
        if link.is_tentative and len(uppers) != 1:
            self._unknown_ids += [] if uppers else [link]
            return
        lowers = self._mentioned(link.lower, link.file)
        if not self._is_read(link, uppers, lowers):
            return
        if not (uppers and lowers):
            self.dangling.append((link, link.lower if uppers else link.upper))
        elif (oriented := self._oriented(link, uppers[0], lowers[0])) is None:
            if _UNDIRECTED.fullmatch(link.type):
                self.undirected.append((uppers[0], lowers[0]))
            else:
                self.unknown_types[link.type] += 1
        elif len(uppers) > 1 or len(lowers) > 1:
            self.ambiguous.append(self._ambiguous(link, uppers, lowers))
        elif uppers != lowers:
            self._place(*oriented)

    def _is_read(self, link: StatedLink, uppers: Sequence[Ref], lowers: Sequence[Ref]) -> bool:
        """Without levels, XMI gives only the links that realise a requirement. A retired requirement gives none."""
        upper, lower = (refs[0].group if refs else "" for refs in (uppers, lowers))
        if lower == REQUIREMENTS and self._artifacts[lowers[0]].retired:
            return False
        if self._levels.are_declared:
            return True
        if upper not in (REQUIREMENTS, ""):
            return False
        return (
            (realises(link.type) and lower != REQUIREMENTS)
            or lower == CODE
            or link.file.lower().endswith(".sysml")
        )

    def _oriented(self, link: StatedLink, upper: Ref, lower: Ref) -> tuple[Ref, Ref, StatedLink] | None:
        """None for a word of the file's own, such as "conflicts"."""
        levels, known = self._levels, self._types.get(link.type.casefold())
        if link.type in (*TYPES, *MODELLERS_TYPES) and link.type != "trace":
            return upper, lower, link
        if levels.is_above(levels.of(lower), levels.of(upper)):
            upper, lower, link = lower, upper, link._replace(upper=link.lower, lower=link.upper)
        if known:
            return upper, lower, link._replace(type=known)
        if _UNDIRECTED.fullmatch(link.type) and levels.is_above(levels.of(upper), levels.of(lower)):
            return upper, lower, link._replace(type=levels.usual_type(lower))
        return None

    def _place(self, upper: Ref, lower: Ref, link: StatedLink) -> None:
        for mention, ref in ((link.upper, upper), (link.lower, lower)):
            if "~" in mention.id and ref.group == REQUIREMENTS and mention.id != self._artifacts[ref].id:
                self.outdated.append((link, mention, ref))
        if (first := self.placed.setdefault((upper, lower), link)) is not link:
            best = max(
                (first, link),
                key=lambda one: (
                    self._levels.counts(lower, one.type),
                    is_tag(one, lower),
                    not one.is_tentative,
                ),
            )
            self.placed[upper, lower] = best._replace(
                role=f"{first.role} {link.role}".strip(), values=_joined(first.values, link.values)
            )

    def _ambiguous(self, link: StatedLink, uppers: Sequence[Ref], lowers: Sequence[Ref]) -> Link:
        mention, holders = (link.upper, uppers) if len(uppers) > 1 else (link.lower, lowers)
        artifacts = self._artifacts
        if len({artifacts[ref].file for ref in holders}) > 1:
            cause = f"several files use the id {mention.id}"
        else:
            cause = repetition(artifacts.index(holders[0].group).artifacts, [ref.number for ref in holders])
        upper, lower = (refs[0] if len(refs) == 1 else None for refs in (uppers, lowers))
        names = (artifacts.name_of(ref) if ref else mention.id for ref in (upper, lower))
        return Link(
            next(names), next(names), Status.UNCHECKED, upper, lower, link.type, None, link.file, (), cause
        )

    def _mentioned(self, mention: Mention, stating: str) -> Sequence[Ref]:
        """More than one where an id is repeated."""
        if mention not in self._found:
            self._found[mention] = self._in_file(mention) if mention.file else self._requirements(mention.id)
        if self._found[mention] or not mention.file:
            return self._found[mention]
        return next(filter(None, (self._in_source(path, mention.id) for path in mention.paths(stating))), [])

    def _in_file(self, mention: Mention) -> list[Ref]:
        """A requirement goes before the element that holds it."""
        for key, group in self._artifacts.groups.items():
            if found := group.index.names.in_file(mention.file, mention.id):
                return [Ref(key, at) for at in found]
        return []

    def _in_source(self, file: str, name: str) -> list[Ref]:
        code = self._artifacts.index(CODE)
        found = code.names.in_file(file, name)
        if name and not found and code.names.in_file(file, ""):
            found = [at for at in code.named(name.partition("(")[0]) if code.artifacts[at].file == file]
        return [Ref(CODE, at) for at in found[:1]]

    def _requirements(self, id: str) -> list[Ref]:
        names = self._artifacts.requirements.names
        found = names.with_id.get(id) or names.other_revisions(id) or self._by_identifier.get(id, [])
        return [Ref(REQUIREMENTS, at) for at in found]

    @cached_property
    def _by_identifier(self) -> Mapping[str, list[int]]:
        """ReqIF names an object of another file by this."""
        return grouped(
            (value, at)
            for at, requirement in enumerate(self._artifacts.requirements.artifacts)
            for name, value in requirement.attributes
            if name == "IDENTIFIER"
        )


def is_tag(link: StatedLink, lower: Ref) -> bool:
    """Whether it stands in the code that is its lower end."""
    return lower.group == CODE and link.file == link.lower.file


def _joined(*values: Sequence[Part]) -> tuple[Part, ...]:
    """Of several relations between the same ends, in any order."""
    by_name = grouped((part.name, part) for part in sorted(set(chain(*values))))
    return tuple(
        Part(name, "\n".join(sorted({line for part in same for line in part.text.split("\n")})))
        for name, same in by_name.items()
    )


def _written(mention: Mention) -> str:
    return "#".join(filter(None, (mention.file, mention.id)))
