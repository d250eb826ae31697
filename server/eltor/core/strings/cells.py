"""Text in a CSV cell that a spreadsheet must not run as a formula."""

import re

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
