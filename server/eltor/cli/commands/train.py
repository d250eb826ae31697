import click

from eltor.cli.output import counted, format_option, open_workspace, print_rows, progress_bar, tell
from eltor.core.suggestion import OWN_METHODS


@click.command()
@click.option("--method", default="eltor", show_default=True, help="Or paper, fnn, rnn, ltor.")
@format_option
def command(method: str, format: str) -> None:
    """Learn from this workspace's links, and report the accuracy.

    `suggest` and the editor learn by themselves, after each decision.
    """
    from eltor.workspace import Suggester

    if method not in OWN_METHODS:
        _train_published(method, format)
        return
    snapshot = open_workspace().snapshot
    with progress_bar() as progress:
        trained = Suggester(tell).train(snapshot, progress)
    rows = [
        (*row, str(one.hop))
        for one in trained
        for row in (("general", *one.general, "no"), ("workspace", *one.own, "yes"))
    ]
    columns = ("ranker", "f_measure", "false_alarms", "in_use", "hop")
    print_rows(columns, rows, format, columns if snapshot.levels.are_declared else columns[:-1])
    if rows:
        linked = counted(sum(len(one.evidence.accepted) for one in trained), "requirement")
        unlinked = sum(len(one.evidence.needs_no_link) for one in trained)
        tell(
            f"From {linked} with reviewed links and {unlinked:,} marked as needing none, "
            "each scored before it was learnt from."
        )
    else:
        tell("There are no reviewed links to learn from yet. The general ranker stays in use.")


def _train_published(name: str, format: str) -> None:
    from eltor.study.tlr.methods import parse_method
    from eltor.workspace import Published

    method = parse_method(name)
    with progress_bar() as progress:
        count, figures = Published(open_workspace().snapshot).train(method, progress)
    print_rows(("measure", "value"), [(measure, round(value, 4)) for measure, value in figures], format)
    tell(f"Learnt from {counted(count, 'requirement')}." if count else f'The method "{name}" learns nothing.')
