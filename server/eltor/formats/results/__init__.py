"""Test results in JUnit XML, and the tests that they belong to."""

from eltor.formats.results.matching import Results, worst_of_runs
from eltor.formats.results.report import Outcome, Report, ReportedCase, read_report

__all__ = ["Outcome", "Report", "ReportedCase", "Results", "read_report", "worst_of_runs"]
