"""The kinds of artifact in source code, and the attributes by which a test's results are found."""

FILE = "file"
MODULE = "module"
"""A package of Ada, or a module inside a Rust file."""
TYPE = "type"
FUNCTION = "function"
TEST = "test"

FRAMEWORK = "framework"
PACKAGE = "package"
"""Of a type in Java."""
BASES = "bases"
"""The names of the classes that a class of Java or Python inherits from, with spaces between."""
FIXTURE = "fixture"
TITLE = "title"
"""What a report may call the test in place of its name."""
REPEATED = "repeated"
"""Set on a JUnit test that runs several times, whose runs a report may only number."""

AUNIT = "AUnit"
CATCH2 = "Catch2"
GTEST = "GoogleTest"
JUNIT = "JUnit"
PYTEST = "pytest"
RUST = "Rust"
UNITY = "Unity"


def attributes(values: dict[str, str]) -> tuple[tuple[str, str], ...]:
    return tuple(item for item in values.items() if item[1])
