"""Make a folder from which eltor, its encoder and its VS Code extension install without a network.

It needs only Python, Node.js and this clone, and can be made on any system for any other.
"""

import argparse
import os
import platform
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

CLONE = Path(__file__).resolve().parents[1]
_SOURCES = ("pyproject.toml", "README.md", "LICENSE", "server", "models", "client-vscode")
_MACOS = 14
_GLIBC = 28


class System(NamedTuple):
    """One system, as uv and pip name it."""

    triple: str
    wheel_tags: tuple[str, ...]


SYSTEMS = {
    "windows": System("x86_64-pc-windows-msvc", ("win_amd64",)),
    "mac-arm": System("aarch64-apple-darwin", (f"macosx_{_MACOS}_0_arm64",)),
    "mac-intel": System("x86_64-apple-darwin", (f"macosx_{_MACOS}_0_x86_64",)),
    "linux": System(
        f"x86_64-manylinux_2_{_GLIBC}",
        (*(f"manylinux_2_{minor}_x86_64" for minor in range(_GLIBC, 4, -1)), "manylinux2014_x86_64"),
    ),
}


def main() -> None:
    options = _options()
    if options.folder.exists():
        sys.exit(f"error: {options.folder} exists already")
    if options.extension and not shutil.which("npm"):
        sys.exit("error: the extension is built with Node.js, and npm is not on PATH; or add --no-extension")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        bundle = _build(Path(scratch), options)
        # Copied, since on Windows a move would keep the temporary folder's owner-only permissions.
        shutil.copytree(bundle, options.folder)
    print(f"Wrote {options.folder}, for Python {' or '.join(options.python)} on {options.system}.")


def _options() -> argparse.Namespace:
    mac = "mac-arm" if platform.machine() == "arm64" else "mac-intel"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder to make")
    parser.add_argument(
        "--system",
        choices=SYSTEMS,
        default={"win32": "windows", "darwin": mac}.get(sys.platform, "linux"),
        help="that of the offline machine (default: %(default)s)",
    )
    parser.add_argument(
        "--python",
        metavar="3.X",
        action="append",
        help="its Python version; may be repeated (default: that of this Python)",
    )
    parser.add_argument("--no-extension", dest="extension", action="store_false", help="needs no Node.js")
    options = parser.parse_args()
    versions = options.python or [platform.python_version()]
    options.python = [".".join(version.split(".")[:2]) for version in versions]
    return options


def _build(scratch: Path, options: argparse.Namespace) -> Path:
    """In a copy of the clone: its wheel takes along all of models/, and its extension all wheels in dist/."""
    source, bundle = scratch / "source", scratch / "bundle"
    client = source / "client-vscode"
    _copy_sources(source)
    tools = scratch / "tools" / ("Scripts" if os.name == "nt" else "bin")
    os.environ["PATH"] = f"{tools}{os.pathsep}{os.environ['PATH']}"
    _run(sys.executable, "-m", "venv", tools.parent)
    _run("pip", "install", "--quiet", "--no-compile", "uv", "huggingface-hub")

    for version in options.python:
        print(f"Downloading the libraries for Python {version}", file=sys.stderr)
        _download_libraries(source, SYSTEMS[options.system], version, client / "dist")
    print("Downloading the encoder", file=sys.stderr)
    _download_encoder(source / "models" / "encoder")
    print("Packaging", file=sys.stderr)
    bundle.mkdir()
    if options.extension:
        _run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", cwd=client)
        _run("npm", "run", "package", cwd=client)
        (client / "dist" / "eltor.vsix").rename(bundle / "eltor.vsix")
    else:
        _run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", client / "dist", source)
    (bundle / "wheels").mkdir()
    for wheel in list((client / "dist").glob("*.whl")):
        wheel.rename(bundle / "wheels" / wheel.name)
    shutil.copyfile(CLONE / "docs" / "installing.md", bundle / "installing.md")
    return bundle


def _copy_sources(source: Path) -> None:
    source.mkdir()
    for name in _SOURCES:
        if (CLONE / name).is_dir():
            built = shutil.ignore_patterns("__pycache__", "node_modules", "dist")
            shutil.copytree(CLONE / name, source / name, ignore=built)
        else:
            shutil.copyfile(CLONE / name, source / name)


def _download_libraries(source: Path, system: System, version: str, wheels: Path) -> None:
    """uv chooses them, because pip would judge conditions such as "only on Windows" by this machine."""
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = f"{_MACOS}.0"
    target = ("--only-binary", ":all:", "--python-version", version)
    pins = source / f"pins-{version}.txt"
    choose = ("--python", sys.executable, "--python-platform", system.triple, "--output-file", pins)
    _run("uv", "pip", "compile", "--quiet", *target, *choose, source / "pyproject.toml")
    tags = (f"--platform={tag}" for tag in system.wheel_tags)
    _run("pip", "download", "--quiet", "--no-deps", *target, *tags, "--dest", wheels, "-r", pins)


def _download_encoder(folder: Path) -> None:
    default = runpy.run_path(str(CLONE / "server" / "eltor" / "text" / "default_encoder.py"))
    files = (default["NAME"], *default["FILES"], "--revision", default["REVISION"])
    _run("hf", "download", *files, "--local-dir", folder)
    shutil.rmtree(folder / ".cache", ignore_errors=True)


def _run(program: str, *arguments: str | Path, cwd: Path | None = None) -> None:
    command = [shutil.which(program) or program, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if done.returncode:
        sys.exit(f"{done.stdout.decode(errors='replace')}\nerror: {program} {arguments[0]} failed")


if __name__ == "__main__":
    main()
