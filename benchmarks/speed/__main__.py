"""How fast eltor is, beside its peers in the same run: python -m benchmarks.speed [PART...]

It prints the tables of docs/performance.md, and needs Linux or macOS. ELTOR_DATA names the folder with
`railway`; without it that workspace is left out.
"""

import argparse
import os
import platform
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed.measuring import in_new_process
from benchmarks.speed.parts import PARTS, measure_part
from benchmarks.speed.stage import Stage


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--repeat", type=int, default=3, help="how often short work runs; the best counts")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep workspaces and caches for the next run"
    )
    options = parser.parse_args()
    if unknown := set(options.parts).difference(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    machine = f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores"
    print(
        f"{machine}, Python {platform.python_version()}, load {os.getloadavg()[0]:.1f} at the start.\n",
        flush=True,
    )
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage((options.keep or Path(folder)).resolve(), options.repeat)
        # Untimed, this writes the bytecode that an installed package has, and downloads the encoder.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        stage.example().run("suggest")
        for name in options.parts or PARTS:
            started = time.perf_counter()
            in_new_process(measure_part, name, stage)
            print(f"[{name} took {time.perf_counter() - started:.0f} s]", file=sys.stderr)


if __name__ == "__main__":
    main()
