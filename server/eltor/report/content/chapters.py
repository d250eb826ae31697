"""The order of a report."""

from eltor.report.content import summary, traces
from eltor.report.content.report import Report
from eltor.report.content.table import ReportTable


def overview(report: Report) -> list[ReportTable]:
    """What follows the coverage."""
    return [
        summary.open_findings(report),
        summary.changed_ends(report),
        *summary.since_the_baseline(report),
        *traces.results(report),
        summary.justifications(report),
        summary.dismissals(report),
        summary.input_files(report),
    ]


def listings(report: Report) -> list[ReportTable]:
    return [
        traces.top_down(report),
        traces.bottom_up(report),
        traces.orphans(report),
        traces.rejections(report),
        *traces.suggestions(report),
    ]


def chapters(report: Report) -> list[ReportTable]:
    coverage = [summary.coverage_by_level(report), summary.coverage_by_section(report)]
    return [*coverage, *overview(report), *listings(report)]
