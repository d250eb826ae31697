import click

from eltor.cli.output import counted, format_option, open_workspace, print_rows, progress_bar, tell
from eltor.core.suggestion import OWN_METHODS


@click.command()
@click.option("--method", default="eltor", show_default=True, help="Or paper, fnn, rnn, ltor.")
@format_option
def command(method: str, format: str) -> None:
    """Learn from this workspace's links, and report the cross-validated accuracy.

    `suggest` and the editor do the same by themselves when it is due.
    """
    from joblib import parallel_config

    from eltor.recovery.training.adapting import MIN_REQUIREMENTS
    from eltor.workspace.suggesting.suggester import Suggester

    if method not in OWN_METHODS:
        _train_published(method, format)
        return
    snapshot = open_workspace().snapshot
    with parallel_config(n_jobs=-1), progress_bar() as progress:
        training = Suggester(tell).train(snapshot, progress)
    rankers = {"general": training.general, "workspace": training.adapted}
    in_use = "workspace" if training.adaptation else "general"
    rows = [
        (name, accuracy.f_measure, accuracy.false_alarms, "yes" if name == in_use else "no")
        for name, accuracy in rankers.items()
        if accuracy
    ]
    print_rows(("ranker", "f_measure", "false_alarms", "in_use"), rows, format)
    linked = counted(training.linked, "requirement")
    if rows:
        tell(
            f"Cross-validated on {linked} with reviewed links and {training.unlinked:,} marked as needing none."
        )
    else:
        tell(
            f"Training needs reviewed links on {MIN_REQUIREMENTS} requirements in two or more clauses; "
            f"found {linked}. The general ranker stays in use, with these links as precedents."
        )


def _train_published(name: str, format: str) -> None:
    from eltor.study.tlr.methods import parse_method
    from eltor.workspace.suggesting.published import Published

    method = parse_method(name)
    with progress_bar() as progress:
        count, figures = Published(open_workspace().snapshot).train(method, progress)
    print_rows(("measure", "value"), [(measure, round(value, 4)) for measure, value in figures], format)
    tell(f"Learnt from {counted(count, 'requirement')}." if count else f'The method "{name}" learns nothing.')
