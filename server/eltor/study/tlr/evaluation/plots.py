"""Box plots and convergence curves, as SVG."""

import io

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from eltor.study.metrics import MEASURES
from eltor.study.tlr.evaluation.tables import MethodResults, by_requirement

_TITLES = ("Precision", "Recall", "F-measure", "MCC")


def plots(outcomes: MethodResults) -> dict[str, bytes]:
    """By file name."""
    figures = {"box-plots.svg": _boxes(outcomes)}
    if any(len(outcome.convergence) for outcome in outcomes.values()):
        figures["convergence.svg"] = _convergence(outcomes)
    return {name: _svg(figure) for name, figure in figures.items()}


def _boxes(outcomes: MethodResults) -> Figure:
    figure = Figure((11, 1.5 + 0.45 * len(outcomes)), layout="constrained")
    figure.supxlabel(
        "One value for each requirement with links, averaged over the runs; ▲ mean", size="medium"
    )
    results = [by_requirement(outcome) for outcome in outcomes.values()]
    for measure, axes in enumerate(figure.subplots(1, len(MEASURES), sharex=True, sharey=True)):
        axes.boxplot([values[:, measure] for values in results], orientation="horizontal", showmeans=True)
        axes.set(title=_TITLES[measure], ylim=(len(results) + 0.5, 0.5))
        axes.set_yticks(range(1, len(results) + 1), list(outcomes))
    return figure


def _convergence(outcomes: MethodResults) -> Figure:
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    for method, (_, curve) in outcomes.items():
        if len(curve):
            axes.plot(range(1, len(curve) + 1), curve, label=method)
    axes.set(xlabel="Generation (120 evaluations each)", ylabel="Mean best fitness")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()
    return figure


def _svg(figure: Figure) -> bytes:
    data = io.BytesIO()
    figure.savefig(data, format="svg", metadata={"Date": None})
    return data.getvalue()
