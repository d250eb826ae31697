"""The paper's tables 1 to 4 for all seven methods, as Markdown: python -m benchmarks.paper_tables

Each finished run is kept in --results and is not repeated, so the command can be stopped and resumed. Remove
a method's files there after changing it. Every method gets its first run before any gets a second.
"""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

import numpy as np
from joblib import parallel_config

from benchmarks.paper_default import recoverers
from benchmarks.paper_settings import SETTINGS, knowledge, scored_cases
from eltor.core.suggestion import OWN_METHODS
from eltor.study.metrics import MEASURES
from eltor.study.tlr.evaluation.plots import plots
from eltor.study.tlr.evaluation.tables import MethodResults, accuracy, significance
from eltor.study.tlr.evaluation.trials import DefaultSolver, MethodResult, more_requirements, more_runs, trial
from eltor.study.tlr.methods import NETWORKS, SEARCHES, MethodSpec, learn, parse_method, solver


@cache
def learnt(setting: str, fold: int, name: str, compared: bool, seed: int) -> object:
    return learn(MethodSpec(name, compared=compared), knowledge(setting, fold), seed)


def run_published(setting: str, method: MethodSpec, seed: int) -> MethodResult:
    taught = (
        (method.name, method.compared, seed) if method.name in NETWORKS else ("paper", method.compared, 0)
    )
    outcomes = []
    for case_study, gold, fold in scored_cases(setting):
        if gold:
            ready = solver(method, case_study, learnt(setting, fold, *taught) if method.learns else None)
            outcomes.append(trial(ready, case_study.project.graph, gold, [seed]))
    return more_requirements(outcomes)


def run_own(setting: str, method: MethodSpec, seeds: Sequence[int]) -> MethodResult:
    outcomes = []
    for (case_study, gold, _), recoverer in zip(scored_cases(setting), recoverers(setting), strict=True):
        if gold:
            outcomes.append(
                trial(DefaultSolver(method.name, recoverer), case_study.project.graph, gold, seeds)
            )
    return more_requirements(outcomes)


def result_file(folder: Path, written: str, seed: int) -> Path:
    return folder / f"{quote(written, safe='=')}.{seed}.npz"


def run(results: Path, setting: str, written: str, seed: int, runs: int) -> None:
    method, folder, started = parse_method(written), results / setting, time.process_time()
    runs = runs if method.is_random else 1
    if seed >= runs or result_file(folder, written, seed).exists():
        return
    # The default method's runs share their training, and so are made together.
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


def stored(folder: Path, methods: Sequence[str]) -> MethodResults:
    files = {written: sorted(folder.glob(f"{quote(written, safe='=')}.*.npz")) for written in methods}
    return {
        written: more_runs([MethodResult(*np.load(path).values()) for path in paths])
        for written, paths in files.items()
        if paths
    }


def print_table(title: str, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [columns, ["---"] * len(columns), *rows]
    print(f"{title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), "", sep="\n")


def report(setting: str, outcomes: MethodResults) -> None:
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


def summarise(results: dict[str, MethodResults]) -> None:
    """The three tables of docs/published-methods.md, with a column for each setting."""
    f_measures, means, differences = (defaultdict(dict) for _ in range(3))
    for setting, outcomes in results.items():
        table, (tests, pairs) = accuracy(outcomes), significance(outcomes)
        for row in (dict(zip(table.columns, row, strict=True)) for row in table.rows):
            method, deviation = f"`{row['method']}`", row["f_measure_sd"]
            f_measures["Requirements"][setting] = row["requirements"]
            f_measures[method][setting] = f"{row['f_measure']:.3f}" + (
                "" if deviation is None else f" ± {deviation:.3f}"
            )
            means[method][setting] = " / ".join(f"{row[measure]:.3f}" for measure in MEASURES)
        for measure, statistic, p_value in tests.rows:
            if measure == "f_measure":
                differences["Quade"][setting] = f"{statistic:.1f}, {p_value:.0e}"
        for row in (dict(zip(pairs.columns, row, strict=True)) for row in pairs.rows):
            if row["method"] == "eltor" or (row["method"], row["against"]) == SEARCHES:
                cell = f"{row['a12_f_measure']:.2f}, {row['p_f_measure']:.2g}"
                differences[f"`{row['method']}` against `{row['against']}`"][setting] = cell
    titles = "F-measure", "Precision / recall / F-measure / MCC", "Differences in F-measure"
    for title, cells in zip(titles, (f_measures, means, differences), strict=True):
        rows = [(name, *(row.get(setting, "") for setting in results)) for name, row in cells.items()]
        print_table(f"## {title}", ("", *(f"`{setting}`" for setting in results)), rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=SETTINGS)
    parser.add_argument(
        "--methods", nargs="+", default=("eltor", "paper", "ltor", "ir", "linguistic", *NETWORKS)
    )
    parser.add_argument("--runs", type=int, default=30, help="0 only prints what is kept")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--results", type=Path, default=Path("build/paper-tables"))
    options = parser.parse_args()
    with parallel_config(n_jobs=options.jobs):
        for seed in range(options.runs):
            for setting in options.settings:
                for written in options.methods:
                    run(options.results, setting, written, seed, options.runs)
    results = {setting: stored(options.results / setting, options.methods) for setting in options.settings}
    results = {setting: outcomes for setting, outcomes in results.items() if outcomes}
    for setting, outcomes in results.items():
        report(setting, outcomes)
        for name, picture in plots(outcomes).items():
            (options.results / setting / name).write_bytes(picture)
    summarise(results)


if __name__ == "__main__":
    main()
