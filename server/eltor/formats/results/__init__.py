"""Test results in JUnit XML, and the tests that they belong to."""

from eltor.formats.results.matching import Results, worst_of_runs
from eltor.formats.results.report import Outcome, ReportedCase, ResultFile, read_report

__all__ = ["Outcome", "ReportedCase", "ResultFile", "Results", "read_report", "worst_of_runs"]
