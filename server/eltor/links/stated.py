"""The links that files state, placed among today's artifacts."""

from collections.abc import Iterable

from eltor.core.link import Link, Status, realises
from eltor.core.stated import StatedLink
from eltor.links.ends.catalogue import Catalogue
from eltor.links.ends.naming import repetition
from eltor.links.judging import Pair


def resolve(artifacts: Catalogue, links: Iterable[StatedLink]) -> tuple[dict[Pair, StatedLink], list[Link]]:
    """Those that realise along one of the hops, by their ends; and apart, those whose upper id is repeated."""
    placed: dict[Pair, StatedLink] = {}
    ambiguous = []
    for link in links:
        uppers = artifacts.mentioned(link.upper) if realises(link.type) else []
        lowers = artifacts.mentioned(link.lower) if uppers else []
        if len(lowers) != 1 or (uppers[0].group, lowers[0].group) not in artifacts.hops:
            continue
        if len(uppers) == 1:
            placed.setdefault((uppers[0], lowers[0]), link)
        elif not link.is_tentative:
            index, holders = artifacts.index(uppers[0].group), [upper.number for upper in uppers]
            is_shared = len({index.artifacts[at].file for at in holders}) > 1
            cause = (
                f"several files use the id {link.upper.id}"
                if is_shared
                else repetition(index.artifacts, holders)
            )
            names = link.upper.id, artifacts.name_of(lowers[0])
            ambiguous.append(
                Link(*names, Status.UNCHECKED, None, lowers[0], link.type, None, link.file, (), cause)
            )
    return placed, ambiguous
