from pathlib import Path
from typing import TYPE_CHECKING

import click

from eltor.cli.output import counted, format_option, open_workspace, print_rows, progress_bar, say, tell
from eltor.core.source import EltorError
from eltor.core.suggestion import OWN_METHODS

if TYPE_CHECKING:
    from eltor.study.tlr.evaluation.tables import ResultTable
    from eltor.study.tlr.methods import MethodSpec
    from eltor.workspace import Evaluation

_FOLDER = click.Path(file_okay=False, path_type=Path)
_READABLE = (
    *("method", "precision", "recall", "f_measure", "mcc"),
    *("f_measure_sd", "pooled_f_measure", "false_alarms", "runs"),
)
_READABLE_PAIRS = ("method", "against", "p_precision", "p_recall", "p_f_measure", "a12_f_measure")


@click.command()
@click.option(
    "--gold",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A table of the right links, with the columns requirement and element.",
)
@click.option(
    "--method",
    "methods",
    metavar="METHOD",
    multiple=True,
    help="eltor (the default), threshold, paper, ir, linguistic, fnn, rnn, ltor or all. May be repeated.",
)
@click.argument("more_methods", metavar="[METHOD]...", nargs=-1)
@click.option(
    "--runs", type=click.IntRange(1, 1000), default=3, show_default=True, help="Of each random method."
)
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, show_default=True, help="Of the first run.")
@click.option("--folds", type=click.IntRange(2, 100), default=4, show_default=True, help="Without --gold.")
@click.option("--tables", metavar="DIR", type=_FOLDER, help="Write every table there, as CSV.")
@click.option("--plots", metavar="DIR", type=_FOLDER, help="Write box plots and convergence curves there.")
@format_option
def command(
    gold: Path | None,
    methods: tuple[str, ...],
    more_methods: tuple[str, ...],
    runs: int,
    seed: int,
    folds: int,
    tables: Path | None,
    plots: Path | None,
    format: str,
) -> None:
    """Measure methods against a gold file, or by cross-validation on this workspace's links.

    A method never sees a decision on a requirement that it is scored on.
    """
    from joblib import parallel_config

    from eltor.cli.saving import save
    from eltor.core.installation.extras import require
    from eltor.report.sheets import csv_text
    from eltor.study.tlr.evaluation.tables import accuracy, details, significance
    from eltor.workspace import Evaluation, own_folds, read_gold

    if plots:
        require("matplotlib", "--plots")
    snapshot = open_workspace().snapshot
    scored = [read_gold(snapshot, gold)] if gold else own_folds(snapshot, folds)
    linked = sum(bool(elements) for fold in scored for elements in fold.values())
    if not linked:
        raise EltorError(f"{gold}: there is no link to score against")
    with parallel_config(n_jobs=-1), progress_bar() as progress:
        evaluation = Evaluation(snapshot, scored, tell, progress)
        chosen = _runnable(evaluation, (*methods, *more_methods) or ("eltor",))
        outcomes = {name: evaluation.run(method, range(seed, seed + runs)) for name, method in chosen.items()}

    summary, (tests, pairs) = accuracy(outcomes), significance(outcomes)
    print_rows(*summary, format, _READABLE)
    if format == "text" and tests.rows:
        _show_significance(tests, pairs)
    source = f"against {gold}" if gold else f"cross-validated in {len(scored)} folds"
    tell(f"Means over {counted(linked, 'requirement')} with links, {source}.")
    if tables:
        named = {
            "accuracy": summary,
            "quade": tests,
            "pairs": pairs,
            "details": details(outcomes, evaluation.names),
        }
        for name, table in named.items():
            save(snapshot, tables / f"{name}.csv", csv_text(*table).encode())
    if plots:
        from eltor.study.tlr.evaluation.plots import plots as draw

        for name, picture in draw(outcomes).items():
            save(snapshot, plots / name, picture)


def _runnable(evaluation: "Evaluation", names: tuple[str, ...]) -> dict[str, "MethodSpec"]:
    """A method that was named must be able to run. `all` stands for those that can."""
    from eltor.study.tlr.methods import PUBLISHED, parse_method

    chosen, groups = {}, {"all": (*OWN_METHODS, *PUBLISHED)}
    for name in dict.fromkeys(one for written in names for one in groups.get(written, [written])):
        try:
            evaluation.check(method := parse_method(name))
            chosen[name] = method
        except EltorError as error:
            if name in names:
                raise
            tell(f"Left out {name}: {error}")
    return chosen


def _show_significance(tests: "ResultTable", pairs: "ResultTable") -> None:
    say("\nDo the methods differ? (Quade test)")
    print_rows(*tests, "text")
    say("\nWhich differ? (Holm's p-values; A12 above 0.5 favours the first)")
    print_rows(*pairs, "text", _READABLE_PAIRS)
