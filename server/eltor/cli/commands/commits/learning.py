"""Training on the known links, and measuring on them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from eltor.cli.commands.commits.shared import (
    METHODS,
    POSITIVE,
    method_option,
    open_suggester,
)
from eltor.cli.output import counted, format_option, print_rows, progress_bar, tell
from eltor.study.linkformer.recipe import Recipe

_Command = TypeVar("_Command", bound=Callable[..., Any])

_SETTINGS = ("temporal", "random", "intermediate", "cross-project")
_EVALUATED = (*METHODS, "t-bert", "deeplink", "hybrid-linker", "same-author")


def _recipe_options(function: _Command) -> _Command:
    for name, kind, meaning in reversed(
        (
            (
                "model",
                str,
                "The transformer: roberta, distilbert, albert, a name on Hugging Face or a folder.",
            ),
            ("epochs", POSITIVE, "Of fine-tuning."),
            ("learning_rate", click.FloatRange(min=0, min_open=True), "Of fine-tuning."),
            ("batch_size", POSITIVE, "Pairs in a step of fine-tuning."),
            ("max_length", click.IntRange(min=16), "Tokens that the transformer reads of a pair."),
            ("max_pairs", POSITIVE, "Fine-tune on at most this many pairs of a project."),
            ("seed", click.IntRange(min=0), "Seeds the choice of pairs and the fine-tuning."),
        )
    ):
        flag, default = f"--{name.replace('_', '-')}", getattr(Recipe, name)
        function = click.option(flag, type=kind, default=default, show_default=True, help=meaning)(function)
    return function


@click.command()
@method_option
@_recipe_options
@format_option
def train(method: str, format: str, **recipe: Any) -> None:
    """Learn from this project's known links. An interrupted fine-tuning goes on where it stopped."""
    if method == "linkformer":
        _fine_tune(Recipe(**recipe), format)
    elif Recipe(**recipe) == Recipe():
        _adapt(format)
    else:
        raise click.UsageError("the options of fine-tuning need --method linkformer")


def _adapt(format: str) -> None:
    from eltor.workspace import MIN_LINKS

    suggester, rows = open_suggester(), []
    with progress_bar() as progress:
        links = counted(len(suggester.known_links(progress).links), "known link")
        for task, live in (("in hindsight", False), ("at commit time", True)):
            adaptation = suggester.train(live, progress)
            in_use = "project" if adaptation.ranker else "general"
            for name, score in adaptation.scores.items():
                rows.append((task, name, score.p_at_1, score.loss, "yes" if name == in_use else "no"))
    print_rows(("task", "ranker", "p_at_1", "loss", "in_use"), rows, format)
    if rows:
        tell(f"Found {links}. Learnt from two periods of the history, and tried on the newest one.")
    else:
        tell(f"Found {links}; training needs {MIN_LINKS}, spread over time. The general ranker stays in use.")


def _fine_tune(recipe: Recipe, format: str) -> None:
    from eltor.workspace import FineTuned, fine_tune

    suggester = open_suggester()
    with progress_bar() as progress:
        outcome = fine_tune(suggester.root, suggester.known_links(progress), recipe, progress)
    print_rows(FineTuned._fields, [outcome], format)
    tell("F1 is on the newest tenth of the balanced pairs, which were not trained on.")


@click.command()
@click.option(
    "--method",
    "methods",
    type=click.Choice(_EVALUATED),
    multiple=True,
    help="[default: eltor, hybrid-linker, same-author]",
)
@click.option(
    "--setting",
    "settings",
    type=click.Choice(_SETTINGS),
    multiple=True,
    help="[default: temporal, then random to compare]",
)
@click.option(
    "--with",
    "others",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    multiple=True,
    help="Another project's workspace, for the settings that transfer.",
)
@click.option(
    "--author-rule/--no-author-rule",
    default=None,
    help="Whether the reporter's own commits are barred as negatives.  [default: both]",
)
@click.option("--max-test-pairs", type=POSITIVE, help="Test, and validate, on at most this many pairs.")
@click.option(
    "--max-ranked-issues", type=click.IntRange(min=0), help="Rank the commits of at most this many issues."
)
@_recipe_options
@format_option
def evaluate(
    methods: tuple[str, ...],
    settings: tuple[str, ...],
    others: tuple[Path, ...],
    author_rule: bool | None,
    max_test_pairs: int | None,
    max_ranked_issues: int | None,
    format: str,
    **recipe: Any,
) -> None:
    """Measure methods on this project's known links, in the settings of the LinkFormer paper."""
    from eltor.study.linkformer.experiment import Experiment, ExperimentResult, overstatements

    suggesters = [open_suggester(folder) for folder in (Path.cwd(), *others)]
    results: list[ExperimentResult] = []
    with progress_bar() as progress:
        projects = {str(suggester.root): suggester.known_links(progress) for suggester in suggesters}
        for rule in (True, False) if author_rule is None else (author_rule,):
            experiment = Experiment(
                projects, Recipe(**recipe), rule, max_test_pairs, max_ranked_issues, len(projects), progress
            )
            for method in dict.fromkeys(methods or ("eltor", "hybrid-linker", "same-author")):
                results += experiment.run(
                    method, list(dict.fromkeys(settings or _SETTINGS[:2])), list(projects)[:1]
                )
    rows = [(*result[1:3], "yes" if result.author_rule else "no", *result[4:]) for result in results]
    print_rows(ExperimentResult._fields[1:], rows, format, ExperimentResult._fields[1:-2])
    for note in overstatements(results):
        tell(note)
