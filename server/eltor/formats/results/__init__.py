"""Test results in JUnit XML, and the tests that they belong to."""

from eltor.formats.results.matching import Results
from eltor.formats.results.report import Case, Outcome, Report, read_report

__all__ = ["Case", "Outcome", "Report", "Results", "read_report"]
