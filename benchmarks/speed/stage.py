"""The workspaces that are measured, each copied or generated when it is first needed."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.speed import generated
from benchmarks.speed.measuring import Cost, in_new_process, run

ELTOR = (sys.executable, "-m", "eltor")
USUAL, LARGE = "Generated", "Ten times"

_REPOSITORY = Path(__file__).parents[2]
_RAILWAY = Path(os.environ.get("ELTOR_DATA", _REPOSITORY.parent / "shared"), "corpus/models/railway/ertms")
FEW_LINKS = 160


@dataclass(frozen=True)
class Site:
    name: str
    root: Path
    cache: Path
    document: str = "docs/system0.md"
    model: str = "model/system0.xmi"
    variables: Mapping[str, str] = field(default_factory=dict)
    python: str = sys.executable

    @property
    def eltor(self) -> tuple[str, ...]:
        return self.python, *ELTOR[1:]

    @property
    def environment(self) -> dict[str, str]:
        return {"ELTOR_CACHE": str(self.cache), "ELTOR_STATE": str(self.cache), **self.variables}

    def run(self, *arguments: object) -> Cost:
        return run([*self.eltor, *arguments], self.root, self.environment)

    def with_empty_cache(self) -> "Site":
        return replace(self, cache=Path(mkdtemp(dir=self.root.parent)))

    def duplicate(self) -> "Site":
        """For work that writes."""
        twin = replace(self.with_empty_cache(), root=Path(mkdtemp(dir=self.root.parent)))
        copy(self.root, twin.root)
        return twin


@dataclass(frozen=True)
class Stage:
    folder: Path
    repeat: int
    python: str = sys.executable

    def sites(self, few_links: bool = False) -> list[Site]:
        """Smallest first. With few links, training takes seconds."""
        made = [self.generated(name, few_links) for name in (USUAL, LARGE)]
        return [self.example(), *filter(None, [self.railway(few_links)]), *made]

    def example(self) -> Site:
        site = self.site("Example", lambda site: copy(_REPOSITORY / "examples" / "train", site.root))
        return replace(site, document="docs/requirements.md", model="model/train.xmi")

    def railway(self, few_links: bool = False) -> Site | None:
        if not _RAILWAY.is_dir():
            return None
        site = self._linked("Railway", partial(copy, _RAILWAY), few_links)
        return replace(site, document="requirements.md", model="onboard.xmi")

    def generated(self, name: str, few_links: bool = False) -> Site:
        subsystems = 10 if name == LARGE else 1
        return self._linked(name, partial(in_new_process, generated.write_workspace, subsystems), few_links)

    def _linked(self, name: str, write: Callable[[Path], object], few_links: bool) -> Site:
        def make(site: Site) -> None:
            write(site.root)
            known = site.root / "known.csv"
            if few_links:
                known.write_bytes(b"\n".join(known.read_bytes().splitlines()[: FEW_LINKS + 1]))
            site.run("links", "import", known)

        site = self.site(f"{name} with few links" if few_links else name, make)
        # One cache for both, so that a model is embedded once.
        return replace(site, name=name, cache=self.folder / f"{name} cache")

    def site(self, name: str, make: Callable[[Site], None]) -> Site:
        home = self.folder / name.lower().replace(" ", "-").replace(",", "")
        site = Site(name, home / "workspace", home / "cache", python=self.python)
        if not (home / "ready").exists():
            shutil.rmtree(home, ignore_errors=True)
            site.root.mkdir(parents=True)
            make(site)
            (home / "ready").touch()
        return site

    def best(self, measure: Callable[[], Cost]) -> Cost:
        """What takes over a second is timed well enough by one run."""
        first = measure()
        return min([first, *(measure() for _ in range(self.repeat - 1 if first.seconds < 1 else 0))])


def copy(source: Path, target: Path) -> None:
    """Writable, whatever the source is."""
    shutil.copytree(source, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
    target.chmod(0o755)


def git(root: Path, *arguments: str, feed: str = "") -> str:
    identity = ("-c", "user.name=dev", "-c", "user.email=dev@example.org", "-c", "commit.gpgsign=false")
    command = ["git", *identity, *arguments]
    return subprocess.run(command, cwd=root, input=feed, text=True, capture_output=True, check=True).stdout
