"""Formatting in the binary `.xls` files of Excel 97 to 2003."""

import io
from collections.abc import Iterator

import xlrd  # type: ignore[import-untyped]

from eltor.formats.excel.number_formats import changes_display
from eltor.formats.excel.styles import CellStyle, Font, StyledCell
from eltor.formats.excel.xlsx import Place
from eltor.formats.extras import Extra

_ESCAPEMENTS = {1: True, 2: False}


class XlsFormatting:
    """What the cells of a workbook display besides their values. Drawings are not read."""

    def __init__(self, data: bytes) -> None:
        # The library's warnings would go to standard output, which the language server speaks on.
        self._book = book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, logfile=io.StringIO()
        )
        self._fonts = [
            Font(bool(font.struck_out), _ESCAPEMENTS.get(font.escapement)) for font in book.font_list
        ]
        codes = (book.format_map[style.format_key].format_str or "" for style in book.xf_list)
        self._styles = [
            CellStyle(self._fonts[style.font_index], code if changes_display(code) else "")
            for style, code in zip(book.xf_list, codes, strict=True)
        ]

    def cells(self, sheet: str) -> dict[Place, StyledCell]:
        found = self._book.sheet_by_name(sheet)
        cells = {}
        for row in range(found.nrows):
            for column, cell in enumerate(found.row(row)):
                style = self._styles[cell.xf_index]
                changes = found.rich_text_runlist_map.get((row, column), ())
                if changes or style != CellStyle():
                    fonts = [style.font, *(self._fonts[font] for _, font in changes)]
                    starts = [0, *(start for start, _ in changes), None]
                    runs = [
                        (cell.value[starts[n] : starts[n + 1]], font)
                        for n, font in enumerate(fonts)
                        if changes
                    ]
                    cells[row, column] = StyledCell(style, runs)
        return cells

    def extras(self, sheet: str) -> Iterator[tuple[Place, Extra]]:
        return iter(())

    def hidden_rows(self, sheet: str) -> Iterator[int]:
        """The library does not say whether a filter hid them."""
        return iter(())

    def has_links(self, sheet: str) -> bool:
        return False
