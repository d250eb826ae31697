"""Dates as trackers write them, and as spreadsheets save them again."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from dateutil import parser

# Jira writes month names in the language of whoever exports.
_MONTHS = (
    "Jan January Januar Jän janv ene", "Feb February Februar févr", "Mar March Mär Mrz März mars",
    "Apr April avr abr", "May Mai", "Jun June Juni juin", "Jul July Juli juil", "Aug August août ago",
    "Sep Sept September", "Oct October Okt Oktober", "Nov November", "Dec December Dez Dezember déc dic",
)  # fmt: skip
_NUMERIC = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(?:\d\d){1,2}\b")
_DEFAULT, _OTHER_DEFAULT = datetime(2000, 1, 1), datetime(2004, 3, 3)


class _Names(parser.parserinfo):
    MONTHS = [tuple(names.split()) for names in _MONTHS]  # type: ignore[misc]  # noqa: RUF012


class Dates:
    """Reads the dates of one file."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._parser = parser.parser(_Names())
        numeric = [match for match in map(_NUMERIC.match, texts) if match]
        day_first = any(int(match[1]) > 12 or match[2] == "." for match in numeric)
        month_first = any(int(match[3]) > 12 for match in numeric)
        self._day_first = None if day_first == month_first else day_first

    def read(self, text: str) -> datetime | None:
        """Raises `ValueError` with the cause."""
        # `gh` writes the year 1 for an issue that is not closed.
        if not text or text.startswith("0001-"):
            return None
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        numeric = _NUMERIC.match(text)
        if numeric and self._day_first is None and int(numeric[1]) != int(numeric[3]):
            raise ValueError(f'"{text}" may have the day or the month first; write dates as 2024-12-31 23:59')
        day_first = bool(numeric and self._day_first)
        with suppress(ValueError, OverflowError):
            # The parser fills in what is missing, so a whole date is one that needs no default.
            found = self._parser.parse(text, _DEFAULT, dayfirst=day_first)
            may_lack = (
                found.year == _DEFAULT.year or found.month == _DEFAULT.month or found.day == _DEFAULT.day
            )
            if not may_lack or found == self._parser.parse(text, _OTHER_DEFAULT, dayfirst=day_first):
                return found
        raise ValueError(f'"{text}" is not a date; write dates as 2024-12-31 23:59')
