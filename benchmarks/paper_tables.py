"""The paper's tables 1 to 4 for all seven methods, as Markdown: python -m benchmarks.paper_tables

Each finished run is kept in --results and is not repeated, so the command can be stopped and resumed. Remove
a method's files there after changing it. Every method gets its first run before any gets a second.
"""

import argparse
import sys
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

import numpy as np
from joblib import parallel_config

from benchmarks.paper_settings import SETTINGS, exams, knowledge, recoverers
from eltor.core.progress import silent
from eltor.core.suggestion import OWN_METHODS
from eltor.study.metrics import MEASURES
from eltor.study.plots import plots
from eltor.study.tables import Outcomes, accuracy, significance
from eltor.study.tlr.methods import NETWORKS, PUBLISHED, Method, learn, parse_method, solver
from eltor.study.trials import Outcome, OwnMethod, more_requirements, more_runs, trial


@cache
def learnt(setting: str, fold: int, name: str, compared: bool, seed: int) -> object:
    return learn(Method(name, compared=compared), knowledge(setting, fold), seed)


def run_published(setting: str, method: Method, seed: int) -> Outcome:
    taught = (
        (method.name, method.compared, seed) if method.name in NETWORKS else ("paper", method.compared, 0)
    )
    outcomes = []
    for subject, gold, fold in exams(setting):
        if gold:
            ready = solver(method, subject, learnt(setting, fold, *taught) if method.learns else None)
            outcomes.append(trial(ready, subject.project.graph, gold, [seed]))
    return more_requirements(outcomes)


def run_own(setting: str, method: Method, seeds: Sequence[int]) -> Outcome:
    outcomes = []
    for (subject, gold, _), recoverer in zip(exams(setting), recoverers(setting), strict=True):
        if gold:
            recoverer.scorer.fetch(gold, silent)
            outcomes.append(trial(OwnMethod(method.name, recoverer), subject.project.graph, gold, seeds))
    return more_requirements(outcomes)


def result_file(folder: Path, written: str, seed: int) -> Path:
    return folder / f"{quote(written, safe='=')}.{seed}.npz"


def run(results: Path, setting: str, written: str, seed: int, runs: int) -> None:
    method, folder, started = parse_method(written), results / setting, time.process_time()
    runs = runs if method.is_random else 1
    if seed >= runs or result_file(folder, written, seed).exists():
        return
    # The default method's runs share their scores, and so are made together.
    seeds = range(seed, runs) if method.name in OWN_METHODS else [seed]
    outcome = (
        run_own(setting, method, seeds)
        if method.name in OWN_METHODS
        else run_published(setting, method, seed)
    )
    folder.mkdir(parents=True, exist_ok=True)
    for each, confusions in zip(seeds, outcome.confusions, strict=True):
        np.savez(result_file(folder, written, each), confusions[None], outcome.convergence)
    f_measure = accuracy({written: outcome}).rows[0][3]
    print(
        f"{setting} {written} {seed}: F {f_measure}, {time.process_time() - started:.0f} s", file=sys.stderr
    )


def stored(folder: Path, methods: Sequence[str]) -> Outcomes:
    files = {written: sorted(folder.glob(f"{quote(written, safe='=')}.*.npz")) for written in methods}
    return {
        written: more_runs([Outcome(*np.load(path).values()) for path in paths])
        for written, paths in files.items()
        if paths
    }


def print_table(title: str, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [columns, ["---"] * len(columns), *rows]
    print(f"{title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), "", sep="\n")


def report(setting: str, outcomes: Outcomes) -> None:
    def figures(row: dict) -> list[object]:
        means = [f"{row[measure]:.3f} ± {row[f'{measure}_spread']:.2f}" for measure in MEASURES]
        deviation = "" if row["f_measure_sd"] is None else f"{row['f_measure_sd']:.3f}"
        return [f"`{row['method']}`", *means, f"{row['pooled_f_measure']:.3f}", row["runs"], deviation]

    table, (tests, pairs) = accuracy(outcomes), significance(outcomes)
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    print(f"## {setting}: {rows[0]['requirements']} requirements\n")
    columns = ("Method", "Precision", "Recall", "F", "MCC", "Pooled F", "Runs", "SD of F")
    print_table("Table 1: means, ± the deviation between requirements", columns, list(map(figures, rows)))
    print_table("Table 2: the Quade test", *tests)
    print_table("Tables 3 and 4: Holm's p-values and A12", *pairs)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=SETTINGS)
    parser.add_argument("--methods", nargs="+", default=(*PUBLISHED, "eltor"))
    parser.add_argument("--runs", type=int, default=30, help="0 only prints what is kept")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--results", type=Path, default=Path("build/paper-tables"))
    options = parser.parse_args()
    with parallel_config(n_jobs=options.jobs):
        for seed in range(options.runs):
            for setting in options.settings:
                for written in options.methods:
                    run(options.results, setting, written, seed, options.runs)
    for setting in options.settings:
        if outcomes := stored(options.results / setting, options.methods):
            report(setting, outcomes)
            for name, picture in plots(outcomes).items():
                (options.results / setting / name).write_bytes(picture)


if __name__ == "__main__":
    main()
